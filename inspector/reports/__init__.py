"""Outcomes as text for people and programs. Log text stays text in every format."""
