from typing import final

from gomoku_fast._runtime.control import Control

@final
class Block: ...

@final
class Layer:
    @property
    def width(self) -> int: ...

@final
class Explorer: ...

def explore(
    control: Control,
    lines: dict[tuple[int, ...], int],
    order: list[tuple[int, ...]],
    mirrors: dict[int, list[int]],
    threads: int,
) -> list[Layer]: ...
