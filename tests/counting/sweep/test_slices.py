"""A plan that does not fit its budget is cut into slices that do."""

import pytest

from gomoku_fast import Board, BudgetExceeded, count, forecast
from gomoku_fast._counting import job
from gomoku_fast._counting.count import hurried_forecast
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.sweep.job import SweepJob
from gomoku_fast._counting.sweep.planning import PlanForecast
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import MemoryBudgetExceeded, TimeLimitExceeded

BOARD = Board(5, 6, 4)
TIGHT = 700_000  # bytes


def job_within(memory, **options):
    return SweepJob(BOARD, Setting(Control(None, memory), threads=2, **options))


@pytest.fixture
def plans(monkeypatch):
    """The fixed cells of each plan that is made, by colour."""
    made, original = [], SweepJob._plan

    def plan(job, name, problem):
        evaluator = original(job, name, problem)
        made.append(problem.fixed)
        return evaluator

    monkeypatch.setattr(SweepJob, "_plan", plan)
    return made


def test_each_slice_is_planned_once(plans):
    sweep = job_within(TIGHT, needs_parts=True)
    for part in sweep.parts:
        sweep.run(part)
    assert 1 < len(plans) == len({part[2:] for part in sweep.parts}) < len(sweep.parts)


def test_a_worker_plans_only_the_slice_of_its_part(plans):
    asking, worker = (job_within(TIGHT, needs_parts=True, runs_here=False) for _ in range(2))
    assert plans == []
    worker.run(asking.parts[-1])
    assert plans == [(len(asking.parts[-1][2:]), 0, 0)]


def test_a_part_means_the_same_with_less_memory(plans):
    roomy, tight = job_within(None, needs_parts=True), job_within(TIGHT, runs_here=False)
    part, prime = roomy.parts[0], roomy._points.moduli[0].prime
    assert [n % prime for n in tight.run(part)] == [n % prime for n in roomy.run(part)]
    assert len(plans) > 3


def test_a_slice_that_was_worth_a_try_is_cut_again_rather_than_left_to_the_points(monkeypatch):
    sweep = SweepJob(Board(7, 7, 5), Setting(Control(), patience=0.1))
    name = sweep._finer_slices(())[1]
    room = int(sweep._forecast_of(name, thorough=True).polynomial_memory / 1.1)
    sweep.setting.control.memory_limit, sweep._means = room, sweep._means._replace(memory=room)
    monkeypatch.setattr("gomoku_fast._counting.sweep.job.explore", lambda *_: [])
    monkeypatch.setattr(PlanForecast, "given", lambda self, _: self._replace(held=2 * self.held))
    assert not sweep._lacks_room(name)
    with pytest.raises(MemoryBudgetExceeded):
        sweep._load(name)


@pytest.mark.parametrize("budgets", [(TIGHT, None), (None, TIGHT)], ids=str)
def test_a_checkpoint_keeps_its_slices_under_another_budget(tmp_path, monkeypatch, budgets):
    def count_within(memory):
        monkeypatch.setattr(job, "new_control", lambda *_, **__: Control(None, memory))
        return count(BOARD, checkpoint=tmp_path)

    first = count_within(budgets[0])
    files = sorted(tmp_path.iterdir())
    files[0].unlink()
    kept = [file.stat().st_ino for file in files[1:]]
    assert count_within(budgets[1]) == first
    assert sorted(tmp_path.iterdir()) == files
    assert [file.stat().st_ino for file in files[1:]] == kept


def test_slices_that_cannot_fit_either_are_refused():
    with pytest.raises(MemoryBudgetExceeded, match="even the smallest parts"):
        count(Board(10, 10, 5), memory="1G", time_limit=None)


@pytest.mark.parametrize("limits", [{}, {"time_limit": None, "memory": "1000T"}], ids=str)
def test_no_budget_is_said_to_help_with_the_empty_gomoku_board(limits):
    with pytest.raises(BudgetExceeded, match="beyond any machine") as refusal:
        count(Board(), **limits)
    assert refusal.type is BudgetExceeded


def test_a_waiting_player_gets_a_forecast_without_a_plan(plans):
    plan = hurried_forecast(Board(7, 7, 5), lambda share: None)
    assert (plans, plan.seconds > 0, plan.memory > 50 << 20) == ([], True, True)


def test_a_dry_run_makes_a_plan_only_if_that_is_quick(plans):
    assert forecast(Board(8, 8, 5), time_limit=None, memory="8G").memory > 1 << 30
    assert plans == []
    forecast(BOARD)
    assert len(plans) == 1


def test_a_long_count_is_refused_with_a_forecast():
    with pytest.raises(TimeLimitExceeded, match=r"would take roughly [\d.]+ hours"):
        count(Board(9, 9, 5), threads=1, memory="2G", time_limit=600)


@pytest.mark.parametrize("depth", [3, 5])
def test_the_time_of_a_cut_is_near_the_sum_over_all_its_slices(depth):
    sweep = SweepJob(Board(7, 7, 5), Setting(Control(), patience=0.1))
    cut = sweep._weigh(sweep._forecasts[()].cells_to_fix(sweep._problem)[:depth])
    each = [sweep._forecast_of(name).seconds(sweep._means) for name in cut.slices]
    assert cut.seconds == pytest.approx(sum(each), rel=0.15)


def test_the_forecast_for_8x8_is_near_its_recorded_time():
    assert 88 / 1.5 < forecast(Board(8, 8, 5), threads=1, memory="12G").seconds < 88 * 1.5
