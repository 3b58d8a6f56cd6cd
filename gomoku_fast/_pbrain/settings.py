"""What the manager says with INFO: the rule, the limits and the clocks."""

import math

from gomoku_fast._engine.evaluation import DEFAULT_MOVE_TIME
from gomoku_fast._game.rules import RULE_NUMBERS
from gomoku_fast._pbrain.lines import read_numbers, split_word

_MAY_BE_NEGATIVE = ("time_left", "max_node", "max_depth")
_KEYS = ("timeout_turn", "timeout_match", "max_memory", "thread_num", "rule", "show_detail")
_RULES = {number: name for name, number in RULE_NUMBERS.items()}
_YIXIN_RULES = {**_RULES, 2: "renju"}  # to other managers, 2 is continuous play

_SHARE_OF_MATCH = 1 / 15  # of the time left, for one move
_RESERVE = 0.3  # of the match clock, for start-up and for the instant moves of a long game
_SHARE_KEPT = 0.97  # of a move's time; the rest and the margin are for the pipes and the scheduler
_MARGIN = 0.02
_SHORTEST = 0.001


class UnplayableRule(ValueError):
    """The manager asks for a rule that the engine does not play."""


class Settings:
    """The values last given. INFO has no reply, so its faults wait for a request to move."""

    def __init__(self) -> None:
        self._values: dict[str, int] = {}
        self._faults: dict[str, str] = {}  # by key
        self._spent = 0.0  # seconds of thought since time_left was given, or the game began
        self.is_yixin = False  # whether the manager speaks as Yixin-Board does

    def note(self, text: str) -> None:
        """Take in "key value"; an unknown key is ignored."""
        word, value = split_word(text)
        key = word.lower()
        if key not in _KEYS + _MAY_BE_NEGATIVE:
            return
        try:
            (number,) = read_numbers(value, "a value")
            if number < 0 and key not in _MAY_BE_NEGATIVE:
                raise ValueError("the value must not be negative")
        except ValueError as error:
            self._faults[key] = f"INFO {key}: {error}"
            return
        self._faults.pop(key, None)
        self._values[key] = number
        if key == "time_left":
            self._spent = 0.0

    @property
    def rule(self) -> str | None:
        """The rule, if it is one of ours."""
        rules = _YIXIN_RULES if self.is_yixin else _RULES
        return None if "rule" in self._faults else rules.get(self._values.get("rule", 0))

    def checked_rule(self) -> str:
        """The rule. Raises for a bad INFO line, once, and for a rule that is not ours, always."""
        if self.rule is None:
            known = ", ".join(f"{number} ({name})" for number, name in _RULES.items())
            fault = self._faults.get("rule", f"rule {self._values.get('rule')} is not supported")
            raise UnplayableRule(f"{fault}; the rules are {known}")
        if faults := self._faults:
            self._faults = {}
            raise ValueError("; ".join(faults.values()))
        return self.rule

    def limit(self, key: str) -> int | None:
        """A value such as max_memory, or None if it is not above 0."""
        return max(0, self._values.get(key, 0)) or None

    def end_game(self) -> None:
        """Forget the match clock of the game that was played, unless it was set since."""
        if self._spent:
            self._values.pop("time_left", None)
        self._spent = 0.0

    def spend(self, seconds: float) -> None:
        """Run down the match clock, for a manager that does not send time_left each move."""
        self._spent += seconds

    def move_time(self) -> float:
        """The seconds to think about the next move."""
        turn = self._values.get("timeout_turn", 1000 * DEFAULT_MOVE_TIME) / 1000
        allowed = min(turn, (self._time_left() - _RESERVE) * _SHARE_OF_MATCH)
        return max(_SHORTEST, allowed * _SHARE_KEPT - _MARGIN)

    def _time_left(self) -> float:
        """The seconds on the match clock."""
        match, left = self._values.get("timeout_match"), self._values.get("time_left")
        if left is None or (match == 0 and left <= 0):
            return match / 1000 - self._spent if match else math.inf
        return left / 1000 - self._spent
