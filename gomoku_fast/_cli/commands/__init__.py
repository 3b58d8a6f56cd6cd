"""One module for each subcommand of `gomoku`. Each names its click command `command`."""
