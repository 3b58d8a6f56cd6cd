"""Gives a board the pattern tables and the network for its rules."""

import sys
from array import array
from functools import lru_cache
from pathlib import Path

from gomoku_fast._game.linked_board import LinkedBoard, rules_of
from gomoku_fast._patterns.board import HEAD_NUMBERS, Network, PatternPosition, Patterns
from gomoku_fast._patterns.fitted import WITHOUT_GRAVITY
from gomoku_fast._patterns.weights import WITH_GRAVITY
from gomoku_fast._runtime.control import Control

FORMAT = b"gomoku-fast network 2\n"
"""Begins network.bin. The head follows as floats and the table as shorts, both little-endian."""


def read_network(data: bytes) -> Network:
    """The network in a file that benchmarks/engine/fit_network.py wrote."""
    if not data.startswith(FORMAT):
        raise ValueError("this is no network of this version")
    start = len(FORMAT) + 4 * HEAD_NUMBERS
    head, table = array("f", data[len(FORMAT) : start]), array("h", data[start:])
    if sys.byteorder == "big":
        head.byteswap()
        table.byteswap()
    return Network(head, table)


def _new_network() -> Network:
    """The network that comes with the package."""
    return read_network(Path(__file__).with_name("network.bin").read_bytes())


def _new_patterns(in_a_row: int, rule: str, gravity: bool) -> Patterns:
    """The tables for these rules."""
    return Patterns(in_a_row, rule, WITH_GRAVITY if gravity else WITHOUT_GRAVITY)


# They take milliseconds to make and never change, so all engines share them.
_network = lru_cache(maxsize=1)(_new_network)
_patterns = lru_cache(maxsize=8)(_new_patterns)


def pattern_position(
    control: Control, board: LinkedBoard, seed: int, shapes_only: bool = False
) -> PatternPosition:
    """The pattern board of a board that can be packed. The network knows only five in a row."""
    rules = rules_of(board)
    length = min(rules.in_a_row, max(rules.rows, rules.cols) + 1)
    patterns = _patterns(length, rules.rule, rules.gravity)
    network = None if shapes_only or rules.gravity or rules.in_a_row != 5 else _network()
    return PatternPosition(control, board, seed, patterns, network)
