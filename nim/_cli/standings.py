"""A tournament's result, for people. Names end their lines, so that any width will do."""

from collections import Counter
from collections.abc import Iterator

from gomoku_fast._runtime.language import tr, tr_plural
from gomoku_fast._terminal.text import printable, table
from nim._competition.tournament import Standing, Tournament

_REASONS_PER_BOT = 5
_SCORES = ("place", "games", "wins", "losses", "forfeits")
_CROSS_COLUMNS = 12  # in one band of the cross table


def report(result: Tournament) -> Iterator[str]:
    """The standings, the cross table, and what went wrong for each bot."""
    scores = [[str(getattr(row, score)) for score in _SCORES] for row in result.standings]
    headings = tr("place games wins losses forfeits").split()
    yield from _named([headings, *scores], result.standings)
    yield "\n" + tr("Each row below shows how often that bot beat the bot of each numbered column.")
    yield from _cross_table(result)
    for row in result.standings:
        yield from _troubles(row, result)


def _named(rows: list[list[str]], bots: list[Standing]) -> Iterator[str]:
    """A table under its heading, with a bot's name after each row."""
    names = ["bot", *(printable(row.bot) for row in bots)]
    return map("  ".join, zip(table(rows).splitlines(), names, strict=True))


def _cross_table(result: Tournament) -> Iterator[str]:
    """The wins of each bot that played against each other one, in bands that fit a screen."""
    bots = [row for row in result.standings if row.failed_check is None]
    wins = Counter((game.winner, game.loser) for game in result.games)
    for first in range(0, len(bots), _CROSS_COLUMNS):
        band = bots[first : first + _CROSS_COLUMNS]
        rows = [["", *(str(number) for number, _ in enumerate(band, first + 1))]]
        for number, row in enumerate(bots, 1):
            cells = ("-" if other is row else str(wins[row.bot, other.bot]) for other in band)
            rows.append([str(number), *cells])
        yield from [""] if first else []
        yield from _named(rows, bots)


def _troubles(row: Standing, result: Tournament) -> Iterator[str]:
    """Why a bot did not play, or its commonest forfeits."""
    name = printable(row.bot)
    if row.failed_check is not None:
        yield "\n" + tr("{name} failed the check and did not play:", name=name)
        yield f"  {printable(row.failed_check)}"
    reasons = Counter(filter(None, (game.forfeits().get(row.bot) for game in result.games)))
    if reasons:
        yield "\n" + tr("Forfeits by {name}:", name=name)
    for reason, games in reasons.most_common(_REASONS_PER_BOT):
        yield "  " + tr_plural(
            "{number:,} game: {reason}",
            "{number:,} games: {reason}",
            games,
            reason=printable(reason),
        )
    if len(reasons) > _REASONS_PER_BOT:
        yield "  " + tr("There were other reasons too. With --json you see every game.")
