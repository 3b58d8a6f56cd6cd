"""A route computes the same number in another way, or says that it does not."""

import warnings

import pytest

from gomoku_fast import Board, count, count_positions
from gomoku_fast._counting import recursive
from gomoku_fast._counting.gravity.job import GravityJob
from gomoku_fast._counting.job import ROUTES
from gomoku_fast._counting.positions import merging
from gomoku_fast._counting.sweep.points import Points
from gomoku_fast._counting.towers.job import TowersJob
from gomoku_fast._counting.towers.slices import Towers
from tests.terminal.support import call

# What tells one run of a method from another: some calls, and which of their arguments.
TELLING_CALLS = [
    (Points, "colourings", lambda points, *_: tuple(points.moduli)),
    (GravityJob, "attempt", lambda job, part, piece, _: (piece, job._slicer.is_symmetric)),
    (TowersJob, "attempt", lambda job, part, piece, _: piece),
    (Towers, "_column", lambda towers, base: towers._credited_colour),
    (merging, "Plies", lambda board, control, cells, symmetries, shares: len(symmetries)),
    (recursive, "tally_games", lambda board, control, last_five: last_five),
]


@pytest.fixture
def calls(monkeypatch):
    def spy(original, tell):
        return lambda *arguments: seen.append(tell(*arguments)) or original(*arguments)

    seen = []
    for owner, name, tell in TELLING_CALLS:
        monkeypatch.setattr(owner, name, spy(getattr(owner, name), tell))
    return seen


@pytest.mark.parametrize(
    ("method", "rules", "moves", "routes"),
    [
        ("sweep", (3, 3, 3), "a1", ROUTES),
        ("sweep", (3, 3, 4), "", 1),
        ("gravity", (4, 4, 3, True), "a", ROUTES),
        ("gravity", (2, 4, 3, True), "a", 8),
        ("gravity", (3, 3, 3, True), "", 7),
        ("towers", (3, 3, 3, True), "", 3),
        ("positions", (3, 3, 3), "", 2),
        ("positions", (3, 3, 3), "a1 b1", 1),
        ("recursive", (3, 3, 3), "a1", 2),
        ("recursive", (3, 3, 3), "a1 a2 b1 b2 c2", 1),
        ("recursive", (3, 3, 3, True), "", 1),
    ],
)
def test_each_route_differs_from_all_before_it_or_warns(calls, method, rules, moves, routes):
    board, runs, results = Board(*rules), [], set()
    if moves:
        board.play_text(moves)
    for route in range(ROUTES):
        with warnings.catch_warnings(record=True, action="always") as warned:
            results.add(count(board, method=method, route=route))
        if not warned:
            runs.append(frozenset(calls))
        calls.clear()
    assert len(results) == 1
    assert len(set(runs)) == len(runs) >= routes


@pytest.mark.parametrize("options", [{"up_to_symmetry": True}, {"route": 2}], ids=str)
def test_a_count_of_positions_warns_too(options):
    with pytest.warns(UserWarning, match="checks nothing new"):
        count_positions(Board(3, 3, 3), **{"route": 1, **options})


@pytest.mark.parametrize("command", ["count --method positions", "positions"])
def test_the_commands_print_the_warning(command):
    done = call("gomoku", *command.split(), "--board", "tic-tac-toe", "--route", 5)
    assert done.stderr == "Warning: route 5 checks nothing new: this count has none above 1\n"
