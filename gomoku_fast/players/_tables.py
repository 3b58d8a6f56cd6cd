"""Gives the native engine the tables for a board's rules."""

import struct
from array import array
from functools import lru_cache
from importlib.resources import files

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast.players._engine import Engine
from gomoku_fast.players._fitted import WITHOUT_GRAVITY
from gomoku_fast.players._network import HEAD_NUMBERS, Network
from gomoku_fast.players._patterns import Patterns
from gomoku_fast.players._weights import WITH_GRAVITY

FORMAT = b"gomoku-fast network 1\n"
"""Begins network.bin. The head follows as little-endian floats, and then the table as bytes."""


def read_network(data: bytes) -> Network:
    """The network in a file that benchmarks/engine/fit_network.py wrote."""
    if not data.startswith(FORMAT):
        raise ValueError("this is no network of this version")
    head = array("f", struct.unpack_from(f"<{HEAD_NUMBERS}f", data, len(FORMAT)))
    return Network(head, array("b", data[len(FORMAT) + 4 * HEAD_NUMBERS :]))


def _new_network() -> Network:
    """The network that comes with the package."""
    return read_network(files("gomoku_fast.players").joinpath("network.bin").read_bytes())


def _new_patterns(in_a_row: int, rule: str, gravity: bool) -> Patterns:
    """The tables for these rules."""
    return Patterns(in_a_row, rule, WITH_GRAVITY if gravity else WITHOUT_GRAVITY)


# They take milliseconds to make and never change, so all players share them.
_network = lru_cache(maxsize=1)(_new_network)
_patterns = lru_cache(maxsize=8)(_new_patterns)


def engine_for(board: LinkedBoard, seed: int, shapes_only: bool = False) -> Engine:
    """The engine on a board that it can hold. The network knows only five in a row."""
    length = min(board.in_a_row, max(board.rows, board.cols) + 1)
    network = None if shapes_only or board.gravity or board.in_a_row != 5 else _network()
    return Engine(_patterns(length, board.rule, board.gravity), board, seed, network)
