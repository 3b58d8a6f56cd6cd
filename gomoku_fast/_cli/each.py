"""One command for many positions: the lines of --each, or the boards in ranges of sizes."""

from __future__ import annotations

import hashlib
import json
import sys
from collections.abc import Callable
from contextvars import copy_context
from functools import partial, wraps
from io import BufferedReader
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import click

from gomoku_fast._cli.position import Start, position_options
from gomoku_fast._cli.ranges import number_or_list
from gomoku_fast._game.rules import combine_facts
from gomoku_fast._runtime.budget import share_memory, thread_count
from gomoku_fast._runtime.control import Control
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import tr, use_language
from gomoku_fast._runtime.workers import in_order, run_workers
from gomoku_fast._terminal import options, tables, text
from gomoku_fast._terminal.exits import BAD_INPUT, DONE, OVER_BUDGET

if TYPE_CHECKING:
    from gomoku_fast._records.record import Record

Fields: TypeAlias = dict[str, Any]

_SIZES = ("rows", "cols", "in_a_row")
_FOR_ONE_POSITION = ("output", "numbers", "candidates", "scheduler")
_OPTIONS = (
    tables.csv_option("Print the result as CSV."),
    options.json_option,
    options.threads_option,
    click.option(
        "--each",
        type=click.File("rb"),
        metavar="FILE",
        help="Answer each line of this file with a line of JSON; - is standard input.",
    ),
)


def many_positions(
    answer: Callable[..., Fields], columns: Callable[[Fields], str], ranges: bool = False
) -> options.Decorator:
    """As `position_options`, with --each, --threads, --json and --csv, and perhaps with ranges.

    `answer` takes a Record and the command's other flags, and gives the fields of the JSON.
    `columns` takes those flags, and names the fields that go in CSV.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        single = position_options(command, number_or_list if ranges else int)

        @wraps(single)
        def run(each: BufferedReader | None, as_csv: bool, **flags: Any) -> None:
            tables.check_one_format(flags["as_json"], as_csv)
            sizes = _sizes(flags.pop("sizes", None), {name: flags[name] for name in _SIZES})
            if each and sizes:
                raise click.UsageError(tr("give either --each or a range of sizes, not both"))
            if not (each or as_csv or sizes):
                return single(**flags)  # type: ignore[no-any-return]
            start = Start.taken_from(flags_left := flags | dict.fromkeys(_SIZES if sizes else ()))
            labels = ["input"] if each else _SIZES
            names = [*labels, *columns(flags).split(), "note", "error"]
            table = _Table(answer, flags_left, names if as_csv else None, bool(each or sizes))
            table.fill(start, each, sizes or [{}])

        own_options = vars(run).pop("__click_params__")
        for option in _OPTIONS:  # which click lists after those that follow them here
            option(run)
        vars(run)["__click_params__"] += own_options
        return run

    return decorate


def _sizes(boards: list[tuple[int, int]] | None, given: Fields) -> list[Fields]:
    """The sizes of each board, if --sizes or a range asks for a table."""
    if boards is None and not any(isinstance(value, list) for value in given.values()):
        return []
    choices = [each if isinstance(each, list) else [each] for each in given.values()]
    ranged = [dict(zip(_SIZES, size, strict=True)) for size in product(*choices)]
    listed = [{"rows": rows, "cols": cols} for rows, cols in boards or ()] or [{}]
    return [combine_facts("--sizes", board, size) for board in listed for size in ranged]


class _Table:
    """Prints a line for each position in order, as JSON or with some `columns` as CSV."""

    def __init__(
        self,
        answer: Callable[..., Fields],
        flags: Fields,
        columns: list[str] | None,
        has_many: bool,
    ) -> None:
        del flags["as_json"]
        for name in _FOR_ONE_POSITION:
            if flags.pop(name, None):
                raise click.UsageError(tr("--{flag} is for a single position", flag=name))
        self._answer, self._flags, self._columns, self._has_many = answer, flags, columns, has_many
        self._threads, self._failures = thread_count(flags.pop("threads")), set[int]()
        self._lines = [] if columns is None else [tables.csv_line(columns)]  # still to print

    def fill(self, start: Start, file: BufferedReader | None, sizes: list[Fields]) -> NoReturn:
        """Print the lines of a file, or else of the sizes, and exit. Bad input counts first."""
        from gomoku_fast._cli.count_options import counting

        try:
            with counting():  # for its warnings
                self._of_lines(start, file) if file else self._of_boards(start, sizes)
        finally:  # also after Ctrl-C
            self._print()
        raise click.exceptions.Exit(min(self._failures, default=DONE))

    def _of_boards(self, start: Start, sizes: list[Fields]) -> None:
        """One board after another, each with all threads and all memory."""
        for facts in [combine_facts("--board", start.facts, size) for size in sizes]:
            size, own = {name: facts.get(name) for name in _SIZES}, start._replace(facts=facts)
            self._lines.append(copy_context().run(self._line, size, own.record, self._threads))
            self._print()

    def _of_lines(self, start: Start, file: BufferedReader) -> None:
        """The lines that have arrived share the threads, and then more are read."""
        from gomoku_fast._records.lines import arriving_lines

        read = start.line_reader()
        for lines in arriving_lines(file):
            self._answer_all(lines, read)

    def _answer_all(self, lines: list[str], read: Callable[[str], Record]) -> None:
        """Each line is a job of its own, so its answer does not depend on the others."""
        control, workers = Control(), min(self._threads, len(lines))
        threads = 1 if self._flags.get("nodes") else self._threads // workers

        def answer(number: int) -> str:
            return self._line({"input": lines[number]}, partial(read, lines[number]), threads)

        def work(number: int) -> None:
            share_memory(self._flags.get("memory"), workers)
            share(number)

        share = in_order(control, answer, len(lines), self._lines.append)
        run_workers(control, work, workers, self._print)

    def _line(self, fields: Fields, make_record: Callable[[], Record], threads: int) -> str:
        """The line of one position, which may tell why it has no answer."""
        use_language("en")
        try:
            record = make_record()
            if "input" not in fields:
                fields = {name: getattr(record.board, name) for name in _SIZES}
            fields |= {"note": " ".join(record.notes)} if record.notes else {}
            fields |= self._answer(record, threads=threads, **self._flags_for(record))
        except (ValueError, BudgetExceeded, MemoryError) as error:
            fields["error"] = text.reason(error)
            self._failures.add(BAD_INPUT if isinstance(error, ValueError) else OVER_BUDGET)
        if self._columns:
            return tables.csv_line(self._columns, fields)
        return json.dumps(fields) + "\n"

    def _flags_for(self, record: Record) -> Fields:
        """The command's own flags. Among many positions, each has its own checkpoint folder."""
        if not (self._has_many and (folder := self._flags.get("checkpoint"))):
            return self._flags
        name = hashlib.sha256(str(record.board.position).encode()).hexdigest()[:12]
        return self._flags | {"checkpoint": Path(folder, name)}

    def _print(self) -> None:
        """Print the lines that are ready, while the workers may add more."""
        ready = self._lines[:]
        del self._lines[: len(ready)]
        sys.stdout.write("".join(ready))
        sys.stdout.flush()
