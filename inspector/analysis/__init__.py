"""Questions about many calls: replay, comparison, statistics and inference."""
