"""Each mistake gets its own error, and leaves the board as it was."""

import pytest

import gomoku_fast as g
from gomoku_fast import Board, IllegalMove, MoveError, MoveStack, UnreadableMove


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ((0, 3, 3), "rows must be at least 1"),
        ((3, -1, 3), "cols must be at least 1"),
        ((3, 3, 0), "in_a_row must be at least 1"),
        ((1001, 3, 3), "rows must be at most 1000"),
        ((3, 10**5000, 3), "cols must be at most 1000, not a huge number"),
    ],
    ids=range(5),
)
def test_sizes_out_of_range(rules, message):
    with pytest.raises(ValueError, match=message):
        Board(*rules)


@pytest.mark.parametrize("rules", [(2.5,), ("3",), (3, None), (3, 3, True), (3, 3, 3, "no")])
def test_sizes_of_the_wrong_type(rules):
    with pytest.raises(TypeError, match="must be"):
        Board(*rules)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ((0, 0), "a1 is already occupied"),
        ((2, 1), "b3 would float"),
        ((3, 0), "a4 is off the board, which runs from a1 to d3"),
        ((0, -1), r"\(0, -1\) is off the board"),
        ((-2, 1), "off the board"),
        ((2**32, 1), "off the board"),
        ((0, 2**64 + 1), "off the board"),
        ((0.0, 1), "row must be a whole number"),
        ((None, 1), "row must be a whole number"),
    ],
)
def test_a_bad_move_keeps_the_turn(move, message):
    board = Board(3, 4, 3, gravity=True)
    board.play(0, 0)
    before = (str(board), board.turn, board.moves)
    with pytest.raises(ValueError, match=message):
        board.play(*move)
    assert (str(board), board.turn, board.moves) == before


class Unchecked(g.Rules):
    def __post_init__(self):
        pass


@pytest.mark.parametrize("job", [Board.from_position, g.solve, g.count, g.estimate, g.analyse])
@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ((3, 3, 0), "in_a_row must be at least 1"),
        ((-3, -3, 3), "rows must be at least 1"),
        ((1, 70_000, 3), "cols must be at most 1000"),
        ((3, 3, 3, False, "renju"), "renju is played with five"),
        ((3, 3, 3, False, "go"), "rule must be one of"),
    ],
    ids=range(5),
)
def test_rules_that_skipped_their_checks_reach_no_engine(job, rules, message):
    with pytest.raises(ValueError, match=message):
        job(g.Position(Unchecked(*rules)))


def test_a_column_can_be_named_under_gravity_only():
    board = Board(3, 4, 3, gravity=True)
    board.play(col=3)
    assert board.moves == ((0, 3),)
    for attempt in (board.play, lambda: Board().play(col=3)):
        with pytest.raises(TypeError, match="needs a row and a col"):
            attempt()


def test_no_move_after_the_end():
    board = Board(2, 2, 1)
    board.play(0, 0)
    for attempt in (lambda: board.play(1, 1), board.play_random, lambda: board.play_text("b2")):
        with pytest.raises(IllegalMove, match="the game is over"):
            attempt()
    assert board.moves == ((0, 0),)


def test_undo_needs_a_move():
    with pytest.raises(IndexError, match="no move to undo"):
        Board().undo()


@pytest.mark.parametrize("cell", [(-1, 0), (0, -1), (3, 0), (0, 4)])
def test_reading_off_the_board(cell):
    for read in (lambda board: board[cell], lambda board: board.neighbours(*cell)):
        with pytest.raises(IndexError, match="off the board"):
            read(Board(3, 4, 3))


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("h8 i9 h8", IllegalMove, "move 3: h8 is already occupied"),
        ("h8,z9", IllegalMove, "move 2: z9 is off the board"),
        ("h8 i", UnreadableMove, "move 2: 'i' is not a move"),
        ("h8 i9 ??", UnreadableMove, r"move 3: '\?\?' is not a move"),
        ("h0", IllegalMove, "^h0 is off the board"),
        ("h" + "9" * 5000, UnreadableMove, "is not a move"),
        ("h\u0668", UnreadableMove, "is not a move"),
        ("\x1b[2J", UnreadableMove, r"x1b"),
    ],
    ids=range(8),
)
def test_a_list_is_played_whole_or_not_at_all(text, kind, message):
    board = Board()
    with pytest.raises(kind, match=message) as caught:
        board.play_text(text)
    assert isinstance(caught.value, MoveError)
    assert board.moves == ()


@pytest.mark.parametrize("text", ["h8 i9 j10", "H8,I9,J10", "h8i9j10", " h8\r\ni9,\tj10 "])
def test_ways_to_write_a_list(text):
    board = Board()
    board.play_text(text)
    assert board.moves == ((7, 7), (8, 8), (9, 9))


@pytest.mark.parametrize("text", ["2 28", "2,28", "ab2", "AB2"])
def test_ways_to_write_one_move(text):
    board = Board(3, 30, 3)
    board.play_text(text)
    assert board.moves == ((1, 27),)


def test_a_column_is_a_move_under_gravity():
    board = Board(3, 7, 4, gravity=True)
    for text in ("dd c", "4", "c2"):
        board.play_text(text)
    assert board.moves == ((0, 3), (1, 3), (0, 2), (2, 3), (1, 2))
    with pytest.raises(IllegalMove, match="column d is full"):
        board.play_text("d")


def test_the_stack_is_last_in_first_out():
    stack = MoveStack()
    for number in range(1000):
        stack.push(number, -(2**63))
    assert (stack.pop(), stack.pop(), len(stack)) == ((999, -(2**63)), (998, -(2**63)), 998)


def test_the_stack_refuses_what_it_cannot_do():
    stack = MoveStack()
    with pytest.raises(IndexError, match="empty"):
        stack.pop()
    with pytest.raises(ValueError, match="second must be at most"):
        stack.push(1, 2**63)
    with pytest.raises(TypeError, match="first must be a whole number"):
        stack.push(1.5, 2)
    assert len(stack) == 0
