"""Pickles made by each release must keep opening. Add files to stored/, and never change one."""

import json
import pickle
from pathlib import Path

import pytest

from gomoku_fast import Board
from tests.terminal.support import call


def stored(pattern):
    paths = sorted(Path(__file__).with_name("stored").glob(pattern))
    return [json.loads(path.read_text()) for path in paths]


STORED = [case for cases in stored("pickles-*.json") for case in cases]


def reopen(case):
    return pickle.loads(case["pickle"].encode("latin-1"))


@pytest.mark.parametrize("case", STORED, ids=lambda case: case["repr"][:20])
def test_a_stored_pickle_opens_whole(case):
    assert repr(reopen(case)) == case["repr"]


def test_a_stored_board_keeps_its_history():
    board = reopen(STORED[0])
    assert [board.undo() for _ in range(3)] == [(1, 0), (0, 1), (0, 0)]


@pytest.mark.parametrize("players", stored("players-*.json"), ids=lambda _: "players")
def test_stored_players_still_play(players):
    board = Board(9, 9, 5)
    for text in players.values():
        board.play(*pickle.loads(text.encode("latin-1")).choose(board))
    assert board.move_count == len(players) > 0


def test_a_stored_tournament_replays():
    files = list(Path(__file__).parent.glob("stored/*/tournament.json"))
    for path in files:
        for number, game in enumerate(json.loads(path.read_text())["games"], 1):
            told = call("drnim", "replay", path, number).stdout
            assert told.count("\n\n") >= len(game["moves"])
            assert game["winner"] in told.splitlines()[-1]
    assert files
