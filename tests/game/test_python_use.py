"""What notebooks and tree searches use: pictures, arrays, symmetries and playouts."""

import random
from collections import Counter
from xml.etree import ElementTree

import numpy
import pytest

from gomoku_fast import (
    Board,
    Candidate,
    IllegalMove,
    Position,
    Rules,
    Stone,
    chances,
    count_positions,
)
from tests.statistics.support import position
from tests.terminal.support import call


def shapes(picture, kind):
    return ElementTree.fromstring(picture).findall(f".//{{*}}{kind}")


def texts(picture):
    return [text.text for text in shapes(picture, "text")]


def test_a_picture_has_each_stone_at_its_coordinates():
    board = position(3, 4, 3, False, "a1 d3")
    for picture in (board._repr_svg_(), board.position._repr_svg_()):
        labels = {text.text: text.attrib for text in shapes(picture, "text")}
        stones = [(use.get("href"), use.get("x"), use.get("y")) for use in shapes(picture, "use")]
        assert stones == [
            ("#gomoku-stone-black", labels["a"]["x"], labels["1"]["y"]),
            ("#gomoku-stone-white", labels["d"]["x"], labels["3"]["y"]),
        ]
        assert int(labels["1"]["y"]) > int(labels["3"]["y"])
        assert "Black is to move." in labels


def test_connect_four_has_discs_and_tic_tac_toe_has_crosses():
    discs, crosses = position(6, 7, 4, True, "d").to_svg(), position(3, 3, 3, False, "a1").to_svg()
    assert shapes(discs, "use")[0].get("href") == "#gomoku-disc-black"
    assert shapes(crosses, "use")[0].get("href") == "#gomoku-cross-black"
    assert "Yellow is to move." in texts(discs)


def test_a_picture_keeps_a_proof_apart_from_a_guess():
    judged = [((0, 0), 29_000, "black", 7), ((0, 1), 29_000, None, None), ((0, 2), -35, None, None)]
    picture = Board(1, 4, 3).to_svg(candidates=[Candidate(*each, ()) for each in judged])
    assert texts(picture)[5:9] == ["win", "4", "win?", "-35"]
    assert ["stroke-dasharray" in tile.attrib for tile in shapes(picture, "rect")[2:]] == [0, 1, 1]


def test_show_numbers_the_moves_but_not_the_set_up_stones(tmp_path):
    flags = ("--position", "x../.o./...", "-k", 3, "--moves", "a1 a2", "--numbers")
    assert "Wrote a.svg" in call("gomoku", "show", *flags, "-o", "a.svg", cwd=tmp_path).stdout
    assert texts((tmp_path / "a.svg").read_text())[6:-2] == ["1", "2"]
    assert "needs --output" in call("gomoku", "show", *flags).stderr


def test_show_and_analyse_take_a_file_and_show_marks_candidates(tmp_path):
    (tmp_path / "game.txt").write_text("b2 b1")
    flags = ("game.txt", "--board", "tic-tac-toe")
    assert "White has had a lost" in call("gomoku", "analyse", *flags, cwd=tmp_path).stdout
    call("gomoku", "show", *flags, "--candidates", 7, "-o", "a.svg", cwd=tmp_path)
    marks = Counter(texts((tmp_path / "a.svg").read_text()))
    assert (marks["win"], marks["draw"]) == (6, 1)
    assert "FILE or --load, not both" in call("gomoku", "show", *flags, "--load", "a").stderr


@pytest.mark.parametrize("gravity", [False, True])
def test_arrays_follow_a_whole_game(gravity):
    board, rng = Board(4, 5, 3, gravity), random.Random(1)
    values = {Stone.BLACK: 1, Stone.WHITE: -1, None: 0}
    while not board.is_over:
        board.play_random(rng)
        expected = [[values[board[row, col]] for col in range(5)] for row in range(4)]
        assert numpy.asarray(board).tolist() == numpy.asarray(board.position).tolist() == expected
        assert list(map(tuple, numpy.argwhere(board.legal_mask()))) == board.legal_moves()
    assert (numpy.asarray(board).dtype, board.legal_mask().dtype) == (numpy.int8, bool)
    with pytest.raises(ValueError, match="always a copy"):
        board.__array__(copy=False)


def test_play_takes_a_pair_or_a_column():
    board = Board(2, 3, 3, gravity=True)
    for move in (1, numpy.int64(1), (0, 0), [1, 0], numpy.array([0, 2])):
        board.play(move)
    assert board.moves == ((0, 1), (1, 1), (0, 0), (1, 0), (0, 2))
    for column in (1, 3, -1):
        with pytest.raises(IllegalMove):
            board.play(column)


@pytest.mark.parametrize("move", [1, "a1", b"\0\1", {0, 1}, (0, 1, 2), (0.0, 1), None])
def test_play_refuses_what_is_not_a_move(move):
    with pytest.raises(TypeError, match=r"must be|a move is"):
        Board().play(move)


def test_mirror_images_and_rotations():
    start = Position.parse("xo./x..", in_a_row=3)
    assert start.mirrored() == Position.parse(".ox/..x", in_a_row=3)
    for turns in range(-4, 5):  # with row 0 at the bottom, NumPy's sense is clockwise
        assert numpy.array_equal(start.rotated(turns), numpy.rot90(start, turns))
    assert start.rotated() == Position.parse("xx/.o/..", in_a_row=3)
    with pytest.raises(ValueError, match="gravity"):
        Position(Rules(gravity=True)).rotated(2)


@pytest.mark.parametrize("rules", [(3, 3, 3), (2, 3, 3), (3, 3, 3, True)])
def test_there_is_one_canonical_position_for_each_class(rules):
    layer, total = {Position(Rules(*rules))}, 0
    while layer:
        total, boards, layer = total + len(layer), map(Board.from_position, layer), set()
        for board in boards:
            for move in board.legal_moves():
                board.play(move)
                layer.add(board.position.canonical())
                board.undo()
    assert total == count_positions(Board(*rules), up_to_symmetry=True).positions


@pytest.mark.parametrize("gravity", [False, True])
@pytest.mark.parametrize("rule", ["freestyle", "standard"])
def test_playouts_have_the_exact_chances_and_leave_the_board(gravity, rule):
    board, rng = Board(3, 4, 3, gravity, rule=rule), random.Random(1)
    board.play_text("b1")
    twin, exact = board.copy(), chances(board)
    winners = Counter(board.playout(rng) for _ in range(20_000))
    shares = [winners[side] / 20_000 for side in (*Stone, None)]
    assert shares == pytest.approx([exact.black_wins, exact.white_wins, exact.draws], abs=0.015)
    assert board.moves == twin.moves
    assert board.play_random(random.Random(2)) == twin.play_random(random.Random(2))


def test_a_playout_of_a_finished_game_gives_its_winner():
    assert position(1, 1, 1, False, "a1").playout() is Stone.BLACK
