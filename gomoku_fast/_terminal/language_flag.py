"""The flag --lang, and the translation of a program's help."""

import copy
import inspect
import locale
import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import click

from gomoku_fast._runtime.language import LANGUAGES, tr, translate_libraries, use_language
from gomoku_fast._terminal.options import Decorator

_language_flag = partial(
    click.option,
    "--lang",
    type=click.Choice(LANGUAGES),
    expose_value=False,
    callback=lambda context, _, code: code and context.meta.update(language=code),
)
language_option: Decorator = _language_flag(
    help="English or Dutch (Nederlands).  [default: the terminal's locale]"
)


class BilingualGroup(click.Group):
    """A program whose commands take --lang too, although only its own help lists the flag."""

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """A copy of the command, with the flag added and its help in the chosen language."""
        if (command := copy.copy(super().get_command(ctx, cmd_name))) is None:
            return None
        command.params = list(map(copy.copy, command.params))
        _translate_help(command)
        return _language_flag(hidden=True)(command)


def choose_language(program: click.Command, arguments: Sequence[str]) -> None:
    """Act on --lang before click parses anything, so that its complaints are translated too."""
    words = [part for argument in arguments for part in argument.split("=", 1)]
    code = next((value for flag, value in pairwise(words) if flag == "--lang"), None)
    if code is None and sys.stdout.isatty():
        code = terminal_language()
    if code in LANGUAGES and code != "en":
        use_language(code)
        translate_libraries(code)
        _translate_help(program)


def _translate_help(command: click.Command) -> None:
    """Put the help of a command and of its flags in the chosen language."""
    for owner in with_help(command):
        owner.help = tr(inspect.cleandoc(owner.help))
    if command.epilog:
        start, heading, *commands = command.epilog.split("\n")
        command.epilog = "\n".join([start, tr(heading), *commands])


def with_help(command: click.Command) -> Iterator[Any]:
    """The command and its flags, as far as they have a help text."""
    return (each for each in (command, *command.params) if getattr(each, "help", None))


def asked_language() -> str:
    """The language that --lang names, before or after the present command, or else nothing."""
    return str(click.get_current_context().meta.get("language", ""))


def terminal_language() -> str:
    """The first of the user's languages that we speak, or else English."""
    names = map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    listed = next(filter(None, names), "")
    if not listed and sys.platform == "win32":  # which has a display language instead
        import ctypes

        listed = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    codes = (re.split("[-_.@]", name)[0] for name in listed.split(":"))
    return next((code for code in codes if code in LANGUAGES), "en")
