"""Model providers' payloads, read by the same code wherever they are found."""
