"""The exercise: the linked board, the move stack and the recursion, and their vocabulary."""

import gomoku_fast._runtime  # noqa: F401  (it explains a checkout that is not compiled)
