from collections.abc import Iterable
from typing import Final, Self, TypeAlias, final

from gomoku_fast._runtime.control import Control

_Images: TypeAlias = dict[tuple[int, ...], tuple[int, ...]]

@final
class Frame:
    def __new__(
        cls, control: Control, cells: list[tuple[int, bool, int]], first: _Images, second: _Images
    ) -> Self: ...

@final
class Merger:
    def __new__(cls, control: Control) -> Self: ...

@final
class ProfileLayer:
    def __new__(cls, frame: Frame, limbs: int = 0) -> Self: ...
    moves: Final[int]
    entries: Final[int]
    def following(self) -> ProfileLayer: ...
    def build(self, mergers: list[Merger]) -> None: ...
    def ways(self, filled: Iterable[int], empty: Iterable[int]) -> tuple[int, int]: ...

@final
class SampledProfile:
    def __new__(cls, frame: Frame, is_start: bool = True) -> Self: ...
    entries: Final[int]
    size: Final[int]
    load: Final[int]
    carried: Final[int]
    merges: Final[int]
    def after(self, merger: Merger, cell: int) -> SampledProfile | None: ...
