"""`drnim solve` and `drnim count`, and the flags for the rules, which the game has too."""

from typing import Any

import click

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.dialogue import read_number
from gomoku_fast._terminal.options import (
    examples,
    json_option,
    memory_option,
    print_json,
    time_limit_option,
    together,
)
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast._terminal.text import digits, full_count
from nim import Game, Rules, Solution, solve
from nim._cli.console.wording import describe
from nim._game.moves import MOST
from nim._game.notation import move_name, read_piles
from nim._game.position import MAX_STONES

_RULE_HELP = {
    "--no-repeat": "Nobody takes the same amount twice in a row.",
    "--add-stones": "Each player may add stones once.",
    "--extra-turn": "Whoever empties a pile moves again.",
    "--misere": "Whoever takes the last stone loses.",
}
_PLAYERS = (phrase("first player"), phrase("second player"))

_piles_option = click.option(
    "--piles",
    default="20",
    show_default=True,
    metavar="SIZES",
    help="The piles at the start, such as 1,2,3 or 4x15.",
)
_moves_option = click.option(
    "--moves", default="", help="The moves so far: 2-3 takes 3 from pile 2, and 2+1 adds 1 to it."
)


def _read_max_take(_context: click.Context, _option: click.Parameter, text: str) -> int | None:
    """The value of --max-take, which is None for any amount."""
    try:
        return None if text.lower() == "any" else read_number(text, 1, MAX_STONES)
    except ValueError:
        problem = tr(
            "{text} is neither the word any nor a whole number from 1 to 10^18", text=brief(text)
        )
        raise click.BadParameter(problem) from None


rule_options = together(  # they arrive under the names of the fields of Rules
    *(click.option(name, is_flag=True, help=meaning) for name, meaning in _RULE_HELP.items()),
    click.option(
        "--max-take",
        default=str(MOST),
        show_default=True,
        metavar="N|any",
        callback=_read_max_take,
        help="The most stones that one move may take.",
    ),
)
_analysis_options = together(
    _piles_option, _moves_option, rule_options, time_limit_option, memory_option, json_option
)


def _game(piles: str, moves: str, rules: dict[str, Any]) -> Game:
    """The game that the flags describe."""
    game = Game(read_piles(piles), Rules(**rules))
    game.play_text(moves)
    return game


@click.command(
    "solve",
    epilog=examples(
        "drnim solve --piles 1,2,3 --extra-turn",
        "drnim solve --piles 1,3,5,7 --max-take any --misere",
        'drnim solve --piles 4x15 --moves "1-3 2-2"',
    ),
)
@_analysis_options
def solve_command(
    piles: str, moves: str, time_limit: float, memory: str | None, as_json: bool, **rules: Any
) -> None:
    """Prove who wins under perfect play, and name the best move."""
    game = _game(piles, moves, rules)
    with progress_bar(tr("Solving")) as progress:
        solution = solve(game, memory=memory, time_limit=time_limit, progress=progress)
    if as_json:
        best_move = solution.best_move and move_name(solution.best_move)
        print_json({**vars(solution), "best_move": best_move})
    else:
        click.echo(_verdict(game, solution))


def _verdict(game: Game, solution: Solution) -> str:
    """The winner and the best move, for people."""
    winner, move = tr(_PLAYERS[solution.winner]), solution.best_move
    if move is None:
        return tr("The game is over: the {winner} has won.", winner=winner)
    fields = {
        "player": tr(_PLAYERS[game.turn]),
        "move": describe(move, len(game.piles) > 1),
        "notation": move_name(move),
    }
    if solution.winner == game.turn:
        advice = tr("A winning move for the {player}: {move} ({notation}).", **fields)
    else:
        advice = tr("The {player} can only hope for a mistake: {move} ({notation}).", **fields)
    return tr("The {winner} wins with perfect play.", winner=winner) + "\n" + advice


@click.command(
    "count", epilog=examples("drnim count --piles 20", "drnim count --piles 4x15 --no-repeat")
)
@_analysis_options
def count_command(
    piles: str, moves: str, time_limit: float, memory: str | None, as_json: bool, **rules: Any
) -> None:
    """Count exactly in how many ways a game can go on."""
    game = _game(piles, moves, rules)
    with progress_bar(tr("Counting")) as progress:
        games = game.count_games(memory=memory, time_limit=time_limit, progress=progress)
    if as_json:
        print_json({"games": digits(games)})
    else:
        click.echo(tr("Possible games: {games}", games=full_count(games)))
        click.echo(
            tr("A game is a sequence of moves to the end, so this is not a count of positions.")
        )
