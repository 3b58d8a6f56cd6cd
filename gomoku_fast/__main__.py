"""`python -m gomoku_fast` is the `gomoku` command."""

from _gomoku_fast_launch import gomoku

if __name__ == "__main__":
    gomoku()
