"""The name under which the pickled players of 1.0.0 and 1.1.0 hold what is now their Engine."""

from gomoku_fast._engine.engine import Engine

_WITHOUT_A_BUDGET = 1 << 28


def Thinker(seed: int, table_bytes: int) -> Engine:
    """The engine that takes a Thinker's place."""
    budget = None if table_bytes == _WITHOUT_A_BUDGET else table_bytes
    engine = Engine.__new__(Engine)
    engine.__setstate__((1, budget, 1, seed, False))
    return engine
