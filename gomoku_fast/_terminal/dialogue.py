"""Printed lines and typed answers, for both consoles."""

import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TextIO, TypeVar

import click

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import dutch, phrase, tr
from gomoku_fast._terminal.streams import LineReader
from gomoku_fast._terminal.text import either, reason

T = TypeVar("T")

_LONGEST_ANSWER = 10_000
YES_OR_NO = {"yes": True, "y": True, "ja": True, "j": True, "no": False, "n": False, "nee": False}
_QUIT_WORDS = frozenset({"quit", "exit", "stop"})


class Leave(Exception):
    """The user typed quit, or the input ended. The program ends with status 0."""


def read_number(text: str, least: int, most: int) -> int:
    """A typed whole number within the bounds; otherwise a ValueError that explains."""
    wanted = tr("a whole number from {least:,} to {most:,}", least=least, most=most)
    if not text:
        raise ValueError(tr("type {wanted}", wanted=wanted))
    if not re.fullmatch(r"[+-]?[0-9]+", text):
        fault = phrase("{text} is not a whole number; type one from {least:,} to {most:,}")
        raise ValueError(tr(fault, text=brief(text), least=least, most=most))
    if len(text) > 100 or not least <= int(text) <= most:
        raise ValueError(
            tr("{text} is out of range; type {wanted}", text=brief(text), wanted=wanted)
        )
    return int(text)


class Dialogue:
    """Asks until an answer is acceptable. Tests pass streams with scripted answers."""

    def __init__(self, answers: TextIO | None = None, output: TextIO | None = None) -> None:
        self._answers = answers or sys.stdin
        self._output = output or sys.stdout
        self._lines = LineReader(self._answers, _LONGEST_ANSWER)

    def say(self, text: str = "") -> None:
        """Print a line. Styles from click.style survive only on a colour terminal."""
        click.echo(text, self._output, color=wants_colour(self._output))

    def read(self, prompt: str) -> str:
        """One answer without its surrounding spaces; Leave on `quit` or at the end of input."""
        at_terminal = self._answers is sys.stdin and sys.stdin.isatty()
        if at_terminal and self._output is sys.stdout and sys.stdout.isatty():
            line = _edited_line(prompt)
        else:
            click.echo(prompt, self._output, nl=False, color=wants_colour(self._output))
            line = self._lines.read()
        if not line or not at_terminal:
            self.say()  # no terminal has echoed the end of the line
        answer = line.strip().lstrip("\ufeff")
        if not line or answer.lower() in _QUIT_WORDS:
            raise Leave
        return answer

    def complain(self, error: Exception | str) -> None:
        """Explain a wrong answer, as a sentence. On a terminal its lines break between words."""
        text = tr("Sorry, {reason}.", reason=reason(error).rstrip("."))
        if self._output.isatty():
            width = max(shutil.get_terminal_size().columns - 1, 1)
            text = textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
        self.say(click.style(text, fg="yellow"))

    @contextmanager
    def back_to_prompt(self) -> Iterator[None]:
        """However the enclosed job is cut short, by Ctrl-C or by a budget, the game goes on."""
        try:
            yield
        except KeyboardInterrupt:
            self.say("\n" + tr("Stopped. The game is as it was."))
        except (BudgetExceeded, MemoryError) as error:
            self.complain(error)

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
        """Ask for one of the lower-case keys of `options`, or the start of exactly one.

        A key that is a `phrase` may be answered in Dutch too, whatever the language.
        """

        def in_dutch(word: str) -> set[str]:
            return {name for name in options if dutch(name).startswith(word)}

        def parse(text: str) -> T:
            word = text.lower()
            english = {name for name in options if name.startswith(word)}
            shown = {name for name in options if tr(name).startswith(word)}
            names = [word] if word in options else [*(shown or english or in_dutch(word))]
            if len(names) != 1:
                choices = either([tr(name) for name in options])
                raise ValueError(
                    tr("{text} is not a choice; type {choices}", text=brief(text), choices=choices)
                )
            return options[names[0]]

        return self.ask(question, parse, default and tr(default))

    def ask_yes_no(self, question: str, default: bool) -> bool:
        """Ask for yes or no, in English or Dutch."""

        def parse(text: str) -> bool:
            if text.lower() not in YES_OR_NO:
                raise ValueError(tr("{text} is not an answer; type yes or no", text=brief(text)))
            return YES_OR_NO[text.lower()]

        return self.ask(question, parse, tr("yes") if default else tr("no"))


def _edited_line(prompt: str) -> str:
    """A line from the terminal, with the arrow keys and history where Python has them."""
    with suppress(ImportError):
        import readline  # noqa: F401  (importing it is what turns editing on)
    try:
        return input(click.unstyle(prompt)) + "\n"  # colour codes would count as width
    except EOFError:
        return ""


def wants_colour(stream: TextIO) -> bool:
    """Whether `stream` is a terminal whose user has not turned colour off."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
