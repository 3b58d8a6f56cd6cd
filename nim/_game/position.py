"""Rule sets and positions: frozen values that check themselves."""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import KW_ONLY, dataclass, field, fields
from itertools import islice
from typing import Any, TypeVar

from gomoku_fast._runtime.checks import brief, flag, instance, whole_number
from gomoku_fast._runtime.errors import WrongType
from gomoku_fast._runtime.language import tr
from nim._game.moves import MOST
from nim._game.picture import draw_svg

T = TypeVar("T")

MAX_PILES = 10_000
MAX_STONES = 10**18  # on one pile, before any are added
EXTENSION_FIELDS = ("no_repeat", "add_stones", "extra_turn")


@dataclass(frozen=True)
class Rules:
    """The rules of a game. With the defaults it is the exercise's base game.

    `max_take` is the largest take, or None for any amount. Under `misere` the last stone loses.
    Neither combines with the first three, which are the exercise's extensions.
    """

    no_repeat: bool = False
    add_stones: bool = False
    extra_turn: bool = False
    max_take: int | None = MOST  # a pickle without the last two fields reads these defaults
    misere: bool = False

    def __post_init__(self) -> None:
        for name in (*EXTENSION_FIELDS, "misere"):
            object.__setattr__(self, name, flag(name, getattr(self, name)))
        if self.max_take is not None:
            most = whole_number("max_take", self.max_take, 1, MAX_STONES)
            object.__setattr__(self, "max_take", most)
        if is_variant(self) and any(getattr(self, name) for name in EXTENSION_FIELDS):
            raise ValueError(
                tr(
                    "no-repeat, add-stones and extra-turn work only if a move takes 1 "
                    "to 3 stones and the last stone wins, so they cannot be combined "
                    "with misère or another max-take"
                )
            )

    def __repr__(self) -> str:
        names = self.__match_args__ if is_variant(self) else EXTENSION_FIELDS
        return f"Rules({', '.join(f'{name}={getattr(self, name)}' for name in names)})"


def is_variant(rules: Rules) -> bool:
    """Whether these rules change the base game itself, where an extension only adds to it."""
    return rules.misere or rules.max_take != MOST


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

    def _repr_svg_(self) -> str:
        """The picture that a notebook shows."""
        return draw_svg(self.piles, captions(self))


def captions(position: Position) -> list[str]:
    """Sentences that say all about a position but its piles."""
    rules, player = position.rules, position.turn
    if not any(position.piles):
        return [f"Player {player if rules.misere else 1 - player} has won."]
    again = position.extra_turn
    lines = [f"Player {player} has an extra turn." if again else f"Player {player} is to move."]
    lines += [f"Rules: {', '.join(labels)}."] if (labels := rule_labels(rules)) else []
    for player in range(2):
        if ban := position.bans[player]:
            lines.append(f"Player {player} may not take {ban}.")
        if most := position.may_add[player]:
            lines.append(f"Player {player} may add up to {most}.")
    return lines


def rule_labels(rules: Rules) -> list[str]:
    """Each rule that differs from the base game, named as its flag is."""
    switches = (*EXTENSION_FIELDS, "misere")
    labels = [name.replace("_", "-") for name in switches if getattr(rules, name)]
    return labels if rules.max_take == MOST else [*labels, f"max-take {rules.max_take or 'any'}"]


def checked_fields(position: Position) -> tuple[Any, ...]:
    """The fields as plain values, if they make a position together."""
    instance("rules", position.rules, Rules)
    rules = Rules(*(getattr(position.rules, name) for name in Rules.__match_args__))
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
    sizes = tuple(
        whole_number(tr("a pile"), size, 0, most) for size in islice(piles, MAX_PILES + 1)
    )
    if not 1 <= len(sizes) <= MAX_PILES:
        raise ValueError(tr("there must be from 1 to {most:,} piles", most=MAX_PILES))
    return sizes
