"""`python -m nim` is the `drnim` command."""

from _gomoku_fast_launch import drnim

if __name__ == "__main__":
    drnim()
