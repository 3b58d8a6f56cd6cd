"""What the console says."""

from collections.abc import Sequence

from gomoku_fast._runtime.language import phrase, tr, tr_plural
from gomoku_fast._terminal.text import either
from nim._game.moves import Add, Move
from nim._game.notation import rule_names
from nim._game.position import Rules

FLEXIBLE = phrase("Flexible: you choose the size of the game. All piles start equal.")

EXTENSIONS = {
    "no-repeat": phrase("""\
No repeat: you may not take the same amount as you took on your previous turn.
What your opponent took does not matter. If you cannot take anything, your turn
is skipped, and on your next turn all amounts are allowed again."""),
    "add-stones": phrase("""\
Add stones: once a game you may add 1, 2 or 3 stones to any pile instead of
taking, but never more than you have taken so far. The rule No repeat does not
apply when you add, or on your turn after that. If you cannot take anything,
your turn is skipped, even if you have not added stones yet."""),
    "extra-turn": phrase("""\
Extra turn: if you empty a pile, you must move again. On that turn you may not
add stones, and if you play with No repeat you must take a different amount."""),
}

_COMMANDS = phrase("""\
  undo    go back to before your last move
  hint    ask Dr. NIM for the best move
  count   count the ways in which this game can go on
  help    show this text
  quit    leave""")


def greeting(rules: Rules) -> list[str]:
    """The welcome, the rules in force, and how to answer."""
    keys = tr("Press Enter to accept an answer in [brackets]. Type quit to leave at any time.")
    return [tr("Welcome to NIM!"), *explanation(rules), keys]


def explanation(rules: Rules) -> list[str]:
    """The base game, and then each extension in force."""
    if rules.max_take is None:
        turn = tr("Two players take turns. On your turn you take any amount from one pile.")
    elif rules.max_take == 1:
        turn = tr("Two players take turns. On your turn you take 1 stone from one pile.")
    else:
        turn = phrase(
            "Two players take turns. On your turn you take {amounts} stones from one pile."
        )
        turn = tr(turn, amounts=amount_list(range(1, rules.max_take + 1)))
    if rules.misere:
        goal = tr("Whoever takes the last stone on the table loses.")
    else:
        goal = tr("Whoever takes the last stone on the table wins.")
    return [turn, goal, *(tr(EXTENSIONS[name]) for name in rule_names(rules))]


def help_text(several_piles: bool, rules: Rules) -> str:
    """The rules in force, how to type a move, and the commands."""
    if several_piles:
        moves = tr(
            "Type the number of a pile and then the amount, or both at once: 2-3 takes\n"
            "3 stones from pile 2. You can also type these commands:\n"
            "  back    pick another pile"
        )
    else:
        moves = tr("Type the number of stones to take. You can also type these commands:")
    return "\n".join([*explanation(rules), moves, tr(_COMMANDS)])


def describe(move: Move, several_piles: bool) -> str:
    """A move as advice, such as "take 2 stones from pile 1"."""
    stones = _stones(move.stones)
    if not several_piles:
        if isinstance(move, Add):
            return tr("add {stones}", stones=stones)
        return tr("take {stones}", stones=stones)
    if isinstance(move, Add):
        return tr("add {stones} to pile {pile}", stones=stones, pile=move.pile + 1)
    return tr("take {stones} from pile {pile}", stones=stones, pile=move.pile + 1)


def announcement(name: str, move: Move, several_piles: bool) -> str:
    """Such as "Ann takes 2 stones from pile 1", as a sentence."""
    fields = {"name": name, "stones": _stones(move.stones), "pile": move.pile + 1}
    if not several_piles:
        if isinstance(move, Add):
            return tr("{name} adds {stones}.", **fields)
        return tr("{name} takes {stones}.", **fields)
    if isinstance(move, Add):
        return tr("{name} adds {stones} to pile {pile}.", **fields)
    return tr("{name} takes {stones} from pile {pile}.", **fields)


def _stones(number: int) -> str:
    """Such as "1 stone"."""
    return tr_plural("{number:,} stone", "{number:,} stones", number)


def amount_list(amounts: Sequence[int]) -> str:
    """The amounts that a pile allows, such as "1 or 3". More than four always form one run."""
    return either(_run(amounts))


def number_ranges(numbers: list[int]) -> str:
    """Ascending numbers with their long runs shortened, such as "1 to 7, 9 or 10"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return either([choice for run in runs for choice in _run(run)])


def _run(numbers: Sequence[int]) -> list[str]:
    """Each of a few numbers, or only the ends of a long run."""
    if len(numbers) > 4:
        return [tr("{first} to {last}", first=numbers[0], last=numbers[-1])]
    return [str(number) for number in numbers]
