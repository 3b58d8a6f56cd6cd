"""`python -m nim` is the `drnim` command."""

from nim._cli.main import main

if __name__ == "__main__":
    main()
