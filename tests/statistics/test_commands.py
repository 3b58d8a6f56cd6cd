"""`gomoku simulate`, `estimate` and `plot`, run as a user runs them."""

import csv
import json
import math

import pytest

from gomoku_fast import Board, Estimate, simulate
from gomoku_fast._cli.commands.estimate import estimate_text
from gomoku_fast._statistics.graph import win_lengths
from tests.commands import interrupt, run
from tests.terminal.support import call, terminal

TIC_TAC_TOE = ("-m", 3, "-n", 3, "-k", 3)
SMALL_PLOT = ("plot", "--sizes", "2-4", "-k", 3, "--games", 2000, "--seed", 1)


def test_simulate_says_the_same_as_text_json_and_csv():
    command = ("gomoku", "simulate", *TIC_TAC_TOE, "--games", 900, "--seed", 0)
    expected = simulate(Board(3, 3, 3), 900, seed=0)
    rows = [vars(row) for row in expected.by_length]
    assert json.loads(call(*command, "--json").stdout) == {**vars(expected), "by_length": rows}
    table = csv.DictReader(call(*command, "--csv").stdout.splitlines())
    assert [{name: int(value) for name, value in row.items()} for row in table] == rows
    text = call(*command).stdout
    assert f"Black wins:  {expected.black_wins}" in text
    histogram = [line.split()[:2] for line in text.splitlines()[2:12]]
    assert "Black wins" in text.splitlines()[-3]  # where a short screen keeps them
    assert histogram == [[str(row.length), str(row.games)] for row in expected.by_length]


def test_estimate_is_labelled_and_near_the_exact_count():
    command = ("gomoku", "estimate", *TIC_TAC_TOE, "--runs", 30, "--seed", 1)
    result = json.loads(call(*command, "--json").stdout)
    assert result["log10_low"] < result["log10_games"] < result["log10_high"]
    assert 10 ** result["log10_games"] == pytest.approx(255168, rel=0.005)
    assert "not an exact count" in call(*command).stdout


@pytest.mark.parametrize(
    ("logs", "converged", "expected"),
    [
        ((423.59, 423.58, 423.6), True, "3.80e423 to 3.99e423 (-2.3% to +2.3%)"),
        ((423.59, 423.58, 423.6), True, "about 3.9e423 games"),
        ((423.593, 423.5929, 423.5931), True, "about 3.917e423 games"),
        ((423.593, 423.5929, 423.5931), True, "3.9165e423 to 3.9184e423 (-0.023% to +0.023%)"),
        ((6.99999, 6.9, 7.0), True, "about 1e7 games"),
        ((5.4068, 5.406, 5.4076), True, "about 255,200 games"),
        ((math.log10(20),) * 3, True, "20 to 20 ("),
        ((5000, 4999, 9000), False, "far too low"),
    ],
)
def test_only_supported_digits_are_printed_and_the_interval_is_rounded_outwards(
    logs, converged, expected
):
    assert expected in estimate_text(Estimate(*logs, 10, converged))


@pytest.mark.parametrize(
    ("name", "signature"), [("a.png", b"\x89PNG"), ("b.SVG", b"<?xml"), ("c.pdf", b"%PDF")]
)
def test_plot_writes_the_format_that_the_name_asks_for(tmp_path, name, signature):
    done = call("gomoku", *SMALL_PLOT, "--output", name, cwd=tmp_path)
    assert "No game was won on size 2." in done.stdout
    picture = (tmp_path / name).read_bytes()
    assert picture.startswith(signature)
    assert signature != b"<?xml" or b"exact mean" in picture


def test_the_graph_leaves_out_draws_and_knows_the_exact_mean():
    (point,) = win_lengths([(2, 2), (3, 3), (1, 3)], [3], 100_000, exact_seconds=60, seed=1)
    wins = {5: 1440 * 24, 6: 5328 * 6, 7: 47952 * 2, 8: 72576, 9: 81792}  # out of 9! orders
    exact = sum(length * orders for length, orders in wins.items()) / sum(wins.values())
    assert point.exact_mean == pytest.approx(exact)
    assert point.mean == pytest.approx(exact, abs=0.02)
    assert (point.rows, point.shorter, point.longer) == (3, 5, 9)


def test_plot_takes_rectangles_and_prints_csv(tmp_path):
    flags = ("--sizes", "3x4,2,3", "-k", 3, "--gravity", "--games", 20_000, "--seed", 1)
    done = call("gomoku", "plot", *flags, "--csv", "-o", "a.svg", cwd=tmp_path)
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [(row["rows"], row["cols"]) for row in rows] == [("3", "3"), ("3", "4")]
    assert float(rows[1]["mean"]) == pytest.approx(float(rows[1]["exact_mean"]), abs=0.05)
    picture = (tmp_path / "a.svg").read_text()
    assert "3x4" in picture
    assert picture.count("fill: #1f77b4; fill-opacity: 0.15") == 2  # the band, and its key


@pytest.mark.parametrize("black", ["random", "tactical"])
def test_simulate_draws_the_exact_curve_only_for_random_play(tmp_path, black):
    flags = ("--black", black, "--games", 50, "--json", "-o", "a.svg")
    done = call("gomoku", "simulate", *TIC_TAC_TOE, *flags, cwd=tmp_path)
    assert json.loads(done.stdout)["games"] == 50
    assert ("exact chances" in (tmp_path / "a.svg").read_text()) == (black == "random")
    assert ("two random players" in done.stderr) == (black != "random")


def test_plot_refuses_a_read_only_folder_before_it_plays(tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda *_: False)
    done = call("gomoku", "plot", "--games", 10**12, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert "cannot be written" in done.stderr


def test_plot_without_matplotlib_says_how_to_get_it():
    program = (
        "import sys; sys.modules['matplotlib'] = None\n"
        "from gomoku_fast._cli.main import main; main()"
    )
    done = run("python", "-c", program, "plot")
    assert done.returncode == 1
    assert 'pip install ".[plot]"' in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("simulate --games 0", "games"),
        ("simulate --black human", "human"),
        ("simulate --json --csv", "not both"),
        ("estimate --runs 5 --seconds 1", "not both"),
        ("estimate --seconds nan", "seconds"),
        ("plot --sizes 9-5", "lowest first"),
        ("plot --sizes 0x4", "sides of 0x4"),
        ("plot --sizes five", "not a number"),
        ("plot --sizes 3,4", "no game was won"),
        ("plot --output graph.jpg", ".png"),
        ("plot --output missing/graph.png", "no folder"),
    ],
)
def test_bad_input_is_explained(tmp_path, arguments, cause):
    done = call("gomoku", *arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    "arguments",
    [
        "simulate --games 1000000000000",
        "simulate -m 300 -n 300 --games 1000000000000",
        "simulate --black search --white search --move-time 1000 --threads 2 --moves h8,h9",
        "estimate --seconds 1000",
        "estimate -m 300 -n 300 --runs 1000",
    ],
)
def test_ctrl_c_ends_the_command(arguments):
    late = "import gomoku_fast._statistics.estimation, gomoku_fast._statistics.graph"
    status, errors = interrupt("gomoku", *arguments.split(), preload=late)
    assert (status, errors.strip()) == (130, "Interrupted.")


def test_ctrl_c_ends_a_plot():
    flags = ("--sizes", 15, "--games", 10**12, "--exact-seconds", 0)
    status, errors = interrupt("gomoku", "plot", *flags, preload="import matplotlib.figure")
    assert (status, errors.strip()) == (130, "Interrupted.")


def test_a_short_terminal_shows_the_bars_of_15x15_and_has_every_length_above_them():
    with terminal("gomoku", "simulate", "--seed", 1, LINES="24") as child:
        lines = child.read().splitlines()
    assert "The same games, in groups of lengths:" in lines[-21:]
    assert any(line.endswith("#" * 40) for line in lines[-21:])
    rows = [line.split()[:2] for line in lines[2 : lines.index("")]]
    expected = [row.games for row in simulate(Board(), 1000, seed=1).by_length]
    ends = [[int(end) for end in lengths.split("-")] for lengths, _ in rows]
    unfolded = [
        int(n) for (_, n), end in zip(rows, ends, strict=True) for _ in range(end[0], end[-1] + 1)
    ]
    assert (unfolded, rows[-1][1], ends[-1][0] < 225) == (expected, "0", True)
    groups = [line.split()[1] for line in lines[lines.index("") + 3 : -5]]
    assert sum(map(int, groups)) == 1000


def test_simulate_takes_and_prints_the_dutch_names_of_players():
    flags = ("--black", "willekeurig", "--games", 1)
    assert "willekeurig tegen willekeurig" in run("gomoku", "--lang=nl", "simulate", *flags).stdout
