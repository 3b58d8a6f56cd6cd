from collections.abc import Callable
from typing import Final, Self, TypeAlias, final

from gomoku_fast._counting.job import LineCells
from gomoku_fast._runtime.control import Control

_Masks: TypeAlias = list[tuple[int, int]]

VECTOR_PATHS: tuple[str, ...]
PAIRS_IN_A_PASS: int
SLOT_BYTES: int

def sample_layer(
    control: Control, frontier: int, before: _Masks, after: _Masks, branches: int
) -> tuple[float, float]: ...
def anneal(control: Control, lines: list[LineCells], rounds: int, seed: int) -> list[LineCells]: ...
def fewest_gaps(control: Control, order: list[LineCells], most_cells: int) -> int: ...
def explore(
    control: Control,
    lines: dict[LineCells, int],
    order: list[LineCells],
    mirrors: dict[int, list[int]],
    bucket_size: int,
) -> list[Stage]: ...
def free_weight_vanishes(prime: int, root: int, turns: int, most_s: int) -> bool: ...
def interpolate(
    control: Control,
    prime: int,
    values: list[int],
    known: list[int],
    first: int,
    points: int,
    odd: int,
) -> list[int]: ...

@final
class Stage:
    states: Final[int]
    takes: Final[int]

@final
class Plan:
    def __new__(cls, control: Control, stages: list[Stage], most_forced: int) -> Self: ...
    operations: Final[int]
    slots: Final[int]

@final
class Evaluator:
    def __new__(cls, control: Control, plan: Plan, cells: tuple[int, ...], path: str) -> Self: ...
    def sums(self, prime: int, root: int, turns: int, start: int, stop: int) -> list[int]: ...

@final
class Expansion:
    def __new__(
        cls, control: Control, cells: int, weights: list[int], prime: int, path: str
    ) -> Self: ...
    def run(
        self, stages: list[Stage], advance: Callable[[int], object]
    ) -> tuple[list[list[int]], int]: ...
