"""`gomoku chances`, and its verdict on a student's histogram."""

import json
from collections import Counter

import pytest

from gomoku_fast import Board, chances, simulate
from gomoku_fast._records.histogram import Histogram, read_histogram
from gomoku_fast._statistics.plausibility import judge, upper_tail
from tests.commands import run
from tests.terminal.support import call, terminal

CHANCES = ("gomoku", "chances", "--board", "tic-tac-toe")


def check(tmp_path, text, *flags):
    (tmp_path / "h.csv").write_text(text, "utf-8")
    return call(*CHANCES, "--check", tmp_path / "h.csv", *flags)


def test_json_has_numbers_and_fractions():
    fields = json.loads(call(*CHANCES, "--json").stdout)
    assert fields.pop("exact")["by_length"][5]["black_wins"] == "2/21"
    assert fields.keys() == vars(chances(Board(1, 1, 1))).keys()
    assert fields["draws"] == 8 / 63


@pytest.mark.parametrize(
    ("value", "freedom", "tail"),
    [(3.841, 1, 0.05), (9.210, 2, 0.01), (11.070, 5, 0.05), (82.358, 100, 0.9), (1e6, 7, 0)],
)
def test_the_tail_is_that_of_the_printed_tables(value, freedom, tail):
    assert upper_tail(value, freedom) == pytest.approx(tail, abs=1e-4)


@pytest.mark.parametrize("is_exact", [True, False])
def test_p_values_of_correct_programs_are_uniform(is_exact):
    board, p_values = Board(3, 4, 3), []
    exact = chances(board)
    for seed in range(200):
        rows = simulate(board, 100, seed=seed, threads=1).by_length
        reference = exact if is_exact else simulate(board, 80, seed=-1 - seed, threads=1)
        games = Counter({(row.length, None): row.games for row in rows})
        p_values.append(judge(Histogram(games, ()), reference, board).p_value)
    assert sum(p < 0.01 for p in p_values) <= 6
    assert 75 < sum(p < 0.5 for p in p_values) < 125


@pytest.mark.parametrize(("flags", "plausible"), [((), True), (("--gravity",), False)])
def test_a_simulation_passes_only_under_its_own_rules(tmp_path, flags, plausible):
    played = call("gomoku", "simulate", *CHANCES[2:], *flags, "--games", 9000, "--seed", 1, "--csv")
    verdict = json.loads(check(tmp_path, played.stdout, "--json").stdout)["check"]
    assert (verdict["plausible"], verdict["degrees_of_freedom"]) == (plausible, 5)
    assert ("Not plausible" in check(tmp_path, played.stdout).stdout) != plausible


def test_one_impossible_game_decides(tmp_path):
    said = check(tmp_path, "5,95\n6,88\n7,264\n8,200\n9,353\n10,1").stdout
    assert "cannot occur" in said
    assert "length 10" in said


@pytest.mark.parametrize(
    "data",
    [
        b"5 1200\n6   34",
        b"Opgave 4\n5 zetten: 1200 keer\n6 zetten: 34 keer\nGemiddeld 5 zetten in 1234 spellen",
        b"1,200 games of 5 moves (97.2%)\n34 games of 6 moves (2.8%)\nBlack won 1200 times",
        b"Aantal spellen met lengte 5: 1.200\nAantal spellen met lengte 6: 34",
        b"z = 5: 1200\nz = 6: 34",
        b"Games of up to 9 moves\n5;1200\n6;34",
        b"# by savetxt\n5.000e+00 1.200e+03\n6.000e+00 3.400e+01",
        b"5: 1200\r6: 34\r",
        b"length,games\n5,1200.0\n6,34.0\n",
        b',moves,count,share\n0,5,"1,200",0.97\n1,6,34,0.03\n',
        b"Opgave 4;\r\n;\r\nAantal;Zetten\r\n1.200;5\r\n\r\n34;6\r\nTotaal;1.234\r\n",
        "z\tpartijen\n5\t1\u00a0200\n6\t34\n".encode("utf-16"),
        "\ufeffsep=;\nx;y;\n5;1200,00;\n6;34,00;\n".encode(),
    ],
)
def test_files_of_spreadsheets_read_like_clean_ones(tmp_path, data):
    (tmp_path / "h.csv").write_bytes(data)
    assert read_histogram(tmp_path / "h.csv").games == {(5, None): 1200, (6, None): 34}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no line with a length"),
        ("5,many\n6,3", "line 1: 'many' must be a whole number"),
        ("length,games\n#REF!,10\n6,3", "line 2: '#REF!'"),
        ("n/a,10\n6,3", "line 1: 'n/a'"),
        ("5,3\n6,1.23E+04", "line 2: '1.23E+04'"),
        ("5,10\n6,-3", "line 2: '-3'"),
        ("5,10\nsix,3", "line 2: 'six'"),
        ("5,10\n6,", "line 2: ''"),
        ("5;9,5\n6;90,5", "'9,5'"),
        ("5;12.000\n6;3.000", "may mean 12 or 12000"),
        ("5;9.504\n6;90.496", "may be percentages"),
        ("length,games\n5,1,200", "more cells"),
        ("length,percent\n5,10\n6,90", "the columns must be"),
        ("length,black_wins\n5,10", "the columns must be"),
        ("5,1,2", "the columns must be"),
        ("5,10\n5,3", "an earlier line already gives"),
        ("5,0", "no games"),
        ("5 zetten: 3 keer\n6 zetten: veel", "line 2: this line must give one length"),
        ("5 zetten: 3 zwart, 4 wit", "line 1: this line must give one length"),
        ("5 zetten: 9,5%\n6 zetten: 90,5%", "line 1: this line must give one length"),
        ("5,1\n9,3", "too few games to be tested (4)"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, text, cause):
    done = check(tmp_path, text)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize("screen", [None, 24])
def test_our_own_text_reads_like_our_csv(tmp_path, language, screen):
    command = ("gomoku", "simulate", "--board", "9x9", "--games", 90_000, "--seed", 1)
    if screen:
        with terminal(*command, "--lang", language, LINES=str(screen)) as child:
            (tmp_path / "text").write_text(child.read().replace("\r", "  \r"))
    else:
        (tmp_path / "text").write_text(run(*command, "--lang", language).stdout)
    rows = simulate(Board(9, 9), 90_000, seed=1).by_length
    assert +read_histogram(tmp_path / "text").games == +Counter(
        {(r.length, None): r.games for r in rows}
    )


def test_a_class_on_15x15_is_held_against_a_simulation(tmp_path, monkeypatch):
    monkeypatch.setattr("gomoku_fast._cli.commands.chances._REFERENCE_GAMES", 50_000)
    for name, board in (("a", Board()), ("b", Board(15, 14))):
        rows = simulate(board, 9000, seed=1).by_length
        (tmp_path / name).write_text("".join(f"{r.length} zetten: {r.games} keer\n" for r in rows))
    (tmp_path / "c").write_text("8,1\n100,5")
    (tmp_path / "d").write_text("9,many\n10,3")
    done = call("gomoku", "chances", "--check", *"abcd", "--json", cwd=tmp_path)
    a, b, c, d = json.loads(done.stdout).pop("files")
    assert (a["plausible"], a["reference"], b["plausible"]) == (True, "simulated", False)
    assert (c["impossible_lengths"], d["error"][:14], done.returncode) == ([8], "line 1: 'many'", 2)
    assert "50,000 simulated games" in call("gomoku", "chances", "--check", tmp_path / "a").stdout
    table = call("gomoku", "chances", "--check", *"da", "--csv", cwd=tmp_path).stdout
    assert table.splitlines()[2].startswith("a,True,")
