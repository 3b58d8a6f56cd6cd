"""The public move stack."""

import copyreg
from typing import Any

from gomoku_fast._game.move_stack import PairStack
from gomoku_fast._runtime.pickles import unpack_state

_PICKLE_VERSION = 1


class MoveStack(PairStack):
    """The exercise's stack (stapel) of integer pairs. Iteration starts at the bottom."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {list(self)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        state = (_PICKLE_VERSION, tuple(self), vars(self))
        return copyreg.__newobj__, (type(self),), state  # type: ignore[attr-defined]

    def __setstate__(self, state: object) -> None:
        pairs, attributes = unpack_state(state, "MoveStack", _PICKLE_VERSION, 2)
        for first, second in pairs:
            self.push(first, second)
        vars(self).update(attributes)
