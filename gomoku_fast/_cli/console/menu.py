"""The exercise's menu: its questions, in its order."""

import re

from gomoku_fast._board import Board
from gomoku_fast._cli.commands.simulate import simulation_text
from gomoku_fast._cli.console.help_text import OPENING
from gomoku_fast._cli.console.prompt import Prompt
from gomoku_fast._cli.display import side_name
from gomoku_fast._game.rules import DUTCH_BOARDS, MAX_SIDE, READY_BOARDS, RULE_NAMES
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import dutch, phrase, tr
from gomoku_fast._statistics.simulation import MAX_GAMES, simulate
from gomoku_fast._terminal.dialogue import Dialogue, read_number
from gomoku_fast._terminal.progress import progress_bar
from gomoku_fast.players import STRENGTHS
from gomoku_fast.players._game import HUMAN, PLAYER_NAMES, Game, Thinking, check_players

_MAX_IN_A_ROW = MAX_SIDE * MAX_SIDE
_USUAL_IN_A_ROW = 5
_READY_SIZES = {name.replace("-", ""): facts for name, facts in READY_BOARDS.items()}
_READY_SIZES["connect4"] = READY_BOARDS["connect-four"]
_READY_SIZES |= {rule: {"rule": rule} for rule in RULE_NAMES} | {"swap2": {"rule": "standard"}}
_READY_SIZES |= {name.replace("-", ""): READY_BOARDS[ours] for name, ours in DUTCH_BOARDS.items()}
_PLAYERS = phrase(
    "A player is a human or the computer. The answer computer gives one that moves\n"
    "at random. For a real opponent, answer with its name, such as club:\n"
    "  tactical: wins when it can, blocks and makes threats\n"
    "  {strengths}: strengths, from weak to strong\n"
    "  perfect: never errs, but plays only small games, and Gomoku as Black"
)
_SIZES = phrase(
    "Give the number of rows, or the name of a ready size:\n"
    "  gomoku         15x15, 5 in a row\n"
    "  tic-tac-toe    3x3, 3 in a row\n"
    "  connect four   6x7, 4 in a row, with gravity\n"
    "  standard       15x15, exactly 5 in a row\n"
    "  caro           as standard, but a line closed at both ends does not win\n"
    "  renju          15x15, with forbidden moves for Black\n"
    "  swap2          standard, with an opening that is fair to both colours"
)


def run_menu(dialogue: Dialogue, delay: float = 0.0) -> None:
    """Ask who plays what, and then play one game in view or many for their statistics."""
    dialogue.say(tr(OPENING))
    dialogue.say("\n" + tr(_PLAYERS, strengths=", ".join(STRENGTHS)))
    black = _ask_player(
        dialogue, tr("First player, {side}", side=side_name(Stone.BLACK)), tr(HUMAN)
    )
    white = _ask_player(
        dialogue, tr("Second player, {side}", side=side_name(Stone.WHITE)), "computer"
    )
    dialogue.say("\n" + tr(_SIZES))
    board, swap2 = _ask_playable_board(dialogue, black, white)
    games = 1
    if HUMAN not in (black, white) and not swap2:
        games = dialogue.ask_number(tr("How many games? A single one is shown."), 1, MAX_GAMES, 1)
    dialogue.say()
    if games == 1:
        Prompt(dialogue, Game(board, black, white, Thinking(), swap2), delay).play_with_rematches()
        return
    with progress_bar(phrase("Playing")) as progress:
        result = simulate(board, games, black=black, white=white, progress=progress)
    dialogue.say(simulation_text(result))


def _ask_player(dialogue: Dialogue, who: str, default: str) -> str:
    """Ask for one of PLAYER_NAMES."""
    return dialogue.ask(tr("{who}: human or computer?", who=who), _read_player, default)


def _read_player(text: str) -> str:
    """The first name that starts with `text`, so that h is human and c is computer."""
    aliases = {"computer": "random", **{dutch(name): name for name in PLAYER_NAMES}}
    for name in ("computer", *PLAYER_NAMES, *aliases):
        if name.startswith(text.lower()):
            return aliases.get(name, name)
    raise ValueError(
        tr("{text} is not a player; type human, computer or a name from above", text=brief(text))
    )


def _ask_playable_board(dialogue: Dialogue, black: str, white: str) -> tuple[Board, bool]:
    """Ask for a board until both players can play on it."""
    while True:
        board, swap2 = _ask_board(dialogue)
        try:
            check_players((black, white), board, swap2)
        except BudgetExceeded as error:
            dialogue.complain(error)
        else:
            return board, swap2


def _ask_board(dialogue: Dialogue) -> tuple[Board, bool]:
    """Ask for m, n, h and gravity, or take a ready size. Also says whether that is swap2."""
    rows = dialogue.ask(tr("Rows (m), or a ready size?"), _read_rows, "15")
    if isinstance(rows, str):
        return Board(**_READY_SIZES[rows]), rows == "swap2"
    cols = dialogue.ask_number(tr("Columns (n)?"), 1, MAX_SIDE, rows)
    usual = min(_USUAL_IN_A_ROW, max(rows, cols))
    in_a_row = dialogue.ask_number(tr("Stones in a row to win (h)?"), 1, _MAX_IN_A_ROW, usual)
    gravity = dialogue.ask_yes_no(tr("Gravity, so that stones fall down their column?"), False)
    return Board(rows, cols, in_a_row, gravity), False


def _read_rows(text: str) -> int | str:
    """A number of rows, or the first name of a ready size that starts with `text`."""
    word = re.sub(r"[\s,-]", "", text.lower())
    for name in _READY_SIZES:
        if word and name.startswith(word):
            return name
    try:
        return read_number(text, 1, MAX_SIDE)
    except ValueError as error:
        raise ValueError(
            tr("{error}, or a ready size such as gomoku, tic-tac-toe or renju", error=error)
        ) from None
