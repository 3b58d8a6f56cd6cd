"""Seeded properties: whatever the order, the slices and the threads, the sweep counts the same."""

import math
import random
from collections import Counter

import pytest

from gomoku_fast import Board, count
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.lines import lines_of
from gomoku_fast._counting.sweep import passes, sweep
from gomoku_fast._counting.sweep.evaluator import VECTOR_PATHS
from gomoku_fast._counting.sweep.layers import explore
from gomoku_fast._counting.sweep.modular import free_weight_vanishes, root_of_unity
from gomoku_fast._counting.sweep.orders import mirrors, sifted_order, stripe_orders, vary
from gomoku_fast._counting.sweep.outlines import Outline, best_outline
from gomoku_fast._counting.sweep.plan import Plan
from gomoku_fast._counting.sweep.problem import Problem
from gomoku_fast._counting.sweep.slices import slices_of
from gomoku_fast._counting.sweep.stones import most_stones
from gomoku_fast._runtime.control import Control
from tests.counting.test_agreement import by_outcome
from tests.models.gomoku import Model, random_position, random_set_up

GAMES_6X6 = 10200797656265917387983013630469200656000


def small_position(rng, empty):
    """An empty board, which has symmetries, a game under way, or set-up stones."""
    if rng.random() < 1 / 3:
        rows = rng.randint(1, 3)
        return random_position(rng, rows, empty // rows, rng.randint(2, 3), empty=empty)
    while True:
        rules = rng.randint(3, 6), rng.randint(3, 6), rng.randint(3, 5)
        board = rng.choice([random_position, random_set_up])(rng, *rules, empty=empty)
        if len(board.legal_moves()) == empty:
            return board


def fix_cells(monkeypatch, cells_to_fix, depth):
    """Let no slice fit that has fewer than `depth` fixed cells."""
    fits = sweep.Sweep._fits
    monkeypatch.setattr(sweep, "cells_to_fix", cells_to_fix)
    monkeypatch.setattr(
        sweep.Sweep, "_fits", lambda self, cut: len(cut.largest) == depth and fits(self, cut)
    )


@pytest.fixture
def any_plan(monkeypatch):
    """Makes the sweep take a random order of the lines, and fix `depth` random cells."""

    def arrange(rng, depth):
        def outline(problem, *_):
            order = rng.sample(sorted(problem.lines), len(problem.lines))
            if order and rng.random() < 0.5:
                sifted = sifted_order(problem, order, rng.randrange(9), Control())
                order = rng.choice([*stripe_orders(problem), sifted])
            return Outline(order, states=1)

        def shuffled(problem, _):
            return rng.sample(range(len(problem.cells)), depth)

        monkeypatch.setattr(sweep, "best_outline", outline)
        fix_cells(monkeypatch, shuffled, depth)

    return arrange


@pytest.mark.parametrize("seed", range(40))
def test_any_plan_agrees_with_the_model(any_plan, seed):
    rng = random.Random(seed)
    board = small_position(rng, 6)
    any_plan(rng, seed % 4)
    result = count(board, method="sweep", time_limit=None)
    assert by_outcome(result) == Model.of(board).count()


@pytest.mark.parametrize("seed", range(40))
def test_any_plan_agrees_with_the_recursion(any_plan, seed):
    rng = random.Random(seed)
    board = small_position(rng, 10)
    any_plan(rng, seed % 5)
    result = count(board, method="sweep", time_limit=None, route=seed % 3)
    assert result.by_length == count(board, method="recursive").by_length


@pytest.mark.parametrize(("cells", "different"), [([5, 6, 9, 10], 13), ([0, 15], 4), ([1], 2)])
def test_equal_slices_are_counted_once(monkeypatch, cells, different):
    board = Board(4, 4, 3)
    slices = slices_of(Problem.of(lines_of(board)), cells)
    assert (len(slices), sum(map(sum, slices.values()))) == (different, 3 ** len(cells))
    fix_cells(monkeypatch, lambda *_: cells, len(cells))
    assert count(board, time_limit=None).games == 1281016086768


def test_planning_on_threads_gives_a_plan_of_the_same_size():
    problem, control = Problem.of(lines_of(Board(6, 6, 4))), Control()
    order = stripe_orders(problem)[1]
    alone, together = (Plan(control, explore(control, problem.lines, order, {}, n)) for n in (1, 4))
    assert alone.operations == together.operations
    assert count(Board(6, 6, 4), threads=3).games == GAMES_6X6


@pytest.mark.parametrize("path", VECTOR_PATHS)
def test_the_vector_path_changes_nothing(path, monkeypatch):
    boards = [Board(5, 5, 4), random_position(random.Random(1), 9, 9, 5, empty=45)]
    expected = list(map(count, boards))
    monkeypatch.setenv("GOMOKU_FAST_VECTORS", path)
    assert passes.vector_path() == path
    assert list(map(count, boards)) == expected


@pytest.mark.parametrize(
    ("rules", "stones"),
    [((5, 5, 3), 16), ((6, 6, 3), 20), ((7, 7, 3), 26), ((9, 3, 2), 10), ((6, 6, 4), 28)],
    ids=str,
)
def test_the_most_stones_of_one_colour(rules, stones):
    assert most_stones(Problem.of(lines_of(Board(*rules))), Control()) == stones


def test_states_of_several_words():
    """In two rows of 40, a line of 35 needs 69 moves, and the rows are independent."""

    def rows_with_a_line(own, other):  # by the length of the run, which may touch an edge
        def fillings(cells, stones):
            return math.comb(cells, stones) * math.comb(cells - stones, other) if stones >= 0 else 0

        return 6 * fillings(5, own - 35) - 5 * fillings(4, own - 36) if own <= 40 else 0

    first = count(Board(2, 40, 35)).by_length[0]
    wins = 2 * sum(rows_with_a_line(35, b) * math.comb(40, 34 - b) for b in range(6))
    assert (first.length, first.black_wins) == (69, wins * math.factorial(35) * math.factorial(34))


def test_another_route_has_another_order_with_the_same_mirrors():
    problem = Problem.of(lines_of(Board(6, 6, 4)))
    order = stripe_orders(problem)[0]
    varied = vary(problem, order, 1)
    assert varied != order
    assert Counter(varied) == Counter(order)
    assert mirrors(problem, varied).keys() >= mirrors(problem, order).keys() != set()


@pytest.mark.parametrize("rules", [(6, 6, 4), (6, 6, 5), (5, 9, 4)], ids=str)
def test_an_outline_is_within_a_factor_of_three(rules):
    problem, control = Problem.of(lines_of(Board(*rules))), Control()
    outline = best_outline(problem, 100, Setting(control))
    layers = explore(control, problem.lines, outline.order, mirrors(problem, outline.order), 1)
    assert 1 / 3 < sum(layer.width for layer in layers) / outline.states < 3
    assert 1 / 3 < Plan(control, layers).operations / outline.operations < 3


@pytest.mark.parametrize("prime", [13, 37, 61, 73, 97])
def test_a_prime_is_passed_over_if_a_free_cell_would_weigh_nothing(prime):
    root = root_of_unity(prime, 12)
    for most_s in range(1, prime):
        points = [(s, pow(root, turn, prime)) for s in range(1, most_s + 1) for turn in (1, 3, 5)]
        vanishes = any((1 + s * z + s * pow(z, -1, prime)) % prime == 0 for s, z in points)
        assert free_weight_vanishes(prime, root, 3, most_s) == vanishes
