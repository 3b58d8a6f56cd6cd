"""`gomoku play`."""

import click

from gomoku_fast._board import Board
from gomoku_fast._cli.player_options import (
    PlayerChoice,
    delay_option,
    move_time_option,
    nodes_option,
    search_threads,
)
from gomoku_fast._cli.position import position_options
from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.options import Decorator, examples, seed_option, threads_option
from gomoku_fast.players._game import HUMAN, PLAYER_NAMES, Game, Thinking


def _player_option(colour: str, default: str, help_text: str) -> Decorator:
    """The flag that names one side's player."""
    return click.option(
        f"--{colour}",
        type=PlayerChoice(PLAYER_NAMES, case_sensitive=False),
        default=default,
        show_default=True,
        metavar="PLAYER",
        help=help_text,
    )


@click.command(
    "play",
    epilog=examples(
        "gomoku play --white search",
        "gomoku play -m 6 -n 7 -k 4 --gravity --black tactical --white human",
        "gomoku play --load game.sgf --white human",
    ),
)
@position_options
@_player_option("black", HUMAN, f"Who moves first: {', '.join(PLAYER_NAMES)}.")
@_player_option("white", "random", "Who moves second.")
@click.option("--swap2", is_flag=True, help="Open with swap2; --black puts down the first stones.")
@move_time_option
@nodes_option
@threads_option
@delay_option
@seed_option
def command(
    board: Board,
    black: str,
    white: str,
    swap2: bool,
    move_time: float | None,
    nodes: int | None,
    threads: int | None,
    delay: float,
    seed: int | None,
) -> None:
    """Play a game, with any mix of humans and computers.

    At the prompt, type a move such as h8, or help.
    """
    from gomoku_fast._cli.console.prompt import Prompt  # not needed for --help

    thinking = Thinking(seed, move_time, nodes, search_threads(threads, nodes))
    game = Game(board, black, white, thinking, swap2)
    prompt = Prompt(Dialogue(), game, delay)
    if HUMAN in (black, white):
        prompt.play_with_rematches()
    else:
        prompt.play_once()
