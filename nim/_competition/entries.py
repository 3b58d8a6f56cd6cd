"""From what a teacher types to each bot's name and command."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.language import phrase, tr

_NAMED = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)
_PROMPT = re.compile(r"""^[^#\n]*\binput\(\s*+(?!\)|["']{2}\))""", re.MULTILINE)
_SHLEX_ERRORS = (phrase("No closing quotation"), phrase("No escaped character"))  # Python's words


@dataclass(frozen=True)
class BotCommand:
    """A bot as it was entered. `words` is the command, ready to run."""

    name: str
    command: str
    words: list[str]


def read_entries(texts: Sequence[str]) -> list[BotCommand]:
    """Each text is a file or a command, perhaps after `NAME=`. Equal names get a number."""
    files = [Path(os.path.abspath(text)) for text in texts if os.path.isfile(text)]
    entries: dict[str, BotCommand] = {}
    for text in texts:
        if os.path.isfile(text):
            wanted, command = _file_name(Path(os.path.abspath(text)), files), text
        else:
            wanted, command = named.groups() if (named := _NAMED.fullmatch(text)) else (text, text)
        name, number = wanted, 1
        while name in entries:
            number += 1
            name = f"{wanted} ({number})"
        entries[name] = BotCommand(name, command, _command_words(command))
    return list(entries.values())


def _file_name(file: Path, files: list[Path]) -> str:
    """The parts of a path that tell it from the other files of its name, or else that name."""
    namesakes = [other.parts for other in files if other.name == file.name]
    own_parts = [part for part in file.parts if not all(part in other for other in namesakes)]
    return "/".join(own_parts) or (file.stem == "bot" and file.parent.name) or file.stem


def _command_words(command: str) -> list[str]:
    """The words of a command whose program exists. Quotes group words, but no shell runs."""
    try:
        program, *arguments = [command] if os.path.isfile(command) else _split(command) or [""]
    except ValueError as error:
        problem = phrase("cannot read the command {command}: {reason}")
        raise ValueError(tr(problem, command=brief(command), reason=tr(str(error)))) from None
    if not program:
        raise ValueError(tr("a bot's command cannot be empty"))
    if _needs_python(program):
        return [sys.executable, os.path.abspath(program), *arguments]
    if shutil.which(program) is None:
        problem = phrase(
            "{program} is not a program that can be run, nor a Python file that exists; give "
            'each bot as a file or as one quoted command, such as "python bot.py"'
        )
        raise ValueError(tr(problem, program=brief(program)))
    return [program, *arguments]


def has_prompt(words: list[str]) -> bool:
    """Whether the Python code that a command runs calls input() with a prompt."""
    sources = [code for flag, code in pairwise(words) if flag == "-c"]
    for name in (word for word in words if word.lower().endswith(".py")):
        with suppress(OSError):
            sources.append(Path(name).read_text(errors="replace"))
    return any(map(_PROMPT.search, sources))


def _split(command: str) -> list[str]:
    """As shlex.split, except that on Windows a backslash belongs to a path and escapes nothing."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt":
        words.escape = ""
    return list(words)


def _needs_python(program: str) -> bool:
    """Whether this is a Python file that cannot be run by its own first line."""
    if not program.lower().endswith(".py") or not os.path.isfile(program):
        return False
    if os.name == "nt" or shutil.which(program) is None or not os.access(program, os.R_OK):
        return True
    with open(program, "rb") as file:
        return re.fullmatch(rb"#![^\r]*\n", file.readline(1000)) is None
