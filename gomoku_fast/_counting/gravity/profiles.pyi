from typing import Self, final

from gomoku_fast._counting.gravity.line_states import LineSet
from gomoku_fast._runtime.control import Control

@final
class Profile:
    @property
    def ways(self) -> int: ...
    @property
    def states(self) -> int: ...

@final
class Merger:
    def __new__(cls, control: Control, first: LineSet, second: LineSet) -> Self: ...
    def merge(
        self, sources: list[tuple[Profile, int, bool]], undecided: bytes, mover: int
    ) -> Profile: ...
