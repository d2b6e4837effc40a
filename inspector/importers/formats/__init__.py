"""What records mean, one format a file. `importers.registry` lists them."""
