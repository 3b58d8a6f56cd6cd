"""The exact number of games."""
