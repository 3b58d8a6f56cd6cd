"""The rules of a game as one value. What they mean for a move is in rules.pxd."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from gomoku_fast._runtime.checks import brief, flag, whole_number
from gomoku_fast._runtime.language import in_english, phrase, tr, tr_plural
from gomoku_fast._runtime.pickles import Versioned

MAX_SIDE = 1000
RULE_NUMBERS = {"freestyle": 0, "standard": 1, "caro": 9, "renju": 4, "free-caro": 8}  # Gomocup's
RULE_NAMES = tuple(RULE_NUMBERS)

Facts: TypeAlias = Mapping[str, Any]
"""Fields of Rules, and `turn`, as far as a text or a caller states them. None is not stated."""

READY_BOARDS: dict[str, Facts] = {
    "gomoku": {"rows": 15, "cols": 15, "in_a_row": 5},
    "tic-tac-toe": {"rows": 3, "cols": 3, "in_a_row": 3},
    "connect-four": {"rows": 6, "cols": 7, "in_a_row": 4, "gravity": True},
}

DUTCH_BOARDS = {"boter-kaas-en-eieren": "tic-tac-toe", "vier-op-een-rij": "connect-four"}


@dataclass(frozen=True)
class Rules(Versioned):
    """A board of `rows` x `cols` cells, on which a line of `in_a_row` stones wins."""

    rows: int = 15
    cols: int = 15
    in_a_row: int = 5
    gravity: bool = False
    rule: str = "freestyle"

    def __post_init__(self) -> None:
        vars(self).update(
            rows=whole_number("rows", self.rows, 1, MAX_SIDE),
            cols=whole_number("cols", self.cols, 1, MAX_SIDE),
            in_a_row=whole_number("in_a_row", self.in_a_row, 1),
            gravity=flag("gravity", self.gravity),
        )
        if self.rule not in RULE_NAMES:
            sentence = phrase("rule must be one of {names}, not {rule}")
            raise ValueError(tr(sentence, names=", ".join(RULE_NAMES), rule=brief(self.rule)))
        if self.rule == "renju" and (self.in_a_row != 5 or self.gravity):
            raise ValueError(tr("renju is played with five in a row, and without gravity"))

    def __str__(self) -> str:
        """Such as "6x7, 4 in a row, gravity"."""
        return str(in_english(rules_in_words(self)))


def rules_in_words(rules: Rules) -> str:
    """As `str(rules)`, in the chosen language."""
    size = f"{rules.rows}x{rules.cols}"
    words = tr("{size}, {length} in a row", size=size, length=rules.in_a_row)
    if rules.gravity:
        words = tr("{rules}, gravity", rules=words)
    if rules.rule != "freestyle":
        words = tr("{rules}, {rule}", rules=words, rule=rules.rule)
    return words


def board_facts(name: str) -> Facts:
    """What the name of a ready board, or a size such as 6x7, says."""
    if size := re.fullmatch(r"([0-9]{1,9})x([0-9]{1,9})", name.lower()):
        return {"rows": int(size[1]), "cols": int(size[2])}
    if (name := DUTCH_BOARDS.get(name.lower(), name)).lower() not in READY_BOARDS:
        sentence = phrase("{name} is not a board; choose {names}, or a size such as 6x7")
        raise ValueError(tr(sentence, name=brief(name), names=", ".join(READY_BOARDS)))
    return READY_BOARDS[name.lower()]


def combine_facts(source: str, stated: Facts, wanted: Facts) -> dict[str, Any]:
    """What a `source` states, with the rest from the caller, who may not contradict it."""
    facts = {name: value for name, value in wanted.items() if value is not None}
    for name, value in stated.items():
        if value is not None and facts.setdefault(name, value) != value:
            has, asked = _in_words(name, value), _in_words(name, facts[name])
            sentence = phrase("{source} has {has}, but you asked for {asked}")
            raise ValueError(tr(sentence, source=source, has=has, asked=asked))
    return facts


def _in_words(name: str, value: Any) -> str:
    """One fact, such as "15 columns"."""
    if name == "gravity":
        return tr("gravity") if value else tr("no gravity")
    if name == "turn":
        return tr("{side} to move", side=value.label)
    if name == "rows":
        return tr_plural("{number} row", "{number} rows", value)
    if name == "cols":
        return tr_plural("{number} column", "{number} columns", value)
    template = phrase("the {value} rule") if name == "rule" else phrase("{value} in a row")
    return tr(template, value=value)
