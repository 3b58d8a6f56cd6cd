"""Limits on time and memory, forecasts, progress and bad arguments."""

import json
import re

import pytest

from gomoku_fast import Board, BudgetExceeded, count, forecast, perft
from gomoku_fast._counting import job as job_module
from gomoku_fast._counting.count import plan_job
from gomoku_fast._counting.job import Setting
from gomoku_fast._runtime.control import Control
from tests.commands import WINDOWS, launching, run
from tests.terminal.support import call

PEAK_KILOBYTES = (  # as source for a child; under Wine, /proc/self is another process
    "psutil.Process().memory_info().peak_wset // 1024"
    if WINDOWS
    else "int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
)
PEAK_OF_A_COUNT = f"""
import json, psutil, sys
from gomoku_fast import Board, count
games = count(Board(*json.loads(sys.argv[1])), memory=sys.argv[2], threads=2).games
print(json.dumps([games, {PEAK_KILOBYTES} // 1024]))
"""


@pytest.mark.parametrize(
    ("rules", "method"),
    [
        ((15, 15, 5), "auto"),
        ((15, 15, 5), "recursive"),
        ((5, 5, 4), "recursive"),
        ((64, 64, 5), "auto"),
        ((1000, 1000, 5), "auto"),
        ((1000, 1000, 5), "recursive"),
        ((15, 15, 5, True), "auto"),
        ((6, 7, 4, True), "recursive"),
    ],
)
def test_a_hopeless_count_is_refused_without_being_tried(rules, method):
    with pytest.raises(BudgetExceeded, match=r"would take|any machine|at most 4096"):
        count(Board(*rules), method=method)


def test_the_recursion_states_its_depth():
    with pytest.raises(BudgetExceeded, match="at most 2000 moves"):
        count(Board(60, 60, 61), method="recursive", time_limit=None)


@pytest.mark.parametrize("rules", [(7, 7, 5), (6, 5, 4, True), (6, 6, 4, True)])
def test_the_time_limit_ends_a_count_and_keeps_the_board(rules):
    board = Board(*rules)
    with pytest.raises(BudgetExceeded, match="time limit"):
        count(board, time_limit=0.05)
    assert board.moves == ()


@pytest.mark.parametrize(
    ("hopeless", "advice"),
    [
        ("count -m 10 -n 10 --memory 100M", "--memory"),
        ("count -m 9 -n 9 --memory 16G --threads 1 --time-limit 60", "--time-limit"),
        ("count -m 12 -n 12", None),
        ("count -m 12 -n 12 --gravity", None),
        ("count --method recursive", None),
        ("count -m 6 -n 6 --rule standard", None),
        ("positions --board connect-four --up-to-symmetry", None),
        ("positions --board connect-four --time-limit 1", "--time-limit"),
    ],
)
def test_a_larger_limit_is_advised_only_where_it_can_help(hopeless, advice):
    done = call("gomoku", *hopeless.split())
    advised = re.findall(r"A larger (\S+) may help", done.stderr)
    assert (done.returncode, advised) == (3, [advice] if advice else [])


@pytest.mark.parametrize("memory", ["1M", "100M"])
def test_a_plan_that_cannot_fit_is_refused(memory):
    with pytest.raises(BudgetExceeded, match="memory"):
        count(Board(10, 10, 5), memory=memory, time_limit=None)


@pytest.mark.parametrize(
    ("rules", "method", "budget"),
    [((5, 6, 4), "sweep", 700_000), ((4, 5, 4, True), "gravity", 800_000)],
)
def test_a_tight_budget_splits_the_count(rules, method, budget):
    def tally_and_peak(memory):
        job = plan_job(Board(*rules), method, Setting(Control(None, memory), threads=2))
        return job.combine(
            {part: job.run(part) for part in job.parts}
        ), job.setting.control.memory_peak

    (whole, unlimited), (split, peak) = tally_and_peak(None), tally_and_peak(budget)
    assert split == whole
    assert peak <= budget < unlimited


@pytest.mark.process_memory
@pytest.mark.parametrize(
    ("rules", "budget", "expected"),
    [
        ("[6, 6, 4]", 40, 10200797656265917387983013630469200656000),
        ("[5, 5, 4, true]", 44, 122331779437450),
        ("[5, 6, 4, true]", 40, 6961765466482521226),
        pytest.param("[6, 5, 4, true]", 64, 107882263988132120, marks=pytest.mark.slow),
    ],
)
def test_the_budget_holds_for_the_whole_process(rules, budget, expected):
    budget += 32 * WINDOWS  # there Python itself takes that much more
    games, megabytes = json.loads(run("python", "-c", PEAK_OF_A_COUNT, rules, f"{budget}M").stdout)
    assert games == expected
    assert megabytes < budget


@pytest.mark.parametrize(
    "rules", [(3, 3, 3), (5, 6, 4), (4, 5, 4, True), (4, 6, 4, True), (9, 9, 10), (1, 5, 3)]
)
def test_a_forecast_names_the_method_of_the_count(rules):
    plan = forecast(Board(*rules), memory="1G")
    assert plan.method == count(Board(*rules)).method
    assert plan.seconds > 0
    assert 0 < plan.memory <= 1 << 30


def test_progress_rises_to_one():
    shares = []
    count(Board(6, 6, 5), progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_an_error_in_the_progress_callback_ends_the_count():
    with pytest.raises(ZeroDivisionError):
        count(Board(7, 7, 5), progress=lambda share: 1 / share)


@pytest.mark.parametrize(
    "argument",
    [
        *({"method": method} for method in ("fast", None, "gravity")),
        *({"threads": threads} for threads in (0, 1.5, 10**9)),
        *({"memory": memory} for memory in ("lots", "-1G", "0M", 0, 1.5)),
        *({"time_limit": seconds} for seconds in (0, -1, "1", float("nan"))),
        *({"route": 16}, {"progress": 3}, {"executor": "dask"}, {"checkpoint": ""}),
    ],
    ids=str,
)
def test_a_bad_argument_is_named(argument):
    with pytest.raises(ValueError, match=next(iter(argument))):
        count(Board(3, 3, 3), **argument)


def test_the_sweep_refuses_gravity():
    with pytest.raises(ValueError, match="sweep needs a board without gravity"):
        Board(4, 4, 4, gravity=True).count_games("sweep")


@pytest.mark.process_memory
@pytest.mark.parametrize(
    ("command", "budget", "says"),
    [
        ("count -m 1000 -n 1000 -k 1", 100, "its boards"),
        ("count -m 1000 -n 1000 -k 1", 200, "its boards"),
        ("count -m 1000 -n 1000 -k 1", 400, "1,000,000"),
        ("count -m 1000 -n 1000 -k 1 --by-move --time-limit inf", 400, "more memory"),
        ("count -m 1000 -n 1000 -k 1 --by-move --time-limit 1", 800, "would take more than"),
        ("count -m 1 -n 1000 -k 3 --gravity --dry-run --time-limit inf", 50, "method: sweep"),
        ("count -m 1 -n 1000 -k 3 --gravity --method gravity", 50, "beyond any machine"),
        ("count -m 2 -n 1000 -k 3 --gravity", 50, "beyond any machine"),
        ("perft --board tic-tac-toe --depth 1000000", 40, "10-1000000"),
        ("perft --board tic-tac-toe --depth 1000000 --json", 40, '"0"\n  ]\n}'),
    ],
)
def test_a_large_board_or_answer_stays_within_the_budget(command, budget, says):
    budget += 32 * WINDOWS  # there Python itself takes that much more
    script = f"""import atexit, psutil, sys
atexit.register(lambda: print("peak:", {PEAK_KILOBYTES}))
sys.argv[1:] = {[*command.split(), "--memory", f"{budget}M"]}
{launching("gomoku")}"""
    done = run("python", "-c", script)
    assert says in done.stdout + done.stderr
    assert int(re.search(r"peak: (\d+)", done.stdout)[1]) < 1024 * budget


def test_the_zeros_of_a_deep_perft_are_charged_to_the_budget(monkeypatch):
    monkeypatch.setattr(job_module, "new_control", lambda *_, **__: Control(None, 1 << 20))
    assert perft(Board(3, 3, 3), 1000).by_depth[9:] == (127872, *[0] * 991)
    with pytest.raises(BudgetExceeded, match="memory"):
        perft(Board(3, 3, 3), 10**6)


@pytest.mark.parametrize(
    ("rules", "method"),
    [((5, 6, 4), "sweep"), ((4, 5, 4, True), "gravity"), ((4, 5, 4, True), "towers")],
)
def test_asking_a_job_its_cost_changes_nothing(rules, method):
    job = plan_job(Board(*rules), method, Setting(Control()))
    before = dict(vars(job)), job.forecast(rough=True), job.setting.control.memory_used
    job.forecast()
    assert (vars(job), job.forecast(rough=True), job.setting.control.memory_used) == before
