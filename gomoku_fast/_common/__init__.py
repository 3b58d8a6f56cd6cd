"""What the counters, the solver and the players share: fast forms of a board, and its lines."""

import gomoku_fast._runtime  # noqa: F401  (it explains a checkout that is not compiled)
