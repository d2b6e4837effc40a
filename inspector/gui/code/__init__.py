"""The highlighted text editor that shows arguments, refusals, results and policies."""
