"""What the shapes are worth. The native tables add up the six pairs of a cell's four shapes."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Triangle: TypeAlias = Sequence[Sequence[int]]
"""A weight for each pair of shapes, as [higher shape][lower shape]."""


class Weights(NamedTuple):
    """Value is in 1600ths of the log odds of winning, policy in 64ths of a log probability."""

    moving: Triangle  # value, for the colour to move
    waiting: Triangle  # value, for the other colour
    attack: Triangle  # policy of a cell, from the mover's shapes on it
    defence: Triangle  # policy of a cell, from the other colour's
    bonus: Sequence[Sequence[int]]  # value of having each kind of threat, moving and waiting


def _pairs(singles: Sequence[int]) -> Triangle:
    """The weights under which each shape counts by itself, three times over."""
    return [[high + low for low in singles[: shape + 1]] for shape, high in enumerate(singles)]


# By shape: dead, three ones, four twos, three threes, two fours and a five.
_VALUE = _pairs((0, 2, 3, 4, 7, 11, 14, 16, 24, 40, 46, 70, 110, 200))
_POLICY = _pairs((0, 2, 3, 4, 6, 9, 11, 12, 15, 24, 27, 24, 60, 80))

WITH_GRAVITY = Weights(_VALUE, _VALUE, _POLICY, _POLICY, ((0,) * 5, (0,) * 5))
"""Set by judgement. A winning cell is no win here as long as it floats."""
