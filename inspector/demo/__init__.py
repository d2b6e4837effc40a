"""Attack scenarios, run with and without the guard against a sandbox held in memory."""
