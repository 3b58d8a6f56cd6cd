"""`python -m gomoku_fast._pbrain` is pbrain-gomoku-fast."""

from gomoku_fast._pbrain.main import main

if __name__ == "__main__":
    main()
