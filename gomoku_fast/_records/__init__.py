"""Game files: a reader for each format, and SGF to write."""
