"""Finds every message of a package. `python -m tests.locale.messages` lists the untranslated."""

import ast
import inspect
import re
from pathlib import Path

import polib

import gomoku_fast
from gomoku_fast._cli.main import gomoku
from gomoku_fast._terminal.language_flag import with_help
from gomoku_fast._web.server import MESSAGE
from nim._cli.main import drnim

ROOT = Path(gomoku_fast.__file__).parents[1]
PROGRAMS = {"gomoku_fast": gomoku, "nim": drnim}
TEMPLATES = {
    "tr": 1,
    "phrase": 1,
    "tr_plural": 2,
}  # how many of its arguments a function translates


def messages(package):
    """Each message as a tuple: its template, and its plural if it has one."""
    for path in sorted((ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and (
                count := TEMPLATES.get(getattr(node.func, "id", ""))
            ):
                assert not isinstance(node.args[0], ast.JoinedStr), f"an f-string in {path}"
                if isinstance(node.args[0], ast.Constant):
                    yield tuple(argument.value for argument in node.args[:count])
    for path in (ROOT / package).rglob("*.html"):
        yield from ((text,) for text in MESSAGE.findall(path.read_text("utf-8")))
    for command in (PROGRAMS[package], *PROGRAMS[package].commands.values()):
        yield from ((inspect.cleandoc(owner.help),) for owner in with_help(command))


def catalogue():
    """The entries of all Dutch .po files, by their message."""
    files = [
        polib.pofile(str(path)) for name in PROGRAMS for path in (ROOT / name).glob("_locale/*.po")
    ]
    entries = [entry for file in files for entry in file.translated_entries()]
    return {tuple(filter(None, (e.msgid, e.msgid_plural))): e for e in entries}


def untranslated(package):
    known = catalogue()
    return [message for message in dict.fromkeys(messages(package)) if message not in known]


def fields(template):
    return set(re.findall(r"\{[^}]*\}", template))


if __name__ == "__main__":
    for name in PROGRAMS:
        print(*untranslated(name), sep="\n")
