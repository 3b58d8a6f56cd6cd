"""`python -m nim` is the `drnim` command."""

from gomoku_fast._launch import drnim

if __name__ == "__main__":
    drnim()
