"""`python -m gomoku_fast` is the `gomoku` command."""

from gomoku_fast._cli.main import main

if __name__ == "__main__":
    main()
