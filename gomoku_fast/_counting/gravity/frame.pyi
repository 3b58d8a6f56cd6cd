from typing import Self, final

from gomoku_fast._counting.gravity.line_states import LineSet
from gomoku_fast._runtime.control import Control

MOST_EMPTY_CELLS: int

@final
class Frame:
    def __new__(
        cls, control: Control, cells: list[tuple[int, bool, int]], first: LineSet, second: LineSet
    ) -> Self: ...
