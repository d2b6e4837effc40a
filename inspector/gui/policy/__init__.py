"""The Policy tab."""
