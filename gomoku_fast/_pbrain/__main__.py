"""`python -m gomoku_fast._pbrain` is pbrain-gomoku-fast."""

from _gomoku_fast_launch import pbrain

if __name__ == "__main__":
    pbrain()
