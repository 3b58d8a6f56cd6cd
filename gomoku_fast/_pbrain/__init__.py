"""pbrain-gomoku-fast: the search player behind the Gomocup protocol."""
