"""The count over bags of towers, against the other methods."""

import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from gomoku_fast import Board, BudgetExceeded, count, count_by_move, count_positions, forecast
from gomoku_fast._counting.by_move import total_of
from gomoku_fast._counting.count import Run, choose_method
from gomoku_fast._counting.job import Setting, add_up
from gomoku_fast._counting.positions.merging import Merging
from gomoku_fast._counting.results import game_count
from gomoku_fast._counting.towers import job as towers
from gomoku_fast._counting.towers import slices
from gomoku_fast._counting.towers.bags import PATHS
from gomoku_fast._counting.towers.circuit import Circuit, count_gates
from gomoku_fast._counting.towers.job import FIGURES, TowersJob
from gomoku_fast._runtime.control import Control
from tests.counting.test_agreement import by_outcome, open_position
from tests.counting.test_executors import process_pool
from tests.models.gomoku import Model, random_position, random_set_up

SMALL = [
    (rows, cols, in_a_row)
    for rows in range(1, 6)
    for cols in range(2, 9)
    for in_a_row in range(2, min(5, max(rows, cols)) + 1)
    if rows * cols <= 16 and (cols < 8 or in_a_row < 4)
]


def by(method, rules, **options):
    return count(Board(*rules, True), method=method, **options).by_length


def endings(job):
    return job.combine({part: job.run(part) for part in job.parts})


def played(rules, moves):
    board = Board(*rules, True)
    board.play_text(moves)
    return board


def some_position(seed, empty):
    """With about so many empty cells. An odd seed sets the stones up, and an even one plays."""
    rng, make = random.Random(seed), random_set_up if seed % 2 else random_position

    def board():
        rows, cols = rng.randint(2, 6), rng.randint(2, 7)
        found = make(rng, rows, cols, rng.randint(2, 5), True, rng.randint(*empty))
        return found if empty[0] <= found.empty_count <= empty[1] else Board(1, 1, 2)

    return open_position(board)


def whole_and_sliced(board, seed, won=False):
    """The job in one part, and cut at random into parts that are credited either way."""
    yield TowersJob(board, Setting(Control()), won=won)
    job, rng = (
        TowersJob(board, Setting(Control(), 2, 1 + seed // 2 % 2), won=won),
        random.Random(seed),
    )
    for _ in range(4):
        part = job.parts.pop(rng.randrange(len(job.parts)))
        job.parts += job.finer(part, part) or [part]
    yield job


def positions_of_the_model(model):
    """After each further move."""
    seen = set()

    def visit():
        for move in model.legal_moves():
            model.play(*move)
            if (key := frozenset(model.stones.items())) not in seen:
                seen.add(key)
                visit()
            model.undo()

    visit()
    return [number for _, number in sorted(Counter(map(len, seen)).items())]


def merged(board, depth=None):
    return Merging(board, Setting(Control()), depth, kept=True).positions(float)


@pytest.fixture
def many_parts(monkeypatch):
    """Cut even a small board."""
    monkeypatch.setattr(slices, "_SIZE_OF_A_START", 100)


@pytest.mark.parametrize("rules", [*SMALL, (15, 2, 2), (9, 2, 5), (3, 7, 4), (4, 5, 4)], ids=str)
def test_towers_agree_with_gravity(rules):
    assert by("towers", rules) == by("gravity", rules)


@pytest.mark.parametrize("seed", range(40))
def test_games_and_positions_agree_with_the_model(seed):
    board = some_position(seed, (1, 6))
    games, positions = Model.of(board).count(), positions_of_the_model(Model.of(board))
    for job in whole_and_sliced(board, seed):
        assert by_outcome(game_count(endings(job), "towers")) == games
    for job in whole_and_sliced(board, seed, won=True):
        assert job.positions(float) == positions


@pytest.mark.parametrize("seed", range(30))
def test_games_agree_with_the_recursion_and_positions_with_merging(seed):
    board = some_position(seed, (9, 12))
    games, positions = count(board, method="recursive").by_length, merged(board)
    for job in whole_and_sliced(board, seed):
        assert game_count(endings(job), "towers").by_length == games
    for job in whole_and_sliced(board, seed, won=True):
        assert job.positions(float) == positions


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("moves", ["", "c", "b b", "a e", "a b d e", "c c c c"])
def test_each_vector_path_counts_many_lanes_of_bags(path, moves, monkeypatch):
    """Equal stacks and different ones, with a mirror image and without."""
    monkeypatch.setenv("GOMOKU_FAST_VECTORS", path)
    try:
        towers.vector_path()
    except ValueError:
        pytest.skip("this processor lacks those vectors")
    board = played((4, 5, 4), moves)
    assert count(board, method="towers").by_length == count(board, method="gravity").by_length


@pytest.mark.parametrize("rules", [(4, 6, 4), (5, 4, 3)], ids=str)
def test_the_games_after_each_move_add_up(rules):
    moves = count_by_move(Board(*rules, True), method="towers")
    assert total_of(list(moves.values())).by_length == by("towers", rules)


@pytest.mark.parametrize(
    ("size", "published"),
    [
        ((4, 4), 161_029),
        ((4, 5), 3_945_711),
        ((5, 4), 1_706_255),
        ((5, 5), 69_763_700),
        ((4, 6), 94_910_577),
    ],
    ids=str,
)
def test_the_positions_that_tromp_published(size, published):
    assert count_positions(Board(*size, 4, True), time_limit=20).positions == published


def test_positions_up_to_a_depth():
    board = played((4, 5, 3), "b")
    job = TowersJob(board, Setting(Control()), 7, won=True)
    assert job.positions(float) == merged(board, 7)


def test_a_depth_shortens_the_forecast():
    board = Board(6, 7, 4, True)
    part, whole = (TowersJob(board, Setting(Control()), depth, won=True) for depth in (20, None))
    assert part.forecast().seconds < whole.forecast().seconds / 20


@pytest.mark.parametrize("rules", [(4, 4, 3), (5, 3, 2), (3, 6, 4), (6, 3, 4)], ids=str)
@pytest.mark.parametrize("route", [0, 1, 2])
def test_slices_on_threads_add_up_whichever_is_credited_with_a_short_tower(
    rules, route, many_parts
):
    assert forecast(Board(*rules, True), method="towers", route=route).parts > 1
    assert by("towers", rules, route=route, threads=2) == by("gravity", rules)


def test_orders_of_more_than_one_word():
    """In this slice three columns become all black, and three all white."""
    job = TowersJob(Board(14, 6, 15, True), Setting(Control()))
    black, white = 1 << 14, (1 << 15) - 1
    orders_of_a_colour = math.factorial(42) // math.factorial(14) ** 3
    full_boards, sequences, moves = job.run((black,) * 3 + (white,) * 3)[-FIGURES:]
    assert (full_boards, moves) == (math.comb(6, 3), 0)
    assert sequences == full_boards * orders_of_a_colour**2 > 1 << 120


@pytest.mark.parametrize("won", [False, True])
def test_a_slice_of_long_orders_is_the_sum_of_its_pieces(won):
    """Some of its rows need a second digit, and others do not."""
    job = TowersJob(Board(7, 7, 8, True), Setting(Control()), won=won)
    part = (0b1000111, 0b1001011, 0b1010101, 0b1011010, 0b1101010, 0b1101010, 0b1110100)
    whole = job.run(part)
    assert whole == add_up(map(job.run, job.finer(part, part)))
    assert max(whole) > 1 << 80


def test_the_positions_without_a_line_are_counted_too():
    job = TowersJob(Board(4, 4, 4, True), Setting(Control()))
    reached = add_up(map(job.run, job.parts))[::FIGURES]
    assert reached[:7] == list(count_positions(Board(4, 4, 4, True)).by_ply[:7])
    assert reached[7] < count_positions(Board(4, 4, 4, True)).by_ply[7]


@pytest.mark.parametrize("is_foreseen", [True, False])
def test_a_tight_budget_cuts_the_slices_further(is_foreseen, monkeypatch):
    whole = TowersJob(Board(4, 5, 4, True), Setting(Control()))
    expected = endings(whole)
    if not is_foreseen:
        monkeypatch.setattr(towers.BagForecast, "memory", lambda self, name: 0)
    budget = whole.setting.control.memory_peak // 4
    assert endings(TowersJob(whole.board, Setting(Control(None, budget), threads=2))) == expected


def test_a_slice_is_cut_if_that_parts_equal_bases_in_both_halves():
    job = TowersJob(Board(6, 7, 4, True), Setting(Control()))
    equal, parted = (0b101,) * 7, (0b101,) * 3 + (0b110,) * 4
    assert job.must_cut(equal, equal)
    assert not job.must_cut(parted, parted)


def test_a_budget_that_no_slice_fits_is_refused():
    with pytest.raises(BudgetExceeded, match="even the smallest parts"):
        TowersJob(Board(6, 7, 4, True), Setting(Control(None, 200_000)))


@pytest.mark.parametrize("rules", [(8, 8, 4), (12, 8, 8), (12, 3, 4)], ids=str)
def test_a_long_count_is_refused_without_being_tried(rules):
    with pytest.raises(BudgetExceeded, match="would take about"):
        count(Board(*rules, True), method="towers", time_limit=5, threads=1)


@pytest.mark.parametrize("make_pool", [ThreadPoolExecutor, process_pool])
def test_any_executor_counts_the_slices(make_pool, many_parts):
    with make_pool(2) as pool:
        assert by("towers", (4, 4, 3), executor=pool) == by("gravity", (4, 4, 3))


def test_a_resumed_count_goes_by_the_work_that_is_left(tmp_path, many_parts):
    board = Board(4, 5, 3, True)
    expected = count(board, method="towers", checkpoint=tmp_path)
    min(tmp_path.iterdir()).unlink()  # the largest part
    run = Run(board, Setting(Control()), "towers", None, None, tmp_path)
    plan = run.forecast()
    assert plan.parts_done == plan.parts - 1
    assert 0.5 < run._share_done() < plan.parts_done / plan.parts
    assert count(board, method="towers", checkpoint=tmp_path) == expected


@pytest.mark.parametrize(
    ("board", "need"),
    [
        (Board(4, 4, 3), "a board with gravity"),
        (Board(4, 9, 3, True), "2 to 8 columns"),
        (Board(4, 1, 3, True), "2 to 8 columns"),
        (Board(16, 2, 3, True), "at most 15 rows"),
        (Board(4, 4, 1, True), "a line length of at least 2"),
        (Board(4, 4, 3, True, rule="standard"), "the freestyle rule"),
    ],
)
def test_a_board_that_it_cannot_count_is_refused(board, need):
    with pytest.raises(ValueError, match=f"the method towers needs .*{need}"):
        count(board, method="towers")


@pytest.mark.parametrize(
    ("moves", "method"),
    [
        ("", "towers"),
        ("c", "towers"),
        ("d a g d", "towers"),
        ("aaa bb cc d e", "towers"),
        ("aaaaa bbbb ddd ee f", "gravity"),
        ("aaaaaa bbbbbb dddddd eeeeee", "gravity"),
    ],
)
def test_auto_takes_towers_while_a_bag_stands_for_many_layouts(moves, method):
    assert choose_method(played((6, 7, 4), " ".join(moves.replace(" ", ""))), "auto") == method


@pytest.mark.parametrize("rules", [(9, 4, 4), (3, 8, 4), (6, 6, 6), (6, 9, 4)], ids=str)
def test_auto_takes_towers_only_for_a_board_that_is_wide(rules):
    assert choose_method(Board(*rules, True), "auto") == "gravity"


def test_auto_goes_on_with_a_checkpoint_that_gravity_began(tmp_path):
    board = played((4, 6, 4), "a")
    begun = count(board, method="gravity", checkpoint=tmp_path)
    assert count(board, checkpoint=tmp_path) == begun
    assert count(board, checkpoint=tmp_path / "new").method == "towers"


def test_the_slices_of_a_position_are_counted_in_other_processes():
    board = played((4, 5, 3), "b d d")
    with process_pool(2) as pool:
        sliced = count(board, method="towers", executor=pool, route=1)
    assert sliced.by_length == count(board, method="gravity").by_length


@pytest.mark.parametrize("moves", ["c", "d c", "d a g d", "a b c d"])
def test_the_largest_positions_of_connect_four_are_cut_to_fit_two_threads(moves):
    assert forecast(played((6, 7, 4), moves), threads=2, memory="16G").memory < 2 << 30


@pytest.mark.parametrize("rules", [(6, 7, 4), (4, 6, 2), (5, 6, 6), (9, 4, 4)], ids=str)
@pytest.mark.parametrize(("moves", "won"), [("", False), ("b", False), ("a c", True)])
def test_the_size_of_the_circuit_is_known_beforehand(rules, moves, won):
    stacked = slices.Towers(played(rules, moves), won=won)
    circuit = Circuit(Control(), stacked, "portable")
    gates = len(circuit.pair_gates + circuit.tile_gates + circuit.layout_gates)
    assert math.isclose(count_gates(stacked), gates, rel_tol=0.6)
