"""What the counters, the solver and the players share: fast forms of a board, and its lines."""
