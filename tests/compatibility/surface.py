"""Describes all that a program can rely on: names, signatures, flags and JSON fields."""

import dataclasses
import enum
import importlib
import inspect
import json
import shlex
import sys

import click

from gomoku_fast._cli.main import gomoku
from nim._cli.main import drnim
from tests.commands import run

PACKAGES = ("gomoku_fast", "gomoku_fast.players", "gomoku_fast.rl", "nim", "nim.rl")
SPECIAL_METHODS = {"__getitem__", "__len__", "__iter__", "__copy__", "__str__"}
JSON_COMMANDS = (
    "gomoku count -m 3 -n 3 -k 3 --json",
    "gomoku count -m 3 -n 3 -k 3 --dry-run --json",
    "gomoku count -m 3 -n 3 -k 3 --by-move --json",
    "gomoku analyse -m 3 -n 3 -k 3 --moves b2b1 --json",
    "gomoku chances -m 3 -n 3 -k 3 --json",
    "gomoku perft -m 3 -n 3 -k 3 --depth 2 --json",
    "gomoku positions -m 3 -n 3 -k 3 --json",
    "gomoku solve -m 3 -n 3 -k 3 --gravity --all --line --json",
    "gomoku estimate -m 3 -n 3 -k 3 --runs 4 --json",
    "gomoku simulate -m 3 -n 3 -k 3 --games 10 --json",
    "gomoku show --moves h8 --json",
    "gomoku solve -m 3 -n 3 -k 3 --json",
    "drnim count --piles 5 --json",
    "drnim solve --piles 5 --json",
    "drnim tournament --rules base --json",
)


def public_names():
    """Everything in an __all__, by its dotted name."""
    modules = map(importlib.import_module, PACKAGES)
    return {f"{m.__name__}.{name}": getattr(m, name) for m in modules for name in m.__all__}


def parameters(function):
    """Each as [name, kind, default]; None for something that has no signature to read."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [[p.name, p.kind.name, None if p.default is p.empty else repr(p.default)] for p in found]


def members(kind):
    """The parameters of each public method of a class, and None for its other members."""
    if issubclass(kind, enum.Enum):
        return dict.fromkeys([*kind.__members__, *(n for n in vars(kind) if n[0] != "_")])
    ours = [base for base in kind.__mro__ if base.__module__.startswith(PACKAGES)]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    wanted = sorted(name for name in names if name[0] != "_" or name in SPECIAL_METHODS)
    return {name: parameters(getattr(kind, name, None)) for name in wanted}


def signatures():
    """The parameters of every public function, class and method."""
    found = {}
    for name, value in public_names().items():
        found[name] = parameters(value)
        if isinstance(value, type):
            found |= {f"{name}.{member}": each for member, each in members(value).items()}
    return found


def callables():
    """Every public function, class and method, by its dotted name."""
    found = {name: value for name, value in public_names().items() if callable(value)}
    for name, kind in list(found.items()):
        for member in members(kind) if isinstance(kind, type) else ():
            if inspect.isroutine(method := getattr(kind, member, None)):
                found[f"{name}.{member}"] = method
    return found


def base_classes():
    """The public or built-in classes that each public exception can be caught as."""
    names = public_names()
    errors = {n: v for n, v in names.items() if isinstance(v, type) and issubclass(v, Exception)}
    return {name: sorted(base.__name__ for base in kind.__mro__) for name, kind in errors.items()}


def flags():
    """For each command, its flags, and each choice as "--flag choice"."""
    found = {}
    for program in (gomoku, drnim):
        for command in (program, *program.commands.values()):
            words = found[f"{program.name} {command.name}"] = []
            for option in command.params:
                takes = "" if getattr(option, "is_flag", False) else " VALUE"
                words += [name + takes for name in option.opts + option.secondary_opts]
                if isinstance(option.type, click.Choice):
                    words += [f"{option.opts[-1]} {choice}" for choice in option.type.choices]
    return found


def field_types(value, path=""):
    """Such as "by_length[].draws: str", for each leaf of some JSON."""
    if isinstance(value, dict):
        return {t for key, item in value.items() for t in field_types(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {t for item in value for t in field_types(item, f"{path}[]")}
    return {f"{path[1:]}: {type(value).__name__}"}


def json_fields(command):
    """The fields that a command prints, with their types."""
    bots = [f"{shlex.quote(sys.executable)} -m nim bot"] * 2
    words = shlex.split(command) + (bots if "tournament" in command else [])
    return sorted(field_types(json.loads(run(*words).stdout)))
