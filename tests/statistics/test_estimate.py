"""Estimates, held against exact counts."""

import math
import random
import statistics

import pytest

from gomoku_fast import Board, BudgetExceeded, Estimate, count, estimate
from gomoku_fast._runtime.control import Control
from gomoku_fast._statistics.estimation import interval, student_quantile
from gomoku_fast._statistics.monte_carlo import Population
from tests.models.gomoku import random_position
from tests.statistics.support import position

# Rules, and the empty cells of a random position with them.
COUNTABLE = {
    "3x3": ((3, 3, 3, False), 9),
    "5x5": ((5, 5, 4, False), 25),
    "4x4, few draws": ((4, 4, 3, False), 16),
    "White to move": ((4, 5, 3, False), 15),
    "15x15 late": ((15, 15, 5, False), 50),
    "linked": ((2, 70, 4, False), 30),
    "gravity": ((4, 4, 3, True), 16),
    "Connect Four late": ((6, 7, 4, True), 17),
    "linked gravity": ((66, 2, 4, True), 21),
}


def countable(name):
    """A position, and the base 10 logarithm of its exact count."""
    rules, empty = COUNTABLE[name]
    board = random_position(random.Random(1), *rules, empty=empty)
    return board, math.log10(count(board).games)


@pytest.mark.parametrize("name", COUNTABLE)
@pytest.mark.parametrize("plan", [(1, 30, 1), (3, 4, 5)], ids=["one walker", "few probes"])
def test_even_the_smallest_runs_are_unbiased(name, plan):
    board, exact = countable(name)
    population = Population(board, *plan, Control())
    ratios = [math.exp(population.log_games(1, n) - exact * math.log(10)) for n in range(2000)]
    error = statistics.stdev(ratios) / math.sqrt(len(ratios))
    assert abs(statistics.fmean(ratios) - 1) < 4 * error + 1e-9


@pytest.mark.parametrize("name", COUNTABLE)
def test_the_estimate_is_close_and_its_interval_narrow(name):
    board, exact = countable(name)
    moves = board.moves
    result = estimate(board, runs=20, seed=1)
    assert result.converged
    assert result.runs == 20
    assert result.log10_low < result.log10_games < result.log10_high < result.log10_low + 0.15
    assert abs(result.log10_games - exact) < result.log10_high - result.log10_low
    assert board.moves == moves


def test_the_interval_covers_about_95_percent_of_the_time():
    board, exact = countable("5x5")
    population = Population(board, 4, 25, 3, Control())
    hits = 0
    for seed in range(1000):
        bounds = interval([population.log_games(seed, n) for n in range(16)], 4, math.inf)
        hits += bounds.low <= exact * math.log(10) <= bounds.high
    assert 925 <= hits <= 985


@pytest.mark.slow
@pytest.mark.parametrize("name", COUNTABLE)
def test_coverage_of_the_whole_estimate(name):
    board, exact = countable(name)
    results = [estimate(board, runs=10, seed=seed) for seed in range(200)]
    assert statistics.mean(r.log10_low <= exact <= r.log10_high for r in results) >= 0.9


@pytest.mark.parametrize("rules", [(3, 3, 4), (30, 30, 30), (70, 1, 71)])
def test_runs_that_all_agree_still_leave_room_for_a_rare_line(rules):
    result = estimate(Board(*rules), runs=4, seed=1)
    orders = math.log10(math.factorial(rules[0] * rules[1]))
    assert result.log10_low < orders - 1e-6
    assert orders <= result.log10_high == pytest.approx(orders)


def test_runs_that_disagree_widely_claim_no_upper_bound_of_their_own():
    result = estimate(Board(15, 15, 3), seconds=0.2)
    assert not result.converged
    assert result.log10_high == pytest.approx(math.log10(math.factorial(225)))


@pytest.mark.parametrize(
    "rules", [(3, 3, 3, False, "a1 b1 a2 b2 a3"), (1, 2, 2, False, "a1"), (3, 2, 3, True, "a a a")]
)
def test_a_single_game_is_known_without_a_run(rules):
    assert estimate(position(*rules)) == Estimate(0, 0, 0, 0, True)


def test_a_position_in_which_every_move_wins():
    assert 10 ** estimate(Board(4, 5, 1), runs=2).log10_games == pytest.approx(20)


def test_one_seed_gives_one_estimate_on_any_number_of_threads():
    board = Board(3, 4, 3)
    assert len({estimate(board, runs=7, seed=0, threads=n) for n in (1, 2, 9)}) == 1
    assert len({estimate(board, runs=2, seed=seed) for seed in (0, 1, None, None)}) == 4
    assert estimate(board, seed=5) == estimate(board, seed=5, runs=100)


@pytest.mark.parametrize("seconds", [1e-9, 0.2])
def test_a_timed_estimate_always_has_an_answer_on_an_ordinary_board(seconds):
    shares = []
    result = estimate(Board(6, 6, 4), seconds=seconds, progress=shares.append)
    assert result.log10_games == pytest.approx(math.log10(1.020e40), abs=0.1)
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.slow
def test_the_largest_board_needs_more_than_a_moment():
    with pytest.raises(BudgetExceeded, match="too large"):
        estimate(Board(1000, 1000, gravity=True, in_a_row=50), seconds=0.1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"runs": 1}, "runs"),
        ({"runs": 10**30}, "runs"),
        ({"runs": 2, "seconds": 1}, "not both"),
        ({"seconds": 0}, "seconds"),
        ({"seconds": math.nan}, "seconds"),
        ({"seconds": math.inf}, "seconds"),
        ({"threads": -1}, "threads"),
        ({"board": None}, "board"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        estimate(**{"board": Board(), **arguments})


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (1000, 1.962)]
)
def test_students_quantile(freedom, tabled):
    assert student_quantile(freedom) == pytest.approx(tabled, rel=0.002)
