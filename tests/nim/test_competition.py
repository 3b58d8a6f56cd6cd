"""The protocol, the bots and the referee."""

import json
import random
import shlex
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from nim import Game, Rules, solve
from nim._competition import referee
from nim._competition.entries import read_entries
from nim._competition.process import Forfeit
from nim._competition.protocol import answers, read_request, write_request
from nim._competition.tournament import run_tournament, usual_starts
from nim._game.notation import RULE_NAMES
from tests.commands import command_line, press_ctrl_c, run, start
from tests.nim.support import ALL_RULES, every_rule_set, played

STUDENT = shlex.join([sys.executable, str(Path(__file__).parents[2] / "examples/student_bot.py")])
DOCTOR = shlex.join(command_line("drnim", "bot"))
READY = "import os, subprocess, sys, time; input(); print('ready'); "
REQUEST = """\
rules no-repeat add-stones
piles 2 0
bans 2 1
may-add 2 1
has-added 0 0
extra-turn 0
moves 1-1 1+1 1+2 2+1 2+2"""


def script(code):
    return shlex.join([sys.executable, "-S", "-c", code])


def game_between(commands, start, seconds=(30, 30)):
    one, other = map(referee.Entrant, read_entries(commands), seconds)
    with one, other:
        return referee.play_game((one, other), start)


def is_gone(pid):
    """A killed process takes a moment to go."""
    for _ in range(500):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_a_request_of_version_1():
    game = played([3, 2], "2-2 1-1", no_repeat=True, add_stones=True)
    assert write_request(game) == REQUEST


@every_rule_set
def test_a_request_carries_the_whole_position(rules):
    rng, game = random.Random(0), Game([2, 3, 9], rules)
    while not game.is_over:
        lines = {key: words for key, *words in map(str.split, write_request(game).splitlines())}
        now, order = game.position, 1 - 2 * game.turn
        pairs = {name: getattr(now, name)[::order] for name in ("bans", "may_add", "has_added")}
        assert read_request(lines).position == replace(now, turn=0, **pairs)
        game.play(rng.choice(game.legal_moves()))


def test_the_bot_skips_lines_that_it_does_not_know():
    lines = ["\ufeffnim 1\r\n", "", "clock 5", *REQUEST.splitlines()]
    ready, move = answers(lines, "random", random.Random(0))
    assert ready == "ready"
    assert move in REQUEST.split()


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("nim 1", "nim 2", "first line"),
        ("bans 2 1\n", "", "no line for bans"),
        ("bans 2 1", "bans 2", "needs 2 values"),
        ("bans 2 1", "bans 2 x", "only numbers"),
        ("piles 2 0", "piles 0 0", "at least one stone"),
        ("piles 2 0", "piles", "not a pile"),
        ("add-stones", "misere", "not a rule"),
        ("moves 1-1", "moves 1-2", "not the legal moves"),
    ],
)
def test_the_bot_refuses_a_bad_request(old, new, reason):
    lines = f"nim 1\n{REQUEST}".replace(old, new).splitlines()
    with pytest.raises(ValueError, match=reason):
        list(answers(lines, "perfect", random.Random(0)))


def test_the_usual_starts_include_won_ones():
    starts = usual_starts(ALL_RULES, 3, random.Random(0))
    assert [solve(game).winner for game in starts] == [1, 1, 0, 0, 0]


def test_a_round_robin_ranks_the_bots():
    weak = f"{DOCTOR} --level random --seed 1"
    flags = ["--rules", "base", "--rules", ",".join(RULE_NAMES), "--starts", 2, "--seed", 0]
    done = run("drnim", "tournament", weak, STUDENT, DOCTOR, *flags, "--json")
    result = json.loads(done.stdout)
    assert [row["bot"] for row in result["standings"]] == [DOCTOR, STUDENT, weak]
    assert {(row["games"], row["forfeits"]) for row in result["standings"]} == {(32, 0)}
    for record in result["games"]:
        rules = Rules(**{name.replace("-", "_"): True for name in record["rules"]})
        game, seats = Game(record["piles"], rules), [record["first"], record["second"]]
        assert seats[solve(game).winner] != DOCTOR or record["winner"] == DOCTOR
        game.play_text(" ".join(record["moves"]))
        assert seats[game.winner] == record["winner"]


def test_the_table_shows_ties_and_reasons():
    broken = script("raise SystemExit('\\x1b[2Joops')")
    done = run("drnim", "tournament", STUDENT, STUDENT, broken, "--rules", "base", "--piles", 5)
    lines = done.stdout.splitlines()
    assert [line.split()[:5] for line in lines[1:4]] == [[*"12110"], [*"12110"], [*"30000"]]
    assert lines[2].endswith(" (2)")
    assert lines[-1] == "  exited with status 1: \\x1b[2Joops"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("print('hello'); input(); input()", "answered 'hello' to the first line"),
        (READY + "input(); print('1-4'); time.sleep(60)", "'1-4', which is not a legal move"),
        (READY + "input(); os.write(1, b'\\xff\\n'); time.sleep(60)", "not a legal move"),
        (READY + "input(); 1 / 0", "exited with status 1: ZeroDivisionError"),
        (READY + "os.close(1); time.sleep(60)", "closed its output"),
        (READY + "input()\nwhile True: print('x' * 999, end='')", "flooded its output with a line"),
        (READY + "input()\nwhile True: os.write(1, b'1-1\\n' * 99)", "without being asked"),
    ],
)
def test_a_faulty_bot_loses_with_the_reason(code, reason):
    children = psutil.Process().children()
    record = game_between([script(code), STUDENT], Game([90]))
    assert record.winner == STUDENT
    assert reason in record.forfeit
    assert set(psutil.Process().children()) <= set(children)


@pytest.mark.parametrize(
    "code",
    ["import time; time.sleep(60)", READY + "\nwhile True: os.write(2, b'x' * 9999)"],
)
def test_a_silent_bot_loses_even_if_the_request_fills_its_pipe(code, monkeypatch):
    monkeypatch.setattr(referee, "START_SECONDS", 0.3)
    (silent,) = read_entries([script(code)])
    with referee.Entrant(silent, 0.2) as bot, pytest.raises(Forfeit, match="no answer within"):
        bot.prepare() or bot.move(Game([9] * 10_000))


def test_a_forfeit_is_no_win_for_a_bot_that_would_fail_too():
    late_failure = script(
        "input(); print('ready')\n"
        "while True:\n"
        "    line = input()\n"
        "    if line == 'piles 2': 1 / 0\n"
        "    if line.startswith('moves'): print('1-1')"
    )
    result = run_tournament([late_failure, late_failure], [Game([4])], 30, None)
    assert [(game.winner, game.moves) for game in result.games] == [(None, ["1-1", "1-1"])] * 2
    assert [(row.wins, row.losses, row.forfeits) for row in result.standings] == [(0, 2, 2)] * 2


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (script("print('hello')"), "not 'ready'"),
        (shlex.join([sys.executable, "-S", "missing.py"]), "missing.py"),
        (script(READY + "input(); 1 / 0"), "ZeroDivisionError"),
    ],
    ids=range(3),
)
def test_bots_that_cannot_play_are_found_before_the_first_game(command, reason):
    with pytest.raises(ValueError, match=f"two bots that pass the check\n.*{reason}"):
        run_tournament([command, command], [Game([5])], 30, None)


def parent_of_sleepers(pid_file):
    """A bot that starts two processes, one in a session of its own, and then never answers."""
    return script(
        "import os, subprocess, time\n"
        "kids = [subprocess.Popen(['sleep', '60'], start_new_session=own) for own in (0, 1)]\n"
        f"print(os.getpid(), *(kid.pid for kid in kids), file=open({str(pid_file)!r}, 'a'))\n"
        "time.sleep(60)"
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_referee_leaves_no_process(name, tmp_path):
    pid_file, number = tmp_path / "pids", getattr(signal, name)
    pid_file.touch()
    bots = [parent_of_sleepers(pid_file), STUDENT]
    with start("drnim", "tournament", *bots, "--move-time", 60, "--piles", 5) as tournament:
        while not pid_file.read_text().endswith("\n") and tournament.poll() is None:
            time.sleep(0.02)
        tournament.send_signal(number)
        assert tournament.wait(60) == 128 + number
    assert [is_gone(int(pid)) for pid in pid_file.read_text().split()] == [True] * 3


def test_ctrl_c_ends_the_wait_for_a_bot_that_ignores_it(tmp_path: Path) -> None:
    pid_file = tmp_path / "pid"
    pid_file.touch()
    deaf = script(
        f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); {READY}input(); "
        f"print(os.getpid(), file=open({str(pid_file)!r}, 'a'), flush=True); sys.stdin.read()"
    )
    with start("drnim", "tournament", deaf, STUDENT, "--move-time", 3600, "--piles", 5) as child:
        try:
            while not pid_file.read_text().endswith("\n") and child.poll() is None:
                time.sleep(0.02)
            press_ctrl_c(child)
            assert child.wait(60) == 130
        finally:
            child.kill()
    assert is_gone(int(pid_file.read_text()))


@pytest.mark.parametrize("step", ["__init__", "kill"])
def test_ctrl_c_as_a_bot_starts_or_ends_leaves_no_process(step, monkeypatch):
    usual_step, bots = getattr(subprocess.Popen, step), []

    def interrupted_step(bot, *arguments, **options):
        usual_step(bot, *arguments, **options)
        bots.append(bot)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(subprocess.Popen, step, interrupted_step)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_tournament(
                [script("print('no'); input(); input()"), STUDENT], [Game([1])], 30, None
            )
    finally:
        signal.signal(signal.SIGINT, previous)
    assert [bot.returncode is not None for bot in bots] == [True]


def test_no_shell_runs_the_commands(tmp_path):
    done = run("drnim", "tournament", f"{STUDENT} > made", STUDENT, "--piles", 1, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (0, [])
    assert "Forfeits" not in done.stdout


@pytest.mark.parametrize(
    ("command", "reason"),
    [("no-such-program-here", "not a program"), ("'open", "cannot read"), (" ", "empty")],
)
def test_a_mistyped_command_is_refused_before_any_game(command, reason):
    with pytest.raises(ValueError, match=reason):
        run_tournament([STUDENT, command], [Game([1])], 1, None)
