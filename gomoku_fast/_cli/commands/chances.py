"""`gomoku chances`: how random play ends, exactly, and whether a histogram agrees."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from gomoku_fast._cli.position import describe, position_options
from gomoku_fast._launch import exit_on_ctrl_c
from gomoku_fast._runtime.errors import BudgetExceeded
from gomoku_fast._runtime.language import local_digits, phrase, tr
from gomoku_fast._terminal import options, tables, text
from gomoku_fast._terminal.exits import BAD_INPUT
from gomoku_fast._terminal.progress import progress_bar

if TYPE_CHECKING:
    from fractions import Fraction

    from gomoku_fast._board import Board
    from gomoku_fast._statistics.chances import Chances
    from gomoku_fast._statistics.plausibility import ChiSquaredTest

_SHORT_FRACTION = 10**12  # a longer denominator is left to --json
_SMALLEST_P = 0.0001  # below it, the chi-squared distribution no longer gives the digits
_EXACT_SECONDS = 10  # for the reference of --check, unless --time-limit is given
_REFERENCE_GAMES, _REFERENCE_MOVES = 1_000_000, 400_000_000  # at most, in a simulated one
_SEED = 7_391_604_825  # which no histogram is likely to share
_SIMULATED = phrase(
    "The exact chances are out of reach. The reference is {games:,} simulated games."
)


@click.command(
    "chances",
    epilog=options.examples(
        "gomoku chances --board 4x4 -k 3 --gravity",
        "gomoku chances --board tic-tac-toe --check histogram.csv",
        "gomoku chances --check class/*.txt --csv",
    ),
)
@position_options
@click.option(
    "--check",
    "first_files",
    multiple=True,
    metavar="FILE...",
    help="Judge whether these histograms of game lengths fit random play.",
)
@click.argument("more_files", nargs=-1, metavar="")
@options.threads_option
@options.memory_option
@options.time_limit_option
@options.json_option
@tables.csv_option("Print the result as CSV.")
def command(
    board: Board,
    first_files: tuple[str, ...],
    more_files: tuple[str, ...],
    as_json: bool,
    as_csv: bool,
    **settings: Any,
) -> None:
    """Work out the exact chances of random play."""
    with exit_on_ctrl_c():
        from gomoku_fast._statistics.chances import chances

    tables.check_one_format(as_json, as_csv)
    if more_files and not first_files:
        raise click.UsageError(tr("put --check before the files"))
    if first_files:
        return _check(board, options.expanded(first_files + more_files), as_json, as_csv, settings)
    with progress_bar(phrase("Counting")) as progress:
        result = chances(board, progress=progress, **settings)
    if as_json:
        options.print_json(_exact_fields(result))
    elif as_csv:
        tables.print_csv(_fields(result, float)["by_length"])
    else:
        click.echo(f"{describe(board)}\n{_chances_text(result)}")


def _check(
    board: Board, files: list[str], as_json: bool, as_csv: bool, settings: dict[str, Any]
) -> None:
    """Judge each file. Among several, one that is unclear gets its error and stops nothing."""
    from gomoku_fast._records.histogram import read_histogram
    from gomoku_fast._statistics.chances import Chances
    from gomoku_fast._statistics.plausibility import judge

    reference, rows, texts = cache(lambda: _reference(board, settings)), [], []
    for file in files:
        try:
            verdict = judge(read_histogram(file), reference(), board)
            rows.append({"file": file, **_verdict_fields(verdict), "error": None})
            texts.append(_verdict_text(verdict))
        except (ValueError, OSError) as error:
            if len(files) == 1:
                raise ValueError(text.reason(error)) from None
            rows.append({"file": file, "plausible": None, "error": text.file_fault(error)})
            texts.append(text.printable(tr("Error: {message}", message=rows[-1]["error"])))
    is_exact = isinstance(found := reference(), Chances)
    if as_json or as_csv:
        single = {"check": _verdict_fields(verdict)} if len(files) == 1 else {}
        tables.print_files(rows, as_csv, **(_exact_fields(found) if is_exact else {}), **single)
    else:
        click.echo(describe(board))
        if not is_exact:
            click.echo(tr(_SIMULATED, games=found.games))
        for file, said in zip(files, texts, strict=True):
            click.echo(f"\n{text.printable(file)}\n{said}" if len(files) > 1 else said)
    if any(row["error"] for row in rows):
        raise click.exceptions.Exit(BAD_INPUT)


def _reference(board: Board, settings: dict[str, Any]) -> Any:
    """The exact Chances if they are within reach, and otherwise always the same Simulation."""
    from gomoku_fast._statistics.chances import chances
    from gomoku_fast._statistics.simulation import simulate

    if click.get_current_context().get_parameter_source("time_limit") is ParameterSource.DEFAULT:
        settings["time_limit"] = _EXACT_SECONDS
    with suppress(BudgetExceeded, MemoryError), progress_bar(phrase("Counting")) as progress:
        return chances(board, progress=progress, **settings)
    games = min(_REFERENCE_GAMES, _REFERENCE_MOVES // (board.rows * board.cols))
    with progress_bar(phrase("Playing")) as progress:
        return simulate(board, games, seed=_SEED, threads=settings["threads"], progress=progress)


def _exact_fields(result: Chances) -> dict[str, Any]:
    """The JSON of the chances."""
    return _fields(result, float) | {"exact": _fields(result, _fraction)}


def _fraction(value: Fraction) -> str:
    """Such as "8/63", with every digit."""
    return f"{text.digits(value.numerator)}/{text.digits(value.denominator)}".removesuffix("/1")


def _fields(result: Chances, written: Callable[[Fraction], object]) -> dict[str, Any]:
    """The fields of the result for JSON, with each fraction `written` in one way."""
    rows = [
        {name: value if name == "length" else written(value) for name, value in vars(row).items()}
        for row in result.by_length
    ]
    totals = {name: written(value) for name, value in vars(result).items() if name != "by_length"}
    return totals | {"by_length": rows}


def _chances_text(result: Chances) -> str:
    """A line for each length that occurs, and then the totals."""
    from gomoku_fast._cli.reports import outcome_labels

    def percent(share: Fraction) -> str:
        return text.percent(share.numerator, share.denominator)

    rows = [[tr("moves"), tr("Black wins"), tr("White wins"), tr("draws"), tr("together")]]
    for row in result.by_length:
        if row.chance:
            shares = (row.black_wins, row.white_wins, row.draws, row.chance)
            rows.append([str(row.length), *map(percent, shares)])
    totals = (result.black_wins, result.white_wins, result.draws)
    forms = (
        [percent, _fraction] if all(s.denominator < _SHORT_FRACTION for s in totals) else [percent]
    )
    outcomes = zip(outcome_labels(), totals, strict=True)
    summary = [[label, *(form(share) for form in forms)] for label, share in outcomes]
    title = tr("These are the exact chances of random play, rounded; --json has the fractions.")
    mean = tr(
        "A game has {mean_length:.2f} moves on average.", mean_length=float(result.mean_length)
    )
    return f"{title}\n\n{text.table(rows)}\n\n{mean}\n{text.table(summary)}"


def _verdict_fields(verdict: ChiSquaredTest) -> dict[str, Any]:
    """A verdict in JSON."""
    tested = not verdict.impossible
    return {
        "plausible": verdict.plausible,
        "test": "Pearson's chi-squared" if tested else "impossible games",
        "reference": "simulated" if verdict.reference_games else "exact",
        "games": verdict.games,
        "chi_squared": verdict.chi_squared if tested else None,
        "degrees_of_freedom": verdict.freedom if tested else None,
        "p_value": verdict.p_value,
        "level": verdict.level,
        "impossible_lengths": sorted({group.first for group in verdict.impossible}),
    }


def _verdict_text(verdict: ChiSquaredTest) -> str:
    """The verdict, and the grounds for it."""
    size = tr("Games in the histogram: {games:,}", games=verdict.games)
    if verdict.impossible:
        return "\n".join([size, *_impossible(verdict.impossible[0].first)])
    p_value = f"< {_SMALLEST_P}" if verdict.p_value < _SMALLEST_P else f"= {verdict.p_value:.4f}"
    test = tr(
        "Pearson's chi-squared test: chi-squared = {chi_squared:.2f}, degrees of freedom "
        "= {freedom}, p {p_value}",
        chi_squared=verdict.chi_squared,
        freedom=verdict.freedom,
        p_value=local_digits(p_value),
    )
    fits = tr(
        "Plausible: p is at least {level}, so the histogram fits random play.", level=verdict.level
    )
    lines = [size, test, *([fits] if verdict.plausible else _misfit(verdict))]
    return "\n".join(textwrap.fill(line, 79, subsequent_indent="  ") for line in lines)


def _impossible(length: int) -> list[str]:
    """The lines for a histogram whose games of this length cannot occur."""
    return [
        tr("Not plausible: some of these games cannot occur, so no test is needed."),
        tr("The first impossible games are on the line for length {length}.", length=length),
        tr("A length counts the moves of both players, and the stones already on the board."),
    ]


def _misfit(verdict: ChiSquaredTest) -> list[str]:
    """The lines for a histogram that fails the test, with the lengths that fit worst."""
    worst = max(verdict.groups, key=lambda group: group.misfit)
    return [
        tr(
            "Not plausible: a correct program has p below {level} in only {level:.0%} of its runs.",
            level=verdict.level,
        ),
        tr(
            "The worst fit is at length {lengths}: {seen:,} seen, and {expected:,.1f} expected.",
            lengths=worst.first if worst.first == worst.last else f"{worst.first}-{worst.last}",
            seen=worst.seen,
            expected=float(worst.expected),
        ),
    ]
