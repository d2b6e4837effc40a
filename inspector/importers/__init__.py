"""Turn log files into calls. Containers find the records, and formats find the calls in them."""
