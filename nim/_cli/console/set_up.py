"""The questions before a game."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.dialogue import Dialogue, read_number
from gomoku_fast._terminal.text import printable
from nim._cli.console.wording import EXTENSIONS, FLEXIBLE
from nim._game.notation import read_rules, rule_names
from nim._game.position import Rules
from nim._public_game import FOUR_PILES, ONE_PILE

DOCTOR = "Dr. NIM"
DOCTOR_LEVELS = (phrase("perfect"), phrase("easy"))
MIN_STONES, MAX_STONES = 6, 1_000_000
MIN_PILES, MAX_PILES = 2, 100
LONGEST_NAME = 60
_OPPONENTS = {"human": 1, "mens": 1, "computer": 2}  # words for the numbers in the menu


def _default_names() -> tuple[str, str]:
    """The names of people who give none."""
    return tr("Player {number}", number=1), tr("Player {number}", number=2)


@dataclass(frozen=True)
class SetUp:
    """The answers. With a `level`, Dr. NIM plays in place of the second of the `humans`."""

    level: str | None = None
    humans: tuple[str, str] = field(default_factory=_default_names)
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
        raise ValueError(tr("a name needs at least one visible character"))
    if len(name) > LONGEST_NAME:
        raise ValueError(
            tr("a name can have at most {longest_name} characters", longest_name=LONGEST_NAME)
        )
    for other in taken:
        if _identity(name) == _identity(other):
            raise ValueError(
                tr("the other player is already called {other}", other=printable(other))
            )
    return name


def _identity(name: str) -> str:
    """What is left of a name without letter case, spacing and invisible characters."""
    folded = unicodedata.normalize("NFKC", printable(name)).casefold()
    return " ".join("".join(c for c in folded if unicodedata.category(c) != "Cf").split())


def _free_name(wanted: str, first: str) -> str:
    """A default for the second player that differs from the first player's name."""
    return next(name for name in (wanted, *_default_names()) if _identity(name) != _identity(first))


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
        problem = phrase("you can play with at most {max_piles} piles of {max_stones:,} stones")
        raise ValueError(tr(problem, max_piles=MAX_PILES, max_stones=MAX_STONES))
    if not any(piles):
        raise ValueError(tr("a game needs at least one stone"))
    computer = DOCTOR if level else bot_name
    if len(names) > (1 if computer else 2):
        raise ValueError(tr("you gave more names than there are people playing"))
    taken = [computer] if computer else []
    first = checked_name(names[0], taken) if names else _default_names()[0]
    second = (
        checked_name(names[1], [first]) if names[1:] else _free_name(_default_names()[1], first)
    )
    return SetUp(level, (first, bot_name or second), piles, rules=rules)


def ask_set_up(dialogue: Dialogue, last: SetUp) -> SetUp:
    """Ask everything, with the last answers as defaults."""
    level = _ask_opponent(dialogue, last.level)
    humans = _ask_names(dialogue, level is not None, last.humans)
    dialogue.say("\n" + tr("  1  one pile of 20 stones\n  2  four piles of 15 stones"))
    question = tr("Which game do you want to play?")
    several = dialogue.ask_number(question, 1, 2, min(len(last.piles), 2)) == 2
    piles: tuple[int, ...] = FOUR_PILES if several else ONE_PILE
    dialogue.say("\n" + tr("You can extend the game with extra rules. Answer yes or no to each."))
    flexible = dialogue.ask_yes_no(
        tr("Flexible: do you want to choose the size of the game?"), last.flexible
    )
    if flexible:
        dialogue.say(tr(FLEXIBLE))
        piles = _ask_piles(dialogue, last.piles if (len(last.piles) > 1) == several else piles)
    return SetUp(level, humans, piles, flexible, _ask_rules(dialogue, several, last.rules))


def _ask_opponent(dialogue: Dialogue, last_level: str | None) -> str | None:
    """Dr. NIM's level, or None for two people."""

    def read(text: str) -> int:
        return _OPPONENTS.get(text.lower()) or read_number(text, 1, 2)

    dialogue.say("\n" + tr("  1  two players\n  2  one player against Dr. NIM"))
    if dialogue.ask(tr("Who plays?"), read, "2" if last_level else "1") == 1:
        return None
    question = tr("How well does Dr. NIM play: perfect, or easy (he makes mistakes)?")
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
        return ask(tr("What is your name?"), last[0], [DOCTOR]), last[1]
    first = ask(tr("What is the first player's name?"), last[0], [])
    return first, ask(tr("What is the second player's name?"), _free_name(last[1], first), [first])


def _ask_piles(dialogue: Dialogue, default: tuple[int, ...]) -> tuple[int, ...]:
    """Equal piles, one or several like `default`."""
    bounds = {"least": MIN_STONES, "most": MAX_STONES}
    piles, question = 1, tr("How many stones ({least} to {most:,})?", **bounds)
    if len(default) > 1:
        question = tr("How many piles ({least} to {most:,})?", least=MIN_PILES, most=MAX_PILES)
        piles = dialogue.ask_number(question, MIN_PILES, MAX_PILES, len(default))
        question = tr("How many stones on each pile ({least} to {most:,})?", **bounds)
    return (dialogue.ask_number(question, MIN_STONES, MAX_STONES, default[0]),) * piles


def _ask_rules(dialogue: Dialogue, several_piles: bool, last: Rules) -> Rules:
    """Ask for each extension, and explain those chosen."""
    questions = {
        "no-repeat": tr("No repeat: must a player take a different amount each turn?"),
        "add-stones": tr("Add stones: may each player put some stones back, once a game?"),
    }
    if several_piles:
        questions["extra-turn"] = tr("Extra turn: does a player who empties a pile move again?")
    chosen = []
    for name, question in questions.items():
        if dialogue.ask_yes_no(question, name in rule_names(last)):
            dialogue.say(tr(EXTENSIONS[name]))
            chosen.append(name)
    return read_rules(chosen)
