"""Files as programs write them and people save them."""

import pytest

from gomoku_fast import Position, RecordError, Stone, load

SGF = "(;FF[4]GM[4]SZ[15]\nPB[name]\n;B[hh]\n;W[ig]\n;B[ao])\n"
PSQ = "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,7,1200\n1,15\nname.zip\nother.zip\n-1\n2,Freestyle1\n"
LIST = "h8\ni9\na1\n"
MOVES = ((7, 7), (8, 8), (0, 0))

SAVED_AS = {
    "plain": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be with a mark": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "title case": lambda text: text.title().encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", " \t\n\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "dos end mark": lambda text: text.encode() + b"\x1a",
    "latin-1 name": lambda text: text.replace("name", "José").encode("latin-1"),
    "gbk name": lambda text: text.replace("name", "黑方").encode("gbk"),
}


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("text", [SGF, PSQ, LIST], ids=["sgf", "psq", "list"])
def test_the_way_a_file_was_saved_changes_nothing(read, text, form):
    board = read(SAVED_AS[form](text))
    assert (board.rows, board.cols, board.in_a_row, board.moves) == (15, 15, 5, MOVES)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("表", "shift_jis"),  # ends in the byte of \
        ("ゾ能", "shift_jis"),
        ("ｱ表", "shift_jis"),
        ("江戸", "shift_jis"),  # holds the byte of ]
        ("許功", "big5"),
        ("也", "big5"),
        ("乗", "gbk"),
        ("José", "latin-1"),  # é and ] together look like one GBK character
        ("Иван", "cp1251"),
    ],
)
def test_a_legacy_name_does_not_swallow_the_next_property(read, name, encoding):
    board = read(f"(;PB[{name}]SZ[9]PW[{name}];B[aa];W[bb])".encode(encoding))
    assert (board.rows, board.moves) == (9, ((8, 0), (7, 1)))


@pytest.mark.parametrize(
    ("misread", "lost"),
    [
        ("(;PB[Noé]SZ[9];B[aa])".encode("latin-1").decode("big5"), "SZ"),
        ("(;PB[表]\n;B[aa])".encode("shift_jis").decode("latin-1"), "B"),
    ],
)
def test_a_bracket_lost_to_the_wrong_encoding_is_reported(read, misread, lost):
    with pytest.raises(RecordError, match=rf"\] is missing before {lost};.* UTF-8"):
        read(misread.encode("utf-16"))


def test_a_bracket_inside_a_seven_bit_name_is_refused(read):
    with pytest.raises(RecordError, match="line 1: column 13"):
        read("(;PB[毅維]SZ[9];B[aa])".encode("iso2022_jp"))  # these bytes are valid UTF-8 too


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("remark", ["黑方胜", "“good” — best", "★★★", "!!?? :-) *** +AGk-"])
def test_a_remark_with_symbols_changes_nothing(read, remark, encoding):
    assert read(f"# {remark}\n{LIST}".encode(encoding)).moves == MOVES
    assert read(SGF.replace("name", remark).encode(encoding)).moves == MOVES


@pytest.mark.parametrize(
    "text",
    [
        "(;US[x]5A[]PW[白方]RE[黑胜]SZ[15];B[hh];W[ig];B[ao];)",
        r"(;C[a \] ;B[aa\] (b) \\];B[hh]C[Piskvorky];W[ig];B[ao])",
        "(;B[hh](;W[ig](;B[ao])(;B[bb];W[]))(;W[aa];B[cc]))",
        "(;GaMe[4]SiZe[15];Black[hh]Bl[300];White[ig];Black[ao])",
        "From: a friend (2009)\n\n( ; SZ [15] ; B [hh] ; W[ig] ; B[ ao ] )\nBye",
        "(;C[\nPiskvorky 20x20\n]AB[]PL[B];B[hh];W[ig];B[ao])",
        "h8i9a1",
        "H8, i9; a1",
        "# an opening\n1. h8 i9\n2. a1  # the corner\n",
        "8 8\n9,9\n1 1",
    ],
)
def test_dialects(read, text):
    assert read(text).moves == MOVES


def test_rectangles_give_the_width_first(read):
    for text in ("(;SZ[7:4];B[ga];W[ad])", "Piskvorky 7x4, 1:1, 0\n7,1,0\n1,4,0\n"):
        board = read(text)
        assert (board.rows, board.cols, board.moves) == (4, 7, ((3, 6), (0, 0)))


def test_points_of_large_boards(read):
    assert read("(;SZ[20];B[tt])").moves == ((0, 19),)
    assert read("(;SZ[52];B[aA];W[ZZ])").moves == ((25, 0), (0, 51))


def test_the_result_comes_from_replay(read):
    moves = "".join(f"{x},1,0\n{x},2,0\n" for x in range(1, 5))
    assert read(f"Piskvorky 15x15\n{moves}5,1,0\na\nb\n-1\n2,Freestyle1").winner is Stone.BLACK
    assert not read("(;RE[W+R];B[hh])").is_over


def test_psq_moves_end_at_the_first_other_line(read):
    assert read(PSQ + "3,3\n").moves == MOVES


@pytest.mark.parametrize("text", [SGF + "\ufeff(;SZ[9];B[aa])", PSQ + "Piskvorky 9x9\n1,1"])
def test_several_games(read, text):
    assert read(text).moves == MOVES
    assert read(text, game=2).moves == ((8, 0),)
    with pytest.raises(ValueError, match="holds only 2 games"):
        read(text, game=3)


def test_options_supply_what_the_file_does_not_say(read):
    board = read("ddc\n4", rows=6, cols=7, in_a_row=4, gravity=True)
    assert board.moves == ((0, 3), (1, 3), (0, 2), (2, 3))
    assert read(PSQ, rows=15, in_a_row=6).in_a_row == 6
    assert read("(;B[aa])", rows=3, cols=4).moves == ((2, 0),)


def test_the_content_outranks_the_suffix(read):
    assert read(SGF, "game.psq").moves == read(PSQ, "game.sgf").moves == MOVES


def test_every_move_may_be_nested(read):
    points = [x + y for x in "abcdefghijklmnopqrstuvwxyz" for y in "abcdefghijklmnopqrstuvwxyz"]
    nodes = "".join(f"(;{'BW'[n % 2]}[{point}]" for n, point in enumerate(points))
    assert read(f"(;SZ[26]XK[27]{nodes}{')' * 677}").move_count == 676


@pytest.mark.parametrize(
    ("nodes", "start", "moves"),
    [
        ("AB[aa] [cc]AW[bb][ca]", "x.o/.o./..x black", ()),
        ("AB[aa:bb];AE[ab]PL[W]", "xx./.x./... white", ()),
        (";W[bb];B[aa]", ".../.../... white", ((1, 1), (2, 0))),
        ("AB[aa][cc];B[ba]", "x../.../..x black", ((2, 1),)),
    ],
)
def test_set_up_stones_and_the_first_mover(tmp_path, nodes, start, moves):
    (tmp_path / "puzzle.sgf").write_text(f"(;SZ[3]{nodes})")
    board = load(tmp_path / "puzzle.sgf")
    assert (board.start, board.moves) == (Position.parse(f"{start} to move"), moves)
