"""How records are packed in a file, whatever they mean."""
