"""The reference run: keeping a complete run, and checking another against it."""
