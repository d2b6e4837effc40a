"""The SQLite workspace: its tables, its queries and the filter language."""
