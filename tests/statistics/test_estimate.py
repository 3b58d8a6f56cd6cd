"""Estimates, held against exact counts."""

import math
import random
import statistics

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gomoku_fast import Board, BudgetExceeded, Estimate, Position, count, estimate
from gomoku_fast._runtime.control import Control
from gomoku_fast._statistics.estimation import Sampler, interval, student_quantile
from gomoku_fast._statistics.monte_carlo import Colourings, Walkers
from tests.models.gomoku import Model, random_position, random_set_up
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


def assert_unbiased(estimator, games, runs):
    ratios = [math.exp(estimator.log_games(1, n) - math.log(games)) for n in range(runs)]
    error = statistics.stdev(ratios) / math.sqrt(runs)
    assert abs(statistics.fmean(ratios) - 1) < 4 * error + 1e-6
    return error


@pytest.mark.parametrize("name", COUNTABLE)
@pytest.mark.parametrize("size", [(1, 30, 1), (3, 4, 5)], ids=["one walker", "few probes"])
def test_even_the_smallest_walks_are_unbiased(name, size):
    board, exact = countable(name)
    assert_unbiased(Walkers(board, *size, Control()), 10**exact, 2000)


@pytest.mark.parametrize("name", [name for name, (rules, _) in COUNTABLE.items() if not rules[3]])
@pytest.mark.parametrize("lanes", [1, 8, 16])
def test_even_the_smallest_colourings_are_unbiased_in_any_lanes(name, lanes):
    board, exact = countable(name)
    colourings = Colourings(board, 16, Control(), lanes)
    if colourings.lanes != lanes:
        pytest.skip("this processor or compiler has fewer lanes")
    assert assert_unbiased(colourings, 10**exact, 4000) < 0.03


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(
    st.sampled_from(
        [(3, 3, 2), (2, 6, 3), (5, 3, 3), (4, 6, 4), (7, 7, 5), (1, 20, 9), (20, 2, 9)]
    ),
    st.integers(3, 6),
    st.integers(),
)
def test_colourings_agree_with_the_model_from_set_up_positions(rules, empty, seed):
    board = random_set_up(random.Random(seed), *rules, False, empty=empty)
    assume(not board.is_over and 3 <= board.empty_count <= 6)
    assert_unbiased(Colourings(board, 256, Control()), sum(Model.of(board).count().values()), 50)


def test_lines_too_long_for_the_lanes():
    board = Board(1, 24, 9)
    board.play_text("c1 x1 d1 w1 e1 v1 f1 u1 g1 t1 h1")
    colourings = Colourings(board, 256, Control())
    assert count(board).games < 0.98 * math.factorial(13)
    assert (colourings.lanes, assert_unbiased(colourings, count(board).games, 200) < 0.002) == (
        1,
        True,
    )


def test_a_board_on_which_one_side_threatens_everywhere():
    board = Position.parse("xx.xx.xx.xx.xx.xx.xx.xx.xx.xx.xx.xx.xx.x....", turn="white")
    result, exact = estimate(board, runs=20, seed=1), math.log10(count(board).games)
    assert abs(result.log10_games - exact) < result.log10_high - result.log10_low < 0.05


@pytest.mark.parametrize("budget", [{"runs": 2, "seed": 1}, {"seconds": 0.1}])
def test_where_every_colouring_dies_the_walkers_take_over(budget):
    board = Board(12, 12, 2)
    sampler = Sampler(board, 1, 1)
    runs = sampler.run(sampler.size(1e5), 2, Control(), lambda: None)
    assert (runs.logs, sampler.spread(runs)) == ([math.log(144)] * 2, math.inf)
    assert estimate(board, **budget).log10_games > 40  # twenty moves of a hundred choices each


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


@pytest.mark.parametrize("by_colouring", [False, True])
def test_the_interval_covers_about_95_percent_of_the_time(by_colouring):
    board, exact = countable("5x5")
    samples = 16 if by_colouring else 4
    size = (samples,) if by_colouring else (samples, 25, 3)
    estimator, hits = (Colourings if by_colouring else Walkers)(board, *size, Control()), 0
    for seed in range(1000):
        logs = [estimator.log_games(seed, n) for n in range(16)]
        bounds = interval(logs, samples, statistics.stdev(logs), math.inf)
        hits += bounds.log10_low <= exact <= bounds.log10_high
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
    result = estimate(Board(15, 15, 3), runs=8, seed=1)
    assert not result.converged
    assert result.log10_high == pytest.approx(math.log10(math.factorial(225)))


@pytest.mark.parametrize("runs", [2, 3, 4, 8])
def test_a_few_runs_of_a_wide_spread_seldom_pass_for_converged(runs):
    rng = random.Random(runs)
    draws = ([rng.gauss(50, 2) for _ in range(runs)] for _ in range(1000))
    assert sum(interval(logs, 16, statistics.stdev(logs), 99).converged for logs in draws) < 60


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
