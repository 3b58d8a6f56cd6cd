"""A swap2 opening at the console: one player puts down stones, and the other picks a colour."""

import random
from functools import partial

from gomoku_fast._board import Board
from gomoku_fast._cli.console.moving import play_typed_move
from gomoku_fast._cli.console.seats import Seat
from gomoku_fast._cli.display import board_text, side_name
from gomoku_fast._game.notation import cell_name
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.budget import native_seed
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast.players._swap2 import chosen_colour, even_stones
from gomoku_fast.players._thinker import Thinker

_NODES = 20_000  # for each position that the computer judges
_EXPLANATION = phrase(
    "Swap2: the first player puts down Black, White and Black. The second then takes\n"
    "a colour, or adds White and Black and lets the first choose. White moves next."
)


class Swap2:
    """One opening on an empty board. A `seed` makes the computer's part repeatable."""

    def __init__(self, dialogue: Dialogue, board: Board, seed: int | None) -> None:
        self._dialogue, self._board = dialogue, board
        self._rng = random.Random(native_seed(seed))
        self._judge = partial(Thinker(native_seed(seed)).for_nodes, nodes=_NODES)

    def play(self, first: Seat, second: Seat) -> dict[Stone, Seat]:
        """Play the opening, and give the seats by their colour."""
        self._dialogue.say(tr(_EXPLANATION))
        self._put_down(first, tr("first"), 3)
        if colour := self._choose(second, tr("second"), may_defer=True):
            return {stone: second if stone is colour else first for stone in Stone}
        self._put_down(second, tr("second"), 2)
        colour = self._choose(first, tr("first"), may_defer=False)
        return {stone: first if stone is colour else second for stone in Stone}

    def _put_down(self, seat: Seat, who: str, stones: int) -> None:
        """Let a player add so many stones."""
        board, wanted = self._board, self._board.move_count + stones
        if seat.computer is not None:
            board._play_all(cells := even_stones(board, stones, self._judge, self._rng))
            self._dialogue.say(
                tr(
                    "The {who} player puts down {names}.",
                    who=who,
                    names=" ".join(cell_name(*c) for c in cells),
                )
            )
        while board.move_count < wanted:
            self._dialogue.say(f"\n{board_text(board)}")
            stone = tr(
                "Opening stone {number}, {side}",
                number=board.move_count + 1,
                side=side_name(board.turn),
            )
            question = tr("{stone}, by the {who} player:", stone=stone, who=who)
            self._dialogue.ask(question, partial(play_typed_move, self._dialogue, board))

    def _choose(self, seat: Seat, who: str, may_defer: bool) -> Stone | None:
        """A player's colour, or None if they add two stones instead."""
        if seat.computer is None:
            self._dialogue.say(f"\n{board_text(self._board)}")
            options = {
                phrase("black"): Stone.BLACK,
                phrase("white"): Stone.WHITE,
                **({phrase("add"): None} if may_defer else {}),
            }
            offer = tr("black, white, or add two stones") if may_defer else tr("black or white")
            colour = self._dialogue.ask_choice(
                tr("The {who} player's choice: {offer}?", who=who, offer=offer), options
            )
        else:
            colour = chosen_colour(self._judge(self._board), may_defer)
        if colour is not None:
            self._dialogue.say(
                tr("The {who} player takes {side}.", who=who, side=side_name(colour))
            )
        return colour
