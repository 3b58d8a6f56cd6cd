from typing import Final, Self, TypeAlias, final

from gomoku_fast._counting.job import LineCells
from gomoku_fast._runtime.control import Control

_Masks: TypeAlias = list[tuple[int, int]]

VECTOR_PATHS: tuple[str, ...]
PAIRS_IN_A_PASS: int
SLOT_BYTES: int

def sample_width(
    control: Control, frontier: int, before: _Masks, after: _Masks, branches: int
) -> float: ...
def anneal(control: Control, lines: list[LineCells], rounds: int, seed: int) -> list[LineCells]: ...
def fewest_gaps(control: Control, order: list[LineCells], most_cells: int) -> int: ...
def explore(
    control: Control,
    lines: dict[LineCells, int],
    order: list[LineCells],
    mirrors: dict[int, list[int]],
    threads: int,
) -> list[StateLayer]: ...
def free_weight_vanishes(prime: int, root: int, turns: int, most_s: int) -> bool: ...
def interpolate(
    control: Control, prime: int, values: list[int], known: list[int], first: int
) -> list[int]: ...

@final
class StateLayer:
    width: Final[int]

@final
class Plan:
    def __new__(cls, control: Control, layers: list[StateLayer]) -> Self: ...
    operations: Final[int]
    slots: Final[int]

@final
class Evaluator:
    def __new__(cls, control: Control, plan: Plan, cells: tuple[int, ...], path: str) -> Self: ...
    def sums(self, prime: int, root: int, turns: int, start: int, stop: int) -> list[int]: ...
