"""The protocol, line by line."""

import io
import re

import pytest

from gomoku_fast import __version__
from gomoku_fast._pbrain.lines import LONGEST_LINE, split_lines
from gomoku_fast._pbrain.session import Session
from gomoku_fast._pbrain.settings import Settings

OWN_FOUR = "BOARD;0,0,1;1,0,1;2,0,1;3,0,1;9,9,2;9,7,2;7,9,2;5,5,2;DONE"


@pytest.fixture
def messages():
    return []


@pytest.fixture
def say(messages):
    """Sends lines, separated by semicolons, to one quick session and gives the replies."""
    session = Session(say=messages.append)
    session.answer("INFO timeout_turn 0")
    return lambda text: [reply for line in text.split(";") for reply in session.answer(line)]


def kinds(replies):
    return ["move" if re.fullmatch(r"\d+,\d+", reply) else reply.split()[0] for reply in replies]


def test_about_needs_no_start(say):
    assert say("ABOUT") == [f'name="gomoku-fast", version="{__version__}"']


def test_a_game_and_a_restart(say):
    assert say("START 15;BEGIN") == ["OK", "7,7"]
    assert kinds(say("TURN 0,0;RESTART;TURN 0,0;START 20;TURN 19,19")) == ["move", "OK"] * 2 + [
        "move"
    ]


def test_x_is_the_column_on_a_rectangle(say):
    assert say("RECTSTART 20,6;BOARD;19,1,2;19,2,2;19,3,2;19,4,2;19,0,1;DONE") == ["OK", "19,5"]
    assert kinds(say("TURN 5,6")) == ["ERROR"]


def test_board_replaces_the_position_whatever_the_order_and_the_numbers(say):
    assert say(f"START 15;BEGIN;{OWN_FOUR}")[-1] == "4,0"
    assert say("BOARD;0,3,2;0,1,2;0,0,2;0,4,2;DONE") == ["0,2"]
    assert say("BOARD;DONE") == ["7,7"]


def test_takeback_frees_the_point(say):
    assert say(f"START 15;{OWN_FOUR};TAKEBACK 4,0;TAKEBACK 5,5") == ["OK", "4,0", "OK", "OK"]
    assert say("TURN 5,5") == ["4,0"]


def test_case_and_spaces_do_not_matter(say):
    assert kinds(say("start\t15;info RULE 0;Turn  3 , 4;board;1, 1, 2;done")) == [
        *("OK", "move", "move")
    ]


@pytest.mark.parametrize("text", ["BEGIN", "TURN 1,1", "RESTART", "TAKEBACK 1,1", OWN_FOUR, "DONE"])
def test_a_command_before_start_is_an_error(say, text):
    assert kinds(say(f"{text};START 15;BEGIN")) == ["ERROR", "OK", "move"]


@pytest.mark.parametrize(
    "text",
    [
        *("START", "START 0", "START 4", "START 65", "START -15", "START 15,15", "START 1_5"),
        *("RECTSTART 15", "RECTSTART 15,0", "RESTART now", "BEGIN", "DONE", "TAKEBACK 1,1"),
        *("TURN", "TURN 7,7", "TURN 15,0", "TURN 0,-1", "TURN 1,2,3", "TURN a,b", "TURN ٣,٣"),
        *("TURN 1," + "9" * 5000, "BOARD;1,1,1;1,1,2;DONE", "BOARD;1,1,3;DONE", "BOARD;1,1;DONE"),
        *("BOARD;nonsense;2,2,1;DONE", "BOARD 1,1,1;DONE", "BOARD;20,1,1;DONE"),
        "BOARD;0,0,2;0,1,2;0,2,2;0,3,2;0,4,2;DONE",
    ],
)
def test_a_bad_command_gets_one_error_and_changes_nothing(say, text):
    say("START 15;BEGIN")
    assert kinds(say(text)) == ["ERROR"]
    assert say("TAKEBACK 7,7;BEGIN") == ["OK", "7,7"]


def test_a_full_board_is_an_error(say):
    assert say("RECTSTART 5,1;BOARD;0,0,1;1,0,2;2,0,1;3,0,2;4,0,1;DONE")[1:] == [
        "ERROR the game is over"
    ]


def test_a_board_without_done_does_not_swallow_later_commands(say):
    assert kinds(say("START 15;BOARD;1,1,1;START 15;BEGIN")) == ["OK", "ERROR", "OK", "move"]


@pytest.mark.parametrize("text", ["PLAY 1,1", "STARTLE", "7,7", "\x1b[2J", "\u017ftart 15"])
def test_anything_else_is_unknown(say, text):
    (reply,) = say(text)
    assert reply.startswith("UNKNOWN ")
    assert reply.isprintable()


@pytest.mark.parametrize("rule", [2, 3, 5, 16])
def test_another_rule_is_never_played(say, rule):
    assert say(f"INFO rule {rule};START 15") == ["OK"]
    for request in ("BEGIN", "TURN 1,1", OWN_FOUR):
        (reply,) = say(request)
        assert reply.startswith("ERROR")
        assert f"rule {rule} is not supported" in reply
    assert say("INFO rule 0;BEGIN") == ["7,7"]


def test_a_rule_that_cannot_be_read_is_never_played(say):
    assert kinds(say("START 15;INFO rule renju;BEGIN;BEGIN")) == ["OK", "ERROR", "ERROR"]
    assert say("INFO rule 0;BEGIN") == ["7,7"]


def test_info_is_silent_and_its_fault_waits_for_a_move_request(say):
    assert say("INFO;INFO folder C:\\a b;INFO time_left -5;INFO timeout_turn soon") == []
    assert kinds(say("START 15;BEGIN;BEGIN")) == ["OK", "ERROR", "move"]


def test_a_memory_limit_that_cannot_be_kept_is_an_error(say):
    assert "memory budget" in say("START 15;INFO max_memory 1000;BEGIN")[1]
    assert say("INFO max_memory 0;BEGIN") == ["7,7"]


@pytest.mark.parametrize(
    ("lines", "least", "most"),
    [
        ("", 0.9, 1),
        ("timeout_turn 0", 0, 0.002),
        ("timeout_turn 100", 0.05, 0.09),
        ("timeout_turn 5000;timeout_match 0;time_left 0", 4, 5),
        ("timeout_turn 5000;timeout_match 0;time_left 2147483647", 4, 5),
        ("timeout_turn 30000;timeout_match 180000", 5, 20),
        ("timeout_turn 30000;timeout_match 180000;time_left 1500", 0.02, 0.2),
        ("timeout_turn 30000;timeout_match 180000;time_left -20", 0, 0.002),
    ],
)
def test_a_move_gets_less_than_both_clocks_allow(lines, least, most):
    settings = Settings()
    for line in lines.split(";"):
        settings.note(line)
    assert least < settings.move_time() < most


def test_the_match_clock_lasts_without_time_left():
    settings, spent = Settings(), 0
    settings.note("timeout_match 5000")
    for _ in range(200):
        spent += settings.move_time()
        settings.spend(settings.move_time())
    assert 2.5 < spent < 5
    settings.end_game()
    assert settings.move_time() > 0.2


def test_lines_are_found_however_they_arrive():
    chunks = [b"\xef\xbb\xbfSTA", b"RT 15\r", b"\n\n \r\nTURN \xff\nEND"]
    assert list(split_lines(lambda _: chunks.pop(0) if chunks else b"")) == [
        "START 15",
        "TURN \ufffd",
        "END",
    ]


def test_a_line_that_ends_in_cr_needs_no_further_byte():
    chunks = [b"START 15\r"]
    assert next(split_lines(lambda _: chunks.pop())) == "START 15"


def test_an_endless_line_is_cut_and_stays_wrong(say):
    first, second = split_lines(io.BytesIO(b"START 15" + b" " * 10**6 + b"x\nABOUT\n").read)
    assert len(first) < 2 * LONGEST_LINE
    assert kinds(say(first)) == ["ERROR"]
    assert second == "ABOUT"


def listing(own, opponent, word="BOARD"):
    stones = [
        f"{point},{field}" for field, side in ((1, own), (2, opponent)) for point in side.split()
    ]
    return ";".join([word, *stones, "DONE"])


FAR_AWAY = "0,14 2,14 4,14 6,14 8,14 10,14 12,14 14,14 0,12"
DOUBLE_THREE = "6,7 8,7 7,6 7,8"


@pytest.mark.parametrize(
    ("rule", "is_a_win"), [(0, True), (1, False), (8, True), (9, False), (4, False)]
)
def test_six_in_a_row_wins_only_under_some_rules(say, rule, is_a_win):
    position = listing("0,0 1,0 2,0 4,0 5,0", "9,9 9,10 9,11 9,12 0,14")
    position = position.replace(";DONE", ";9,8,1;2,14,2;DONE")
    assert say(f"START 15;INFO rule {rule};{position}")[1] == ("3,0" if is_a_win else "9,13")


def test_under_renju_the_engine_is_white_if_it_has_fewer_stones(say):
    assert say(f"START 15;INFO rule 4;{listing('0,0 1,0 2,0 4,0 5,0', FAR_AWAY)}")[1] == "3,0"


@pytest.mark.parametrize("rule", [0, 1, 4])
def test_a_whole_swap2_opening(say, rule):
    three = say(f"START 15;INFO rule {rule};SWAP2BOARD;DONE")[1].split()
    assert len(set(three)) == 3
    for stones in (three, ["7,7", "0,0", "8,8", "14,0", "8,7"]):
        (reply,) = say(";".join(["SWAP2BOARD", *stones, "DONE"]))
        assert reply == "SWAP" or (kinds(reply.split())[0], set(reply.split()) & {*stones}) == (
            "move",
            set(),
        )
    assert reply == "SWAP"  # three black stones together
    assert kinds(say("SWAP2BOARD;0,0;7,7;14,14;8,8;0,14;DONE;TURN 14,0")) == ["move", "move"]
    assert kinds(say("SWAP2BOARD;7,7;DONE")) == ["ERROR"]


def test_yixin_board(say):
    assert say("yxshowinfo;START 15 15;INFO rule 2;yxhashclear;yxstop") == ["OK"]
    position = listing(DOUBLE_THREE, "0,0 0,2 0,4 0,6", "yxboard")
    assert say(f"{position};yxshowforbid") == ["FORBID 0707."]
    assert kinds(say("TURN 14,14")) == ["move"]
    assert say("INFO rule 1;yxshowforbid") == ["FORBID ."]
    assert [line.split()[2] for line in say("yxswap2step1")] == ["MOVE1", "MOVE2", "MOVE3"]
    position = listing("0,0 14,0", "7,7 8,8 8,7", "yxboard")
    assert say(f"{position};yxswap2step3") == ["MESSAGE SWAP2 SWAP2 YES"]
    assert kinds(say("start 20 6;TURN 5,19;TURN 19,5")) == ["OK", "move", "ERROR"]


def test_a_time_left_that_comes_before_start_is_kept():
    session = Session()
    for line in ("INFO timeout_turn 0", "START 15", "BEGIN", "INFO timeout_turn 3000"):
        session.answer(line)
    session.answer("INFO time_left 500")
    session.answer("START 15")
    assert session._settings.move_time() < 0.5


def test_under_rule_8_five_that_are_closed_at_both_ends_do_not_win(say):
    position = listing("1,0 2,0 3,0 4,0 9,8 14,14", "0,0 6,0 9,9 9,10 9,11 9,12")
    assert say(f"START 15;INFO rule 8;{position}")[1] != "5,0"
    assert say(f"INFO rule 0;{position}") == ["5,0"]


def test_yixin_boards_levels_are_numbers_of_nodes(say, messages):
    level = "INFO max_node 10000;INFO timeout_turn 2000000;INFO max_depth 225;info show_detail 1"
    (move,) = say(f"START 15 15;{level};{listing('7,8', '7,7 8,8')}")[1:]
    assert ", nodes 10000, candidate 1," in messages[-4]
    assert messages[-3] == f"MESSAGE REALTIME BEST {move}"
    row, col = map(int, move.split(","))
    assert messages[-1].startswith(f"MESSAGE REALTIME PV {'abcdefghijklmno'[col]}{15 - row} ")
    say("INFO max_node -1;INFO max_depth 3;TURN 0,0")
    assert messages[-4].startswith("MESSAGE depth 3,")


def test_a_list_of_points_gets_at_most_one_reply(say):
    assert say("START 15 15;yxquerydatabaseall;7,7;7,8;done;yxquerydatabaseall;done") == ["OK"]
    assert kinds(say("yxblock;7,7;7,8;done;turn 7,7")) == ["UNKNOWN", "move"]


def test_yxnbest_reports_the_candidates_of_the_side_to_move(say, messages):
    position = listing("0,0 1,0 2,0 3,0", "9,9 9,7 7,9 5,5", "yxboard")
    assert say(f"START 15;{position};yxnbest 3") == ["OK", "4,0"]
    assert re.findall(r"candidate (\d)", " ".join(messages))[-3:] == ["1", "2", "3"]
    assert "(proved win)" in messages[-6]
    assert kinds(say("RESTART;yxnbest 0;yxnbest;yxnbest 2")) == ["OK", "ERROR", "ERROR", "move"]


def test_the_solver_plays_too(say, messages):
    say("INFO timeout_turn 60000;INFO show_detail 1;START 6;TURN 2,2")
    assert "(proved draw)" in messages[-1]
