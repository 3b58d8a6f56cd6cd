"""A human's move, and taking moves back."""

import re

from gomoku_fast._board import Board
from gomoku_fast._cli.console import help_text
from gomoku_fast._game.notation import Cell, cell_name, read_moves
from gomoku_fast._game.position import loses_at_once
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import UnreadableMove
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.dialogue import Dialogue

_SPACE_IN_CELL = re.compile(r"(?<=[a-zA-Z])\s+(?=[0-9])")
_FOULS = {
    "overline": phrase("six or more in a row"),
    "double four": phrase("two fours at once"),
    "double three": phrase("two open threes at once"),
}


def play_typed_move(dialogue: Dialogue, board: Board, text: str) -> None:
    """Play exactly one move, so that nobody moves for the opponent. Asks before a forbidden one."""
    try:
        moves = read_moves(_SPACE_IN_CELL.sub("", text), board.rules)
    except UnreadableMove:
        moves = []
    if len(moves) != 1:
        fault = tr("not one move") if moves else tr("not a move or a command")
        advice = tr("type {example}, or help", example=help_text.move_example(board))
        raise ValueError(
            tr("{typed} is {fault}; {advice}", typed=brief(text), fault=fault, advice=advice)
            if text
            else advice
        )
    board._play_all(moves)
    if not loses_at_once(board, move := board.undo()) or _insists(dialogue, board, move):
        board.play(*move)


def _insists(dialogue: Dialogue, board: Board, move: Cell) -> bool:
    """Say why a move is forbidden, and ask whether to play it."""
    foul = tr(_FOULS[str(board._foul_at(*move))])
    dialogue.say(
        tr("{cell} makes {foul}, which renju forbids Black.", cell=cell_name(*move), foul=foul)
    )
    return dialogue.ask_yes_no(tr("That loses the game. Play it anyway?"), default=False)


class History:
    """Undo and redo on one board. The moves that it has at first, if `kept`, stay."""

    def __init__(self, board: Board, kept: bool) -> None:
        self._board, self._floor = board, board.move_count if kept else 0
        self._earlier: list[tuple[Cell, ...]] = []  # the moves before each undo

    @property
    def depth(self) -> int:
        """How many moves can be taken back."""
        return self._board.move_count - self._floor

    def undo(self, moves: int) -> str:
        """Take back so many moves, and say which."""
        self._earlier.append(self._board.moves)
        return tr(
            "Took back {moves}.", moves=_listed([self._board.undo() for _ in range(moves)][::-1])
        )

    def redo(self) -> str:
        """Make the moves of the last undo again, and say which."""
        moves, earlier = self._board.moves, self._earlier.pop() if self._earlier else ()
        if len(earlier) <= len(moves) or earlier[: len(moves)] != moves:
            self._earlier.clear()
            raise ValueError(tr("there is nothing to redo"))
        self._board._play_all(earlier[len(moves) :])
        return tr("Played {moves} again.", moves=_listed(list(earlier[len(moves) :])))


def _listed(moves: list[Cell]) -> str:
    """Such as "a1, b2 and c3"."""
    *first, last = (cell_name(*move) for move in moves)
    return tr("{names} and {last}", names=", ".join(first), last=last) if first else last
