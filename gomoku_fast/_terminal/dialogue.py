"""Printed lines and typed answers, for both consoles."""

import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import TextIO, TypeVar

import click

from gomoku_fast._core.checks import brief

T = TypeVar("T")

_LONGEST_ANSWER = 10_000
_YES_NO = {"yes": True, "y": True, "ja": True, "j": True, "no": False, "n": False, "nee": False}
_QUIT_WORDS = frozenset({"quit", "exit"})


class Leave(Exception):
    """The user typed quit, or the input ended. The program ends with status 0."""


def read_number(text: str, least: int, most: int) -> int:
    """A typed whole number within the bounds; otherwise a ValueError that explains."""
    wanted = f"a whole number from {least:,} to {most:,}"
    if not re.fullmatch(r"[+-]?[0-9]+", text):
        raise ValueError(f"{brief(text)} is not {wanted}" if text else f"type {wanted}")
    if len(text) > 100 or not least <= int(text) <= most:
        raise ValueError(f"{brief(text)} is out of range; type {wanted}")
    return int(text)


class Dialogue:
    """Asks until an answer is acceptable. Tests pass streams with scripted answers."""

    def __init__(self, answers: TextIO | None = None, output: TextIO | None = None) -> None:
        self._answers = answers or sys.stdin
        self._output = output or sys.stdout

    def say(self, text: str = "") -> None:
        """Print a line. Styles from click.style survive only on a colour terminal."""
        click.echo(text, self._output, color=wants_colour(self._output))

    def read(self, prompt: str) -> str:
        """One answer without its surrounding spaces; Leave on `quit` or at the end of input."""
        click.echo(prompt, self._output, nl=False, color=wants_colour(self._output))
        line = rest = self._answers.readline(_LONGEST_ANSWER) if self._answers else ""
        while len(rest) == _LONGEST_ANSWER and not rest.endswith("\n"):
            rest = self._answers.readline(_LONGEST_ANSWER)
        if not line or not self._answers.isatty():
            self.say()  # no terminal has echoed the end of the line
        answer = line.strip().lstrip("\ufeff")
        if not line or answer.lower() in _QUIT_WORDS:
            raise Leave
        return answer

    def complain(self, error: Exception | str) -> None:
        """Explain a wrong answer, as a sentence."""
        self.say(click.style(f"Sorry, {str(error).rstrip('.')}.", fg="yellow"))

    def ask(self, question: str, parse: Callable[[str], T], default: str | None = None) -> T:
        """Ask until `parse` raises no ValueError. Enter gives the default, if there is one."""
        prompt = f"{question} " if default is None else f"{question} [{default}] "
        while True:
            try:
                return parse(self.read(prompt) or default or "")
            except ValueError as error:
                self.complain(error)

    def ask_number(self, question: str, least: int, most: int, default: int | None = None) -> int:
        """Ask for a whole number within the bounds."""
        shown = None if default is None else str(default)
        return self.ask(question, lambda text: read_number(text, least, most), shown)

    def ask_choice(self, question: str, options: Mapping[str, T], default: str | None = None) -> T:
        """Ask for one of the lower-case keys of `options`, or the start of exactly one."""

        def parse(text: str) -> T:
            word = text.lower()
            names = [word] if word in options else [n for n in options if n.startswith(word)]
            if len(names) != 1:
                raise ValueError(f"{brief(text)} is not a choice; type {' or '.join(options)}")
            return options[names[0]]

        return self.ask(question, parse, default)

    def ask_yes_no(self, question: str, default: bool) -> bool:
        """Ask for yes or no, in English or Dutch."""

        def parse(text: str) -> bool:
            if text.lower() not in _YES_NO:
                raise ValueError(f"{brief(text)} is not an answer; type yes or no")
            return _YES_NO[text.lower()]

        return self.ask(question, parse, "yes" if default else "no")


def wants_colour(stream: TextIO) -> bool:
    """Whether `stream` is a terminal whose user has not turned colour off."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
