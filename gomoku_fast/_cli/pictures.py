"""The flags --output and --overwrite, of the commands that write a file."""

import os
from collections.abc import Collection
from pathlib import Path

import click

from gomoku_fast._runtime.checks import brief
from gomoku_fast._runtime.files import write_atomically
from gomoku_fast._runtime.language import phrase, tr
from gomoku_fast._terminal.options import Decorator
from gomoku_fast._terminal.text import printable

overwrite_option: Decorator = click.option(
    "--overwrite", is_flag=True, help="Replace that file if it exists."
)


def output_option(kinds: Collection[str], help: str, default: str | None = None) -> Decorator:
    """The flag for a file of one of the `kinds`. It refuses a bad one before any work is done."""

    def check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
        if path is None:
            return None
        if kind_of(path) not in kinds:
            endings = ", ".join(f".{kind}" for kind in kinds)
            problem = phrase("{name} must have one of these endings: {endings}")
            raise click.BadParameter(tr(problem, name=brief(path.name), endings=endings))
        if not path.parent.is_dir():
            raise click.BadParameter(tr("there is no folder {parent}", parent=path.parent))
        if not os.access(path.parent, os.W_OK):
            raise click.BadParameter(
                tr("the folder {parent} cannot be written", parent=path.parent)
            )
        return path

    file = click.Path(dir_okay=False, readable=False, writable=True, path_type=Path)
    return click.option("-o", "--output", type=file, default=default, callback=check, help=help)


def check_overwrite(path: Path | str | None, overwrite: bool) -> None:
    """Refuse a name that is taken, before any work is done."""
    if path and os.path.lexists(path) and not overwrite:
        advice = phrase("{name} exists already. Add --overwrite to replace it.")
        raise click.UsageError(tr(advice, name=path))


def kind_of(path: Path) -> str:
    """The format that a file's name asks for."""
    return path.suffix[1:].lower()


def write_picture(path: Path, picture: bytes, *, aside: bool) -> None:
    """Write the file and say so: `aside`, on standard error, if the output is for a program."""
    name = printable(str(path))
    message = tr("Replaced {name}", name=name) if path.exists() else tr("Wrote {name}", name=name)
    write_atomically(path.resolve(), picture)
    click.echo(message, err=aside)
