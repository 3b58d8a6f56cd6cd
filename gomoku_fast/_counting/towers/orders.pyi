from typing import Self, final

from gomoku_fast._counting.towers.bags import Kind
from gomoku_fast._runtime.control import Control

@final
class Block:
    def __new__(
        cls,
        control: Control,
        left: Kind,
        right: Kind,
        colour: int,
        left_source: Block | None,
        right_source: Block | None,
    ) -> Self: ...
