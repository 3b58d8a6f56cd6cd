"""The count over bags of towers, against the other methods."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from gomoku_fast import Board, BudgetExceeded, count, count_positions, forecast
from gomoku_fast._counting.count import Run, choose_method
from gomoku_fast._counting.job import Setting, add_up
from gomoku_fast._counting.towers import job as towers
from gomoku_fast._counting.towers.job import FIGURES, Circuit, TowersJob, count_gates
from gomoku_fast._runtime.control import Control
from tests.counting.test_executors import process_pool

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


@pytest.fixture
def many_parts(monkeypatch):
    """Cut even a small board."""
    monkeypatch.setattr(towers, "_SIZE_OF_A_START", 100)


@pytest.mark.parametrize("rules", [*SMALL, (15, 2, 2), (9, 2, 5), (3, 7, 4), (4, 5, 4)], ids=str)
def test_towers_agree_with_gravity(rules):
    assert by("towers", rules) == by("gravity", rules)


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


def test_auto_takes_towers_only_for_an_empty_board_that_is_wide():
    board = Board(6, 7, 4, True)
    assert choose_method(board, "auto") == "towers"
    board.play_text("d1")
    assert choose_method(board, "auto") == "gravity"
    with pytest.raises(ValueError, match="needs an empty board"):
        count(board, method="towers")
    for rules in [(9, 4, 4), (3, 8, 4), (6, 6, 6), (6, 9, 4)]:
        assert choose_method(Board(*rules, True), "auto") == "gravity"


@pytest.mark.parametrize("rules", [(6, 7, 4), (4, 6, 2), (5, 6, 6), (9, 4, 4)], ids=str)
def test_the_size_of_the_circuit_is_known_beforehand(rules):
    rules = Board(*rules, True).rules
    gates = sum(stage.size + len(stage.inputs) for stage in Circuit(Control(), rules).stages)
    assert math.isclose(count_gates(rules), gates, rel_tol=0.5)
