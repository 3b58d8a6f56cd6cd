"""Games by move, move sequences and positions, against the model and known figures.

The positions under gravity are John Tromp's, from the table "Unique Position Counts" in the README
of github.com/markus7800/Connect4-Strong-Solver. A figure that names no source is ours.
"""

import json
import math
import random
from collections import Counter

import pytest

from gomoku_fast import Board, BudgetExceeded, count, count_by_move, count_positions, perft
from gomoku_fast._counting import by_move
from gomoku_fast._counting import perft as perft_module
from tests.counting.test_agreement import open_position
from tests.models.gomoku import Model, random_set_up
from tests.terminal.support import call

CONNECT_FOUR = (6, 7, 4, True)
SEEDS = pytest.mark.parametrize("seed", range(24))


def start(seed):
    """A position with six empty cells at most; the small boards are empty, and so symmetric."""
    rng = random.Random(seed)
    sizes = [(2, 2), (2, 3), (3, 3), (3, 3), (3, 4), (4, 4)]
    return open_position(
        lambda: random_set_up(rng, *rng.choice(sizes), rng.randint(2, 3), seed % 3 == 0, empty=6)
    )


def walk(model, depth=0):
    """(The further moves, the stones) at the end of every move sequence."""
    yield depth, frozenset(model.stones.items())
    for move in model.legal_moves():
        model.play(*move)
        yield from walk(model, depth + 1)
        model.undo()


def lowest_image(model, stones):
    images = [stones, {((r, model.cols - 1 - c), s) for (r, c), s in stones}]
    if not model.gravity:
        images += [{((model.rows - 1 - r, c), s) for (r, c), s in each} for each in images]
    if not model.gravity and model.rows == model.cols:
        images += [{((c, r), s) for (r, c), s in each} for each in images]
    return min(tuple(sorted(each)) for each in images)


def by_depth(pairs):
    return tuple(n for _, n in sorted(Counter(depth for depth, _ in pairs).items()))


@SEEDS
@pytest.mark.filterwarnings("ignore:route 1 checks nothing")
def test_sequences_and_positions_against_the_model(seed):
    board = start(seed)
    model = Model.of(board)
    reached = list(walk(model))
    assert perft(board, 8).by_depth == (*by_depth(reached), *[0] * 8)[:9]
    assert count_positions(board).by_ply == by_depth(set(reached))
    assert count_positions(board, depth=2, route=1).by_ply == by_depth(set(reached))[:3]
    classes = {(depth, lowest_image(model, stones)) for depth, stones in reached}
    assert count_positions(board, up_to_symmetry=True).by_ply == by_depth(classes)
    assert count(board, method="positions").by_length == count(board).by_length


@SEEDS
def test_the_games_after_each_move(seed):
    board = start(seed)
    counts, model = count_by_move(board), Model.of(board)
    assert list(counts) == model.legal_moves()
    for move, counted in counts.items():
        model.play(*move)
        assert counted.games == model.count().total()
        model.undo()
    assert by_move.total_of(list(counts.values())).by_length == count(board).by_length


def test_symmetric_moves_are_counted_once_and_keep_their_own_checkpoints(tmp_path):
    counts = count_by_move(Board(3, 3, 3), checkpoint=tmp_path)
    assert Counter(each.games for each in counts.values()) == {27732: 4, 29592: 4, 25872: 1}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a1", "b1", "b2"]


@pytest.mark.parametrize(
    ("rules", "up_to_symmetry", "positions"),
    [
        ((3, 3, 3), False, 5478),
        ((3, 3, 3), True, 765),  # OEIS A008907
        ((4, 4, 4), True, 1217977),  # OEIS A317575
        ((4, 4, 4, True), False, 161029),  # Tromp, as are the next two
        ((5, 4, 4, True), False, 1706255),
        pytest.param((4, 6, 4, True), False, 94910577, marks=pytest.mark.slow),
    ],
)
def test_known_positions(rules, up_to_symmetry, positions):
    assert count_positions(Board(*rules), up_to_symmetry=up_to_symmetry).positions == positions


def test_the_sweep_and_the_merging_find_the_same_positions():
    board = Board(3, 5, 3)
    assert count_positions(board).by_ply[:-1] == count_positions(board, depth=14).by_ply


def test_connect_four():
    board = Board(*CONNECT_FOUR)
    assert count_positions(board, depth=9).by_ply[5:] == (
        4263,
        16422,
        54859,
        184275,
        558186,
    )  # OEIS A212693
    mirrored = count_positions(board, depth=9, up_to_symmetry=True)
    assert mirrored.by_ply[-1] == 279241  # OEIS A013582
    assert perft(board, 10).by_depth[7:] == (823536, 5673234, 39394572, 268031646)


def test_the_first_wins_on_15x15():
    by_depth = perft(Board(), 12).by_depth
    assert by_depth[:10] == tuple(math.perm(225, depth) for depth in range(10))
    won_on_move_9 = 572 * math.factorial(5) * math.perm(220, 4)
    assert by_depth[10] == (by_depth[9] - won_on_move_9) * 216


def test_perft_by_few_lines_and_by_the_whole_count_agree(monkeypatch):
    by_few_lines = perft(Board(5, 5, 4), 12)
    monkeypatch.setattr(perft_module, "_QUICK_STEPS", 0)
    assert perft(Board(5, 5, 4), 12) == by_few_lines


def test_keys_of_several_words():
    assert count_positions(Board(1, 70, 5), depth=3).by_ply[3] == math.comb(70, 2) * 68
    board = Board(20, 3, 2, True)
    assert count(board, method="positions").by_length == count(board).by_length


@pytest.mark.parametrize(
    "hopeless",
    [
        lambda: count_positions(Board(), up_to_symmetry=True),
        lambda: count_positions(Board(*CONNECT_FOUR), up_to_symmetry=True),
        lambda: count_positions(Board(*CONNECT_FOUR), time_limit=5),
        lambda: count(Board(), method="positions"),
        lambda: perft(Board(*CONNECT_FOUR), 40),
        lambda: perft(Board(), 60, time_limit=20),
    ],
)
def test_a_hopeless_count_is_refused(hopeless):
    with pytest.raises(BudgetExceeded, match=r"beyond any|would take|need about|winning lines"):
        hopeless()


def test_a_finished_game():
    board = Board(1, 2, 1)
    board.play(0, 0)
    assert (count_by_move(board), perft(board, 2).by_depth) == ({}, (1, 0, 0))
    assert count_positions(board).by_ply == (1,)


@pytest.mark.parametrize(
    ("command", "field", "value", "says"),
    [
        (
            "count --by-move --moves b2a1c3c1b1b3a3",
            "by_move",
            [{"move": "a2", "games": "1"}, {"move": "c2", "games": "1"}],
            "not positions",
        ),
        ("perft --depth 2", "by_depth", ["1", "9", "72"], "move sequences"),
        ("positions", "positions", "5478", "not games"),
        ("positions --up-to-symmetry --depth 2", "by_ply", ["1", "3", "12"], "orientation"),
    ],
)
def test_the_commands(command, field, value, says):
    words = [*command.split(), "--board", "tic-tac-toe"]
    assert json.loads(call("gomoku", *words, "--json").stdout)[field] == value
    assert says in call("gomoku", *words).stdout
