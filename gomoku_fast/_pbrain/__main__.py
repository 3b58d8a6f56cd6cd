"""`python -m gomoku_fast._pbrain` is pbrain-gomoku-fast."""

from gomoku_fast._launch import pbrain

if __name__ == "__main__":
    pbrain()
