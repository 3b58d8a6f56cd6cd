"""Moves, piles and rule sets as people type them. Here piles count from 1.

`2-3` takes 3 stones from pile 2, and `2+3` adds them. With one pile, `3` and `+3` will do.
"""

import re

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import UnreadableMove
from gomoku_fast._runtime.language import phrase, tr
from nim._game.moves import Add, Move, Take
from nim._game.position import EXTENSION_FIELDS, MAX_PILES, Rules

RULE_NAMES = tuple(name.replace("_", "-") for name in EXTENSION_FIELDS)

_NUMBER = "[0-9]{1,100}"
_MOVE = re.compile(rf"({_NUMBER})([-+])({_NUMBER})")
_AMOUNT = re.compile(rf"(\+?)({_NUMBER})")
_PILES = re.compile(rf"(?:({_NUMBER})[xX])?({_NUMBER})")


def split_list(text: str) -> list[str]:
    """The items of a list that uses commas or spaces."""
    return text.replace(",", " ").split()


def move_name(move: Move) -> str:
    """Such as 2-3."""
    return f"{move.pile + 1}{'+' if isinstance(move, Add) else '-'}{move.stones}"


def read_move(text: str, pile: int | None = None) -> Move:
    """One move. A bare amount is a move on `pile`, if that is given."""
    if pile is not None and (amount := _AMOUNT.fullmatch(text)):
        return (Add if amount[1] else Take)(pile, int(amount[2]))
    if move := _MOVE.fullmatch(text):
        return (Add if move[2] == "+" else Take)(int(move[1]) - 1, int(move[3]))
    raise UnreadableMove(
        tr("{text} is not a move; 1-3 takes 3 from pile 1, and 1+3 adds 3", text=brief(text))
    )


def read_piles(text: str) -> tuple[int, ...]:
    """Piles such as 15,15,15,15 or 4x15."""
    piles: list[int] = []
    for item in split_list(text) or [text]:
        run = _PILES.fullmatch(item)
        if run is None:
            raise ValueError(
                tr("{item} is not a pile; write piles as 20, 1,2,3 or 4x15", item=brief(item))
            )
        repeats = int(run[1] or 1)
        if not 1 <= repeats <= MAX_PILES - len(piles):
            raise ValueError(tr("there must be from 1 to {most:,} piles", most=MAX_PILES))
        piles += [int(run[2])] * repeats
    return tuple(piles)


def rule_names(rules: Rules) -> list[str]:
    """The names of the extensions in force."""
    return [name for name in RULE_NAMES if getattr(rules, name.replace("-", "_"))]


def read_rules(names: list[str]) -> Rules:
    """The rule set with these extensions. `base` names none."""
    for name in names:
        if name not in (*RULE_NAMES, "base"):
            sentence = phrase("{name} is not a rule of the competition; there are {known}")
            raise ValueError(tr(sentence, name=brief(name), known=", ".join(RULE_NAMES)))
    return Rules(*(name in names for name in RULE_NAMES))
