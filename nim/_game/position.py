"""Rule sets and positions: frozen values that check themselves."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field, fields
from itertools import islice
from typing import Any, TypeVar

from gomoku_fast._runtime.checks import brief, flag, instance, whole_number
from gomoku_fast._runtime.errors import WrongType
from nim._game.moves import MOST

T = TypeVar("T")

MAX_PILES = 10_000
MAX_STONES = 10**18  # on one pile, before any are added


@dataclass(frozen=True)
class Rules:
    """The extensions that change the moves. With none, it is the base game."""

    no_repeat: bool = False
    add_stones: bool = False
    extra_turn: bool = False

    def __post_init__(self) -> None:
        for rule in fields(Rules):
            object.__setattr__(self, rule.name, flag(rule.name, getattr(self, rule.name)))


@dataclass(frozen=True)
class Position:
    """Everything on which the rest of a game depends. Each pair is for players 0 and 1.

    `bans` holds the amount that a player may not take, or 0. `may_add` is the most that a player
    may add: what they have taken, up to 3, and 0 once they have added. `extra_turn` says that
    the mover has just emptied a pile.
    """

    piles: tuple[int, ...]
    _: KW_ONLY
    turn: int = 0
    bans: tuple[int, int] = (0, 0)
    may_add: tuple[int, int] = (0, 0)
    has_added: tuple[bool, bool] = (False, False)
    extra_turn: bool = False
    rules: Rules = field(default_factory=Rules)

    def __post_init__(self) -> None:
        for part, value in zip(fields(Position), checked_fields(self), strict=True):
            object.__setattr__(self, part.name, value)


def checked_fields(position: Position) -> tuple[Any, ...]:
    """The fields as plain values, if they make a position together."""
    instance("rules", position.rules, Rules)
    rules = Rules(position.rules.no_repeat, position.rules.add_stones, position.rules.extra_turn)
    turn = whole_number("turn", position.turn, 0, 1)
    bans = _pair("bans", position.bans, _amount)
    may_add = _pair("may_add", position.may_add, _amount)
    has_added = _pair("has_added", position.has_added, flag)
    extra_turn = flag("extra_turn", position.extra_turn)
    piles = _checked_piles(position.piles, sum(has_added))
    if any(bans) and not rules.no_repeat:
        raise ValueError("a position with bans needs the no-repeat rule")
    if any(may_add + has_added) and not rules.add_stones:
        raise ValueError("a position with may_add or has_added needs the add-stones rule")
    if any(most and added for most, added in zip(may_add, has_added, strict=True)):
        raise ValueError("a player who has added may not add again")
    if extra_turn and not rules.extra_turn:
        raise ValueError("a position on an extra turn needs the extra-turn rule")
    return piles, turn, bans, may_add, has_added, extra_turn, rules


def _amount(name: str, value: object) -> int:
    """A number of stones that one move may take or add, or 0."""
    return whole_number(name, value, 0, MOST)


def _pair(name: str, values: object, check: Callable[[str, object], T]) -> tuple[T, T]:
    """One checked value for each player."""
    if not isinstance(values, tuple | list) or len(values) != 2:
        raise WrongType(f"{name} must be a pair, one for each player, not {brief(values)}")
    return check(name, values[0]), check(name, values[1])


def _checked_piles(piles: object, adds_made: int) -> tuple[int, ...]:
    """The sizes of the piles. Only adds can take a pile beyond MAX_STONES."""
    if not isinstance(piles, Iterable) or isinstance(piles, str | bytes | Set | Mapping):
        raise WrongType(f"piles must be a list of whole numbers, not {brief(piles)}")
    most = MAX_STONES + MOST * adds_made
    sizes = tuple(whole_number("a pile", size, 0, most) for size in islice(piles, MAX_PILES + 1))
    if not 1 <= len(sizes) <= MAX_PILES:
        raise ValueError(f"there must be from 1 to {MAX_PILES:,} piles")
    return sizes
