"""The pipeline that judges a call. It reads no logs, stores nothing and prints nothing."""
