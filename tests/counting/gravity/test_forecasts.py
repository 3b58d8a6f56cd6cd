"""The forecast under gravity. It reads no clock, so it is the same on any machine."""

import pytest

from gomoku_fast import Board, BudgetExceeded, count, forecast
from gomoku_fast._counting.count import plan_job
from gomoku_fast._counting.job import Setting
from gomoku_fast._runtime.control import Control


@pytest.mark.parametrize("rules", [(5, 5, 4), (4, 6, 3), (2, 9, 4)], ids=str)
def test_the_predicted_memory_is_near_the_real_peak(rules):
    control = Control()
    job = plan_job(Board(*rules, True), "gravity", Setting(control))
    predicted = max(job.forecast().memory, control.memory_peak)
    job.run(())
    assert predicted / 1.5 < control.memory_peak < predicted * 1.5


@pytest.mark.parametrize(
    "rules", [(6, 10, 2), pytest.param((3, 13, 2), marks=pytest.mark.slow)], ids=str
)
def test_a_wide_board_whose_games_end_early_is_not_refused(rules):
    assert forecast(Board(*rules, True), memory="300M", time_limit=60, threads=1).parts == 1


@pytest.mark.parametrize("time_limit", [1000, None])
def test_a_hopeless_count_is_beyond_any_machine(time_limit):
    with pytest.raises(BudgetExceeded, match="beyond any machine"):
        count(Board(30, 30, 5, True), time_limit=time_limit)


@pytest.mark.slow
def test_connect_four_is_merely_long():
    with pytest.raises(BudgetExceeded, match=r"would take about [0-9.]+ hours"):
        count(Board(6, 7, 4, True), method="gravity", threads=2, memory="4G")
