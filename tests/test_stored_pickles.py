"""Pickles made by each release must keep opening. Add files to stored/, and never change one."""

import json
import pickle
from pathlib import Path

import pytest

STORED = [
    case
    for path in sorted(Path(__file__).with_name("stored").glob("pickles-*.json"))
    for case in json.loads(path.read_text())
]


def reopen(case):
    return pickle.loads(case["pickle"].encode("latin-1"))


@pytest.mark.parametrize("case", STORED, ids=lambda case: case["repr"][:20])
def test_a_stored_pickle_opens_whole(case):
    assert repr(reopen(case)) == case["repr"]


def test_a_stored_board_keeps_its_history():
    board = reopen(STORED[0])
    assert [board.undo() for _ in range(3)] == [(1, 0), (0, 1), (0, 0)]
