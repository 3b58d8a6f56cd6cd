"""What the console says."""

from collections.abc import Iterable, Sequence

from gomoku_fast._terminal.text import plural
from nim._game.moves import Add, Move
from nim._game.notation import rule_names
from nim._game.position import Rules

FLEXIBLE = "Flexible: you choose the size of the game. All piles start equal."

EXTENSIONS = {
    "no-repeat": """\
No repeat: you may not take the same amount as you took on your previous turn.
What your opponent took does not matter. If you cannot take anything you are
skipped, and on your next turn you choose freely.""",
    "add-stones": """\
Add stones: once a game you may add 1, 2 or 3 stones to any pile in place of
taking, but never more than you have taken so far. No ban limits an add, and
after it you take freely. A player who cannot take is skipped, even with the
add unspent.""",
    "extra-turn": """\
Extra turn: whoever empties a pile must move again. On that turn you can only
take, and a ban on repeating still holds.""",
}

_COMMANDS = """\
  undo    go back to before your last move
  hint    ask Dr. NIM for the best move
  count   count the ways in which this game can go on
  help    show this text
  quit    leave"""


def greeting(rules: Rules) -> list[str]:
    """The welcome, the rules in force, and how to answer."""
    keys = "Enter gives the answer in [brackets], and quit leaves at any time."
    return ["Welcome to NIM!", *explanation(rules), keys]


def explanation(rules: Rules) -> list[str]:
    """The base game, and then each extension in force."""
    if rules.max_take is None:
        turn = "Two players take turns. On your turn you take any amount from one pile."
    elif rules.max_take == 1:
        turn = "Two players take turns. On your turn you take 1 stone from one pile."
    else:
        amounts = amount_list(range(1, rules.max_take + 1))
        turn = f"Two players take turns. On your turn you take {amounts} stones from one pile."
    if rules.misere:
        goal = "Whoever takes the last stone on the table loses."
    else:
        goal = "Whoever takes the last stone on the table wins."
    return [turn, goal, *(EXTENSIONS[name] for name in rule_names(rules))]


def help_text(several_piles: bool, rules: Rules) -> str:
    """The rules in force, how to type a move, and the commands."""
    if several_piles:
        moves = (
            "Type the number of a pile and then the amount, or both at once: 2-3 takes\n"
            "3 stones from pile 2. The other commands:\n"
            "  back    pick another pile"
        )
    else:
        moves = "Type the number of stones to take. The other commands:"
    return "\n".join([*explanation(rules), moves, _COMMANDS])


def describe(move: Move, several_piles: bool, ending: str = "") -> str:
    """Such as "take 2 stones from pile 1"; `ending` follows the verb."""
    verb, preposition = ("add", "to") if isinstance(move, Add) else ("take", "from")
    place = f" {preposition} pile {move.pile + 1}" if several_piles else ""
    return f"{verb}{ending} {plural(move.stones, 'stone')}{place}"


def one_of(choices: Iterable[object]) -> str:
    """Such as "1, 2 or 3"."""
    *others, last = map(str, choices)
    return f"{', '.join(others)} or {last}" if others else last


def amount_list(amounts: Sequence[int]) -> str:
    """The amounts that a pile allows, such as "1 or 3". More than four always form one run."""
    return f"{amounts[0]} to {amounts[-1]}" if len(amounts) > 4 else one_of(amounts)


def number_ranges(numbers: list[int]) -> str:
    """Ascending numbers with their long runs shortened, such as "1 to 7, 9 or 10"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = ([f"{run[0]} to {run[-1]}"] if len(run) > 4 else map(str, run) for run in runs)
    return one_of(choice for part in parts for choice in part)
