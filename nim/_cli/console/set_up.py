"""The questions before a game."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from gomoku_fast._terminal.dialogue import Dialogue
from gomoku_fast._terminal.text import printable
from nim._cli.console.wording import EXTENSIONS, FLEXIBLE
from nim._game.notation import read_rules, rule_names
from nim._game.position import Rules
from nim._public_game import FOUR_PILES, ONE_PILE

DOCTOR = "Dr. NIM"
DEFAULT_NAMES = ("Player 1", "Player 2")
DOCTOR_LEVELS = ("perfect", "easy")
MIN_STONES, MAX_STONES = 6, 1_000_000
MIN_PILES, MAX_PILES = 2, 100
LONGEST_NAME = 60


@dataclass(frozen=True)
class SetUp:
    """The answers. With a `level`, Dr. NIM plays in place of the second of the `humans`."""

    level: str | None = None
    humans: tuple[str, str] = DEFAULT_NAMES
    piles: tuple[int, ...] = ONE_PILE
    flexible: bool = False
    rules: Rules = field(default_factory=Rules)

    @property
    def names(self) -> tuple[str, str]:
        """The two who play, ready to print."""
        return printable(self.humans[0]), DOCTOR if self.level else printable(self.humans[1])


def checked_name(name: str, taken: Sequence[str]) -> str:
    """`name` without its surrounding spaces, unless it cannot be told from one that is taken."""
    name = name.strip()
    if not _identity(name):
        raise ValueError("a name needs at least one visible character")
    if len(name) > LONGEST_NAME:
        raise ValueError(f"a name has at most {LONGEST_NAME} characters")
    for other in taken:
        if _identity(name) == _identity(other):
            raise ValueError(f"the other player is already called {printable(other)}")
    return name


def _identity(name: str) -> str:
    """What is left of a name without letter case, spacing and invisible characters."""
    folded = unicodedata.normalize("NFKC", printable(name)).casefold()
    return " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())


def _free_name(wanted: str, first: str) -> str:
    """A default for the second player that differs from the first player's name."""
    return next(name for name in (wanted, *DEFAULT_NAMES) if _identity(name) != _identity(first))


def given_set_up(
    level: str | None,
    names: Sequence[str],
    piles: tuple[int, ...] | None,
    rules: Rules,
    bot_name: str | None = None,
) -> SetUp:
    """A set-up from flags, with defaults for the rest. Its piles may be small or unequal."""
    piles = piles or ONE_PILE
    if len(piles) > MAX_PILES or max(piles) > MAX_STONES:
        raise ValueError(f"the console plays at most {MAX_PILES} piles of {MAX_STONES:,} stones")
    if not any(piles):
        raise ValueError("a game needs at least one stone")
    computer = DOCTOR if level else bot_name
    if len(names) > (1 if computer else 2):
        raise ValueError("there are more names than people who play")
    taken = [computer] if computer else []
    first = checked_name(names[0], taken) if names else DEFAULT_NAMES[0]
    second = checked_name(names[1], [first]) if names[1:] else _free_name(DEFAULT_NAMES[1], first)
    return SetUp(level, (first, bot_name or second), piles, rules=rules)


def ask_set_up(dialogue: Dialogue, last: SetUp) -> SetUp:
    """Ask everything, with the last answers as defaults."""
    level = _ask_opponent(dialogue, last.level)
    humans = _ask_names(dialogue, level is not None, last.humans)
    dialogue.say("\n  1  one pile of 20 stones\n  2  four piles of 15 stones")
    several = dialogue.ask_number("Which form?", 1, 2, min(len(last.piles), 2)) == 2
    piles: tuple[int, ...] = FOUR_PILES if several else ONE_PILE
    dialogue.say("\nNow the extensions. Answer yes or no to each.")
    flexible = dialogue.ask_yes_no("Flexible: choose the size yourself?", last.flexible)
    if flexible:
        dialogue.say(FLEXIBLE)
        piles = _ask_piles(dialogue, last.piles if (len(last.piles) > 1) == several else piles)
    return SetUp(level, humans, piles, flexible, _ask_rules(dialogue, several, last.rules))


def _ask_opponent(dialogue: Dialogue, last_level: str | None) -> str | None:
    """Dr. NIM's level, or None for two people."""
    dialogue.say(f"\n  1  two players\n  2  one player against {DOCTOR}")
    if dialogue.ask_number("Who plays?", 1, 2, 2 if last_level else 1) == 1:
        return None
    question = f"How well does {DOCTOR} play: perfect, or easy (he makes mistakes)?"
    levels = {level: level for level in DOCTOR_LEVELS}
    return dialogue.ask_choice(question, levels, last_level or DOCTOR_LEVELS[0])


def _ask_names(dialogue: Dialogue, against_doctor: bool, last: tuple[str, str]) -> tuple[str, str]:
    """The names of both people. Against Dr. NIM the second is kept for a later game."""

    def ask(question: str, default: str, taken: list[str]) -> str:
        shown = printable(default)
        return dialogue.ask(
            question, lambda text: checked_name(default if text == shown else text, taken), shown
        )

    if against_doctor:
        return ask("What is your name?", last[0], [DOCTOR]), last[1]
    first = ask("What is the first player's name?", last[0], [])
    return first, ask("What is the second player's name?", _free_name(last[1], first), [first])


def _ask_piles(dialogue: Dialogue, default: tuple[int, ...]) -> tuple[int, ...]:
    """Equal piles, one or several like `default`."""
    piles, question = 1, "How many stones"
    if len(default) > 1:
        bounds = f"({MIN_PILES} to {MAX_PILES})"
        piles = dialogue.ask_number(f"How many piles {bounds}?", MIN_PILES, MAX_PILES, len(default))
        question += " on each pile"
    question += f" ({MIN_STONES} to {MAX_STONES:,})?"
    return (dialogue.ask_number(question, MIN_STONES, MAX_STONES, default[0]),) * piles


def _ask_rules(dialogue: Dialogue, several_piles: bool, last: Rules) -> Rules:
    """Ask for each extension, and explain those chosen."""
    questions = {
        "no-repeat": "No repeat: never take the same amount twice in a row?",
        "add-stones": "Add stones: put some back, once a game?",
    }
    if several_piles:
        questions["extra-turn"] = "Extra turn: move again after emptying a pile?"
    chosen = []
    for name, question in questions.items():
        if dialogue.ask_yes_no(question, name in rule_names(last)):
            dialogue.say(EXTENSIONS[name])
            chosen.append(name)
    return read_rules(chosen)
