"""Results as CSV, in which no text can become a formula when a spreadsheet opens it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

from gomoku_fast._runtime.language import in_english, tr
from gomoku_fast._terminal.options import Decorator, print_json
from gomoku_fast._terminal.text import printable

_NAMES = ("bot", "file")  # the columns in which 007 or 1-2 must not become a number or a date
_NUMBER_LIKE = re.compile(r"[-\d\s.,:/%eE]+|true|false", re.IGNORECASE)
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-+=@])')  # Dutch spreadsheets split at ;


def csv_option(help: str) -> Decorator:
    """The flag --csv."""
    return click.option("--csv", "as_csv", is_flag=True, help=help)


def check_one_format(as_json: bool, as_csv: bool) -> None:
    """Refuse both flags together."""
    if as_json and as_csv:
        raise click.UsageError(tr("give either --json or --csv, not both"))


def csv_line(columns: Sequence[str], row: Mapping[str, Any] | None = None) -> str:
    """Those fields of a row, or without one the headings."""
    cells = columns if row is None else [_cell(name, row.get(name)) for name in columns]
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow(cells)
    return line.getvalue()


def print_csv(rows: Iterable[Mapping[str, Any]]) -> None:
    """Print rows under the names of the fields of the fullest."""
    listed = list(rows)
    columns = max((list(row) for row in listed), key=len)
    click.echo("".join(csv_line(columns, row) for row in [None, *listed]), nl=False)


def print_files(rows: list[dict[str, Any]], as_csv: bool, **more: Any) -> None:
    """Print a row for each file: as CSV, or in English under `files`, with `more` of the JSON."""
    if as_csv:
        return print_csv(rows)
    files = [{name: in_english(value) for name, value in row.items()} for row in rows]
    print_json(more | {"files": files})


def _cell(column: str, value: Any) -> Any:
    """Words are joined by spaces, and anything deeper is JSON. An apostrophe marks text."""
    if isinstance(value, list | tuple):
        value = " ".join(value) if all(type(item) is str for item in value) else json.dumps(value)
    if not isinstance(value, str):
        return value
    text = in_english(value)
    if column in _NAMES and _NUMBER_LIKE.fullmatch(text):
        text = f"'{text}"
    return _FORMULA_START.sub("'", text if text.isprintable() else printable(text))
