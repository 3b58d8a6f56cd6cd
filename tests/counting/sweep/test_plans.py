"""Seeded properties: whatever the order, the slices and the threads, the sweep counts the same."""

import math
import random
from collections import Counter

import pytest

from gomoku_fast import Board, count
from gomoku_fast._common.lines import any_line_possible
from gomoku_fast._counting.job import Setting, lines_of
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._counting.sweep.planning import (
    Means,
    PlanForecast,
    Problem,
    mirrors,
    stripe_orders,
    vary,
)
from gomoku_fast._counting.sweep.plans import VECTOR_PATHS, Plan, anneal, explore
from gomoku_fast._counting.sweep.points import is_prime, most_stones, prime_below, vector_path
from gomoku_fast._runtime.control import Control
from tests.counting.test_agreement import by_outcome
from tests.models.gomoku import Model, random_position, random_set_up

GAMES_6X6 = 10200797656265917387983013630469200656000


def small_position(rng, empty):
    """An empty board, which has symmetries, a game under way, or set-up stones."""
    if rng.random() < 1 / 3:
        rows = rng.randint(1, 3)
        return Board(rows, empty // rows, rng.randint(2, 3))
    while True:
        rules = rng.randint(3, 6), rng.randint(3, 6), rng.randint(3, 5)
        board = rng.choice([random_position, random_set_up])(rng, *rules, empty=empty)
        if len(board.legal_moves()) == empty and any_line_possible(board):
            return board


def fix_cells(monkeypatch, cells_to_fix, depth):
    """Let no slice fit that has fewer than `depth` fixed cells."""
    fits = SweepJob._fits
    monkeypatch.setattr(PlanForecast, "cells_to_fix", lambda _, problem: cells_to_fix(problem))
    monkeypatch.setattr(SweepJob, "_fits", lambda job, name: len(name) == depth and fits(job, name))


@pytest.fixture(params=["points", "polynomials"])
def either_way(request, monkeypatch):
    """Makes the sweep compute every slice in one of its two ways."""
    monkeypatch.setattr(PlanForecast, "expands", lambda *_: request.param == "polynomials")


@pytest.fixture
def any_plan(monkeypatch, either_way):
    """Makes the sweep take a random order of the lines and size of bucket, and fix random cells."""

    def arrange(rng, depth):
        def forecast(problem, *_):
            order = rng.sample(sorted(problem.lines), len(problem.lines))
            if order and rng.random() < 0.5:
                annealed = anneal(Control(), order, 5, rng.randrange(9))
                order = rng.choice([*stripe_orders(problem), annealed])
            return PlanForecast(order, states=1)

        def shuffled(problem):
            return rng.sample(range(len(problem.cells)), depth)

        monkeypatch.setattr(PlanForecast, "best", forecast)
        monkeypatch.setattr(PlanForecast, "bucket_size", lambda *_: rng.choice([1, 5, 1000]))
        fix_cells(monkeypatch, shuffled, depth)

    return arrange


@pytest.mark.parametrize("seed", range(30))
def test_any_plan_agrees_with_the_model(any_plan, seed):
    rng = random.Random(seed)
    board = small_position(rng, 6)
    any_plan(rng, seed % 4)
    result = count(board, method="sweep", time_limit=None)
    assert by_outcome(result) == Model.of(board).count()


@pytest.mark.parametrize("seed", range(30))
def test_any_plan_agrees_with_the_recursion(any_plan, seed):
    rng = random.Random(seed)
    board = small_position(rng, 9)
    any_plan(rng, seed % 5)
    result = count(board, method="sweep", time_limit=None, route=seed % 3)
    assert result.by_length == count(board, method="recursive").by_length


@pytest.mark.parametrize(("cells", "different"), [([5, 6, 9, 10], 13), ([0, 15], 4), ([1], 2)])
def test_equal_slices_are_counted_once(monkeypatch, either_way, cells, different):
    board = Board(4, 4, 3)
    slices = Problem.of(*lines_of(board)).slices(cells)
    assert (len(slices), sum(map(sum, slices.values()))) == (different, 3 ** len(cells))
    fix_cells(monkeypatch, lambda *_: cells, len(cells))
    assert count(board, time_limit=None).games == 1281016086768


def test_passes_on_threads_give_the_same_count(monkeypatch):
    monkeypatch.setattr(PlanForecast, "expands", lambda *_: False)
    assert count(Board(6, 6, 4), threads=3).games == GAMES_6X6


def test_the_buckets_change_no_state():
    problem, control = Problem.of(*lines_of(Board(5, 6, 4))), Control()
    order = stripe_orders(problem)[1]
    plans = [explore(control, problem.lines, order, {}, size) for size in (1, 64, 1 << 30)]
    assert len({sum(stage.states for stage in stages) for stages in plans}) == 1
    assert len({len(stages) for stages in plans}) > 1


@pytest.mark.parametrize("path", VECTOR_PATHS)
@pytest.mark.parametrize("expands", [False, True])
def test_the_vector_path_changes_nothing(path, expands, monkeypatch):
    """The long board has rows of several vectors, and coefficients of several planes."""
    boards = [Board(5, 5, 4), Board(2, 30, 3), random_position(random.Random(1), 9, 9, 5, empty=45)]
    monkeypatch.setattr(PlanForecast, "expands", lambda *_: not expands)
    expected = list(map(count, boards))
    monkeypatch.setattr(PlanForecast, "expands", lambda *_: expands)
    monkeypatch.setenv("GOMOKU_FAST_VECTORS", path)
    assert vector_path() == path
    assert list(map(count, boards)) == expected


@pytest.mark.parametrize(
    ("rules", "stones"),
    [((5, 5, 3), 16), ((6, 6, 3), 20), ((7, 7, 3), 26), ((9, 3, 2), 10), ((6, 6, 4), 28)],
    ids=str,
)
def test_the_most_stones_of_one_colour(rules, stones):
    assert most_stones(Problem.of(*lines_of(Board(*rules))), Control()) == stones


def test_states_of_several_words(either_way):
    """In two rows of 40, a line of 35 needs 69 moves, and the rows are independent."""

    def rows_with_a_line(own, other):  # by the length of the run, which may touch an edge
        def fillings(cells, stones):
            return math.comb(cells, stones) * math.comb(cells - stones, other) if stones >= 0 else 0

        return 6 * fillings(5, own - 35) - 5 * fillings(4, own - 36) if own <= 40 else 0

    first = count(Board(2, 40, 35)).by_length[0]
    wins = 2 * sum(rows_with_a_line(35, b) * math.comb(40, 34 - b) for b in range(6))
    assert (first.length, first.black_wins) == (69, wins * math.factorial(35) * math.factorial(34))


def test_another_route_has_another_order_with_the_same_mirrors():
    problem = Problem.of(*lines_of(Board(6, 6, 4)))
    order = stripe_orders(problem)[0]
    varied = vary(problem, order, 1)
    assert varied != order
    assert Counter(varied) == Counter(order)
    assert mirrors(problem, varied).keys() >= mirrors(problem, order).keys() != set()


@pytest.mark.parametrize("rules", [(6, 6, 4), (6, 6, 5), (5, 9, 4)], ids=str)
def test_a_forecast_is_within_a_factor_of_three(rules):
    problem, control = Problem.of(*lines_of(Board(*rules))), Control()
    forecast = PlanForecast.best(problem, Means(100), Setting(control), [])
    stages = explore(control, problem.lines, forecast.order, mirrors(problem, forecast.order), 1000)
    assert 1 / 3 < sum(stage.states for stage in stages) / forecast.states < 3
    assert 1 / 3 < Plan(control, stages, problem.longest).operations / forecast.operations < 3


@pytest.mark.parametrize("most_s", [1, 5, 20, 60])
def test_the_next_prime_is_one_at_which_a_free_cell_always_weighs_something(most_s):
    def suits(prime):
        roots = [z for z in range(prime) if pow(z, 6, prime) == prime - 1]
        weights = [1 + s * z + s * pow(z, -1, prime) for s in range(1, most_s + 1) for z in roots]
        return all(weight % prime for weight in weights)

    primes = [n for n in range(13, 2100, 12) if all(n % factor for factor in range(2, n))]
    for limit in range(400, 2100, 50):
        prime, root = prime_below(limit, 3, most_s)
        assert prime == next(each for each in primes[::-1] if each < limit and suits(each))
        assert [pow(root, power, prime) == 1 for power in (4, 6, 12)] == [False, False, True]


def test_a_number_that_fools_one_base_is_no_prime():
    """23 * 89 passes the test to base 2, and 151 * 751 * 28351 those to 2 and 7."""
    assert [is_prime(n) for n in (2047, 3215031751, 61, 2**31 - 1)] == [False, False, True, True]
