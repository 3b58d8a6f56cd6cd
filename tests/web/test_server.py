"""The command and its server, through requests such as the page makes."""

import json
import re
import socket
import time

import pytest

from gomoku_fast import Board, count, load
from gomoku_fast._records.loading import MAX_FILE_SIZE, read_record
from gomoku_fast._web.server import PAGE
from tests.commands import WINDOWS, press_ctrl_c, run, start
from tests.web.support import CONNECT_FOUR, MARKUP, TIC_TAC_TOE, Server

SLIP = f"{TIC_TAC_TOE}&moves=b2+b1+a1+c3+a3+a2+c1"
SGF = f"(;GM[4]SZ[9]PB[{MARKUP}]PW[Zoë]EV[Cup]RE[B+R];B[ee]C[a\\]b];W[ff])"


@pytest.fixture(scope="module")
def server():
    with Server() as server:
        yield server


def test_it_listens_only_on_this_computer_and_sets_a_policy(server):
    assert server.url == f"http://127.0.0.1:{server.port}/"
    with server.open("/") as response:
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]
        assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]
    assert server.ask("/", Host=f"localhost:{server.port}")[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.ask("/", **headers)[0] == server.ask("/act/stay", {}, **headers)[0] == 403
    assert server.ask("/act/stay", {}, Origin=server.url.rstrip("/"))[0] == 200


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/index.html", "/page/"])
def test_no_other_file_is_served(server, path):
    assert server.ask(path)[0] == 404


@pytest.mark.parametrize(
    ("path", "body", "says"),
    [
        ("/act/play", {"value": "z99"}, "z99 is off the board"),
        ("/act/fly", {}, "action must be one of"),
        ("/act/stay", b"\xff", "utf-8"),
        ("/job/count", {"address": "rows=x"}, "rows must be a whole number"),
        ("/save/sgf", {"address": "rows=60"}, "SGF holds boards of up to 52"),
        ("/read/1?name=a.sgf", b"(;GM[4];B[hh];W[hh])", "a.sgf, line 1: move 2: h8 is already"),
        ("/read/1", b"", "pasted text: the file is empty"),
        ("/read/2", b"h8", "holds only 1 game"),
        pytest.param("/read/1", b" " * (MAX_FILE_SIZE + 1), "larger than 4 MiB", id="too large"),
    ],
)
def test_bad_input_gets_the_words_of_the_console(server, path, body, says):
    status, text = server.ask(path, body)
    assert (status, text[:7]) == (400, "Error: ")
    assert says in text


def test_the_address_or_else_the_browser_chooses_the_language(server):
    dutch = {"Accept-Language": "fr-BE,nl-BE;q=0.9,en;q=0.8"}
    assert "Nieuwe partij" in server.ask("/", **dutch)[1]
    assert "New game" in server.ask("/?lang=en", **dutch)[1]
    assert "Fout: " in server.ask("/act/undo", {}, **dutch)[1]


def test_a_file_comes_back_with_all_that_it_said(server, tmp_path):
    view = json.loads(server.ask("/read/1?name=a.sgf", SGF.encode("utf-16"))[1])
    assert (view["names"][: len(MARKUP)], view["event"]) == (MARKUP, "Cup, a win for Black")
    assert "as after a resignation" in view["notes"][0]
    saved = server.ask("/save/sgf", {"address": view["address"], "value": "C2=Bold"})[1]
    (tmp_path / "b.sgf").write_text(saved, "utf-8")
    record = read_record(tmp_path / "b.sgf", {})
    assert (record.players, record.comments) == ((MARKUP, "Zoë"), {1: ["a]b"], 2: ["Bold"]})
    assert (record.details, record.board.moves) == ({"EV": "Cup", "RE": "B+R"}, ((4, 4), (3, 5)))


def test_the_rules_so_far_fill_the_gaps_of_a_file(server):
    view = json.loads(
        server.ask("/read/1?rules=rows%3D6%26cols%3D7%26k%3D4%26gravity%3D1", b"445")[1]
    )
    assert (view["rules"], view["ply"]) == ("6x7, 4 in a row, gravity", 3)


def test_an_exact_count_for_each_move(server):
    news = server.job("shade-longer", TIC_TAC_TOE)
    assert (news["games"], news["fewest"], news["most"]) == ("255,168", "25,872", "29,592")
    assert [each["percentage"] for each in news["outcomes"]] == ["51.41%", "30.53%", "18.06%"]
    assert news["tips"]["a1"] == "games: 27,732"


def test_a_long_count_has_all_its_digits(server):
    news = server.job("count-longer", "rows=5&cols=5&k=4")
    assert news["digits"] == f"{count(Board(5, 5, 4)).games:,}"
    assert "beyond any machine" in server.job("count-longer", "rows=15")["failure"]


def test_an_estimate_says_so(server):
    news = server.job("count", "rows=15")
    assert re.fullmatch(r"≈\s[0-9.]+\s.\s10⁴²³", news["games"])
    assert news["accuracy"] == "An estimate, not an exact count"


def test_connect_four_has_all_its_columns_with_proofs(server):
    rows = server.job("think", f"{CONNECT_FOUR}&moves=4444352")["candidates"]
    assert [row["outlook"] for row in rows] == ["wins in 17", *["loses in 1"] * 6]


def test_a_review_finds_the_mistake(server):
    news = server.job("review", SLIP)
    assert [row.get("sign") for row in news["judged"]] == [None, "??", *[None] * 5]
    assert news["conclusion"] == news["comments"]["C0"] == "White lost the game with move 2, b1."


def test_the_computer_does_its_part_of_swap2(server):
    opened = server.job("move", "rows=7&cols=7&swap2=3&first=club&second=human")["next"]
    assert json.loads(server.ask("/act/stay", {"address": opened})[1])["isChoosing"]
    assert "cannot solve" in server.job("move", "second=perfect&moves=h8")["failure"]


def test_the_page_names_no_field_that_nothing_fills(server):
    answers = [server.ask("/act/stay", {"address": SLIP})[1], server.job("review", SLIP)]
    answers += [server.job(name, TIC_TAC_TOE) for name in ("shade", "hint")]
    answers.append(server.job("count", "rows=70&cols=70"))
    scripts = "".join(path.read_text("utf-8") for path in PAGE.glob("*.js"))
    known = {*re.findall(r"""(\w+)["']:""", str(answers)), *re.findall(r"(\w+)[:,]", scripts)}
    ways = "text|if|can|current|kind|size|value|svg|each"
    assert set(re.findall(rf'data-(?:{ways})="(\w+)"', server.ask("/")[1])) - known == set()


def test_tabs_share_one_long_count_which_ends_when_its_page_hangs_up(server):
    with server.open("/job/shade", {"address": "moves=a2"}) as counting:
        assert counting.readline()
        assert server.ask("/job/count-longer", {"address": TIC_TAC_TOE})[0] == 204
        assert server.ask("/act/play", {"value": "h8"})[0] == 200
    deadline = time.monotonic() + 20
    while (answer := server.ask("/job/count-longer", {"address": TIC_TAC_TOE}))[0] == 204:
        assert time.monotonic() < deadline
    assert "255,168" in answer[1]


def test_an_analysis_gives_way_to_a_newer_one(server):
    with server.open("/job/think-longer", {"address": "moves=h8"}) as older:
        assert json.loads(older.readline())["candidates"]
        assert len(server.job("hint", TIC_TAC_TOE)["candidates"]) == 9
        assert b"failure" not in older.read()


def test_the_command_opens_a_file_for_review_and_ctrl_c_ends_its_jobs(tmp_path):
    (tmp_path / "a.sgf").write_text(SGF, "utf-8")
    with Server("a.sgf", "--lang", "nl", cwd=tmp_path) as server:
        view = json.loads(server.ask("/act/stay", {})[1])
        assert (view["inReview"], view["ply"]) == (True, load(tmp_path / "a.sgf").move_count)
        assert server.url.endswith("/?lang=nl")
        with server.open("/job/shade", {}) as counting:
            counting.readline()
            press_ctrl_c(server.child)
            assert server.child.wait(60) == 130


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("gomoku", "web", "--no-browser", "--port", port := taken.getsockname()[1])
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search(f"cannot listen on port {port}: .*--port chooses another", done.stderr)


@pytest.mark.skipif(WINDOWS, reason="the stand-in for a browser is echo")
def test_the_browser_is_given_the_address():
    with start("gomoku", "web", "--port", 0, BROWSER="echo opened %s") as child:
        lines = child.stdout.readline(), child.stdout.readline()
        child.kill()
    assert lines[1] == f"opened {lines[0]}"
