"""The views for QA: overview, comparison, regression cases and export."""
