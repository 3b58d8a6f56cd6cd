"""Whole polynomials: their widths and their memory, and the checks of a count."""

import json
import math
import random
import re
from itertools import product

import pytest
from click.testing import CliRunner

from benchmarks import nine_by_nine
from gomoku_fast import Board, count, forecast
from gomoku_fast._counting.job import Setting, lines_of
from gomoku_fast._counting.sweep import polynomials
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._counting.sweep.planning import PlanForecast, Problem
from gomoku_fast._counting.sweep.plans import Expansion, explore
from gomoku_fast._counting.sweep.points import Passes, Points
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import MemoryBudgetExceeded
from tests.counting.test_results import RESULTS

BOARD, GAMES = Board(5, 6, 4), 24203167611239775171145021460352


@pytest.fixture
def expanding(monkeypatch):
    monkeypatch.setattr(PlanForecast, "expands", lambda *_: True)


def expanded(problem, order):
    control = Control()
    return polynomials.expand(
        problem, explore(control, problem.lines, order, {}, 8), control, float
    )


def test_the_polynomial_of_the_manual():
    problem = Problem.of([(0, col) for col in range(4)], [(0, 1, 2), (1, 2, 3)], [])
    rows = expanded(problem, sorted(problem.lines))
    assert rows == [[1], [0, 0], [0, 0, 0], [-2, 0, 0, 0], [1, 0, 0, 0, 0]]


def test_coefficients_of_any_width():
    """With 150 lines of one cell, Q is (1 - u - w) ** 150, whose coefficients reach 230 bits."""
    lines = list(zip(range(150)))
    rows = expanded(Problem.of([(0, col) for col in range(150)], lines, lines), lines)
    for degree, j in product(range(0, 151, 10), (0, 3, 50)):
        if j <= degree:
            assert rows[degree][j] == (-1) ** degree * math.comb(150, degree) * math.comb(degree, j)


def test_every_order_gives_the_same_polynomial():
    problem, rng = Problem.of(*lines_of(Board(3, 5, 3))), random.Random(0)
    orders = [rng.sample(sorted(problem.lines), len(problem.lines)) for _ in range(4)]
    first, *others = ([row for row in expanded(problem, order) if any(row)] for order in orders)
    assert others == [first] * 3


def test_both_ways_give_the_same_sums(monkeypatch):
    sums = []
    for expands in (False, True):
        monkeypatch.setattr(PlanForecast, "expands", lambda *_, expands=expands: expands)
        job = SweepJob(BOARD, Setting(Control()))
        values = job.run((3, job._points.rings, 3 * 8 + 1))
        primes = [m.prime for m in job._points.moduli for _ in m.rings for _ in range(3)][9:]
        sums.append([value % prime for value, prime in zip(values, primes, strict=True)])
    assert sums[0] == sums[1]


def test_a_wrong_coefficient_fails_the_check_of_its_slice(expanding, monkeypatch):
    class Faulty:
        def __init__(self, *arguments):
            self.expansion = Expansion(*arguments)

        def run(self, *arguments):
            rows, residue = self.expansion.run(*arguments)
            rows[-2][1] += 1 << 16
            return rows, residue

    monkeypatch.setattr(polynomials, "Expansion", Faulty)
    with pytest.raises(ArithmeticError, match="fails its check"):
        count(BOARD)


def test_too_few_primes_fail_the_check_of_the_count(monkeypatch):
    choose = Points._choose_moduli
    monkeypatch.setattr(Points, "_choose_moduli", lambda *arguments: choose(*arguments)[:-1])
    board = Board(5, 5, 5)
    job = SweepJob(board, Setting(Control()), (Problem.of(*lines_of(board)), Points(25, 25, 0)))
    with pytest.raises(ArithmeticError, match="fail its check"):
        job.combine({part: job.run(part) for part in job.parts})


def test_a_wrong_part_fails_the_check_of_the_count():
    job = SweepJob(BOARD, Setting(Control()))
    results = {part: job.run(part) for part in job.parts}
    results[job.parts[0]][-5] += 1
    with pytest.raises(ArithmeticError, match="fail its check"):
        job.combine(results)


@pytest.mark.parametrize("is_cut", [False, True])
def test_polynomials_that_do_not_fit_give_way(expanding, monkeypatch, is_cut):
    """To finer slices if those are worth it, and otherwise to the points."""
    expand, passes, fixed = polynomials.expand, [], []

    def expand_slices(problem, *arguments):
        fixed.append(sum(problem.fixed))
        if not fixed[-1]:
            raise MemoryBudgetExceeded("no room")
        return expand(problem, *arguments)

    original = Passes.sums
    monkeypatch.setattr(Passes, "sums", lambda *args: passes.append(1) or original(*args))
    monkeypatch.setattr(polynomials, "expand", expand_slices)
    monkeypatch.setattr(SweepJob, "_gains_room", lambda job, name: is_cut)
    assert count(BOARD).games == GAMES
    assert (fixed, passes) == (([0, 1, 1, 1], []) if is_cut else ([0], [1]))


def test_polynomials_are_not_begun_if_the_states_show_that_they_cannot_fit(monkeypatch):
    given, expand, fixed = PlanForecast.given, polynomials.expand, []

    def outgrows_once(forecast, states):
        monkeypatch.setattr(PlanForecast, "given", given)
        return given(forecast, states)._replace(held=1e15)

    monkeypatch.setattr(PlanForecast, "given", outgrows_once)
    monkeypatch.setattr(PlanForecast, "expands", lambda forecast, _: forecast.held < 1e15)
    monkeypatch.setattr(SweepJob, "_gains_room", lambda job, name: True)
    monkeypatch.setattr(polynomials, "expand", lambda *a: fixed.append(a[0].fixed) or expand(*a))
    assert count(BOARD).games == GAMES
    assert {sum(each) for each in fixed} == {1}


def test_a_slice_with_polynomials_is_one_part(expanding, tmp_path):
    assert count(BOARD, checkpoint=tmp_path).games == GAMES
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("first", [False, True])
def test_a_checkpoint_serves_the_other_way_too(tmp_path, monkeypatch, first):
    monkeypatch.setattr(PlanForecast, "expands", lambda *_: first)
    monkeypatch.setattr(SweepJob, "_fits", lambda job, name: len(name) == 1)
    count(BOARD, checkpoint=tmp_path)
    min(tmp_path.iterdir()).unlink()
    monkeypatch.setattr(PlanForecast, "expands", lambda *_: not first)
    plan = forecast(BOARD, checkpoint=tmp_path)
    assert plan.parts - 1 == plan.parts_done > 0
    assert count(BOARD, checkpoint=tmp_path).games == GAMES


def ledger(path, *words):
    return CliRunner().invoke(nine_by_nine.main, ["--file", str(path), *words])


def test_a_file_of_slices_is_resumed_checked_and_recomputed(tmp_path):
    path = tmp_path / "slices.jsonl"
    head = {"version": 1, "rows": 4, "cols": 4, "in_a_row": 3, "cells": [[1, 1], [2, 2]]}
    path.write_text(json.dumps(head) + "\n")
    assert ledger(path, "resume").output.count("took") == 4
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert ledger(path, "resume").output.count("took") == 1
    assert "agrees" in ledger(path, "recompute", "1").output
    assert "1281016086768" in ledger(path, "check").output.replace(",", "")
    path.write_text(re.sub('(colourings": ".*) 0"', r'\1 1"', path.read_text()))
    assert "differs" in ledger(path, "recompute", "3").output
    path.write_text(path.read_text().replace('"version": 1', '"version": 2'))
    assert "cuts other slices" in ledger(path, "check").output


def test_the_slices_of_9x9_add_up_to_the_recorded_result():
    saved = nine_by_nine.SweepLedger(nine_by_nine.SLICES)
    [row] = (row for row in RESULTS if "nine_by_nine" in row["command"])
    recorded = [{name: int(value) for name, value in each.items()} for each in row["by_length"]]
    assert len(saved.rows) == len(saved.names)
    assert [vars(each) for each in saved.games().by_length] == recorded


def test_the_slices_of_9x9_hold_every_colouring_that_is_too_small_for_a_line():
    """With at most four stones of each colour there is no line, so those numbers are known."""
    saved = nine_by_nine.SweepLedger(nine_by_nine.SLICES)
    problem = Problem.of(*lines_of(saved.board))
    twins = problem.slices([number // 3 for number in saved.names[0]])
    assert saved.rows
    for number, row in saved.rows.items():
        same, swapped = twins[saved.names[number]]
        black, white = row["stones"].count("x"), row["stones"].count("o")
        for t, found in enumerate(row["colourings"].split()[:9]):
            a, b = (t + 1) // 2, t // 2
            expected = same * fillings(a - black, b - white) + swapped * fillings(
                a - white, b - black
            )
            assert int(found) == expected


def fillings(black, white):
    """Of the 76 cells that a slice of 9x9 leaves free."""
    return math.comb(76, black) * math.comb(76 - black, white) if min(black, white) >= 0 else 0
