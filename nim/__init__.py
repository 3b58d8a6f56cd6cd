"""NIM with all its extensions: play it, solve it and count its games."""
