"""The exercise's game, in printed lines and typed answers."""
