"""Runs the console in this process, on scripted answers."""

import io
from contextlib import suppress

from gomoku_fast import Board
from gomoku_fast._cli.console.menu import run_menu
from gomoku_fast._cli.console.prompt import Prompt
from gomoku_fast._terminal.dialogue import Dialogue, Leave
from gomoku_fast.players._game import Game, Thinking


def converse(talk, answers):
    """What `talk(dialogue)` prints, until it ends or the answers do."""
    output = io.StringIO()
    with suppress(Leave):
        talk(Dialogue(io.StringIO("".join(f"{answer}\n" for answer in answers)), output))
    return output.getvalue()


def menu(*answers):
    return converse(run_menu, answers)


def play(board, *answers, black="human", white="human"):
    game = Game(board, black, white, Thinking(seed=0, nodes=20_000))
    return converse(lambda dialogue: Prompt(dialogue, game).play_with_rematches(), answers)


def position(moves="", rules=(3, 3, 3)):
    board = Board(*rules)
    board.play_text(moves)
    return board
