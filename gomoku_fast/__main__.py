"""`python -m gomoku_fast` is the `gomoku` command."""

from gomoku_fast._launch import gomoku

if __name__ == "__main__":
    gomoku()
