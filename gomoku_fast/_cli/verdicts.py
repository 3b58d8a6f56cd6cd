"""The verdict on a student's histogram, as text and as JSON."""

from typing import Any

from gomoku_fast._runtime.language import local_digits, tr
from gomoku_fast._statistics.plausibility import LEVEL, Verdict

_SMALLEST_P = 0.0001  # below it, the chi-squared distribution no longer gives the digits


def verdict_fields(verdict: Verdict) -> dict[str, Any]:
    """The `check` field of the JSON."""
    tested = not verdict.impossible
    return {
        "plausible": verdict.plausible,
        "test": "Pearson's chi-squared" if tested else "impossible games",
        "games": verdict.games,
        "chi_squared": verdict.chi_squared if tested else None,
        "degrees_of_freedom": verdict.freedom if tested else None,
        "p_value": verdict.p_value,
        "level": LEVEL,
        "impossible_lengths": sorted({group.first for group in verdict.impossible}),
    }


def verdict_text(verdict: Verdict) -> str:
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
    fits = tr("Plausible: p is at least {level}, so the histogram fits random play.", level=LEVEL)
    return "\n".join([size, test, *([fits] if verdict.plausible else _misfit(verdict))])


def _impossible(length: int) -> list[str]:
    """The lines for a histogram whose games of this length cannot occur."""
    return [
        tr("Not plausible: some of these games cannot occur, so no test is needed."),
        tr("The first impossible games are on the line for length {length}.", length=length),
        tr("A length counts the moves of both players, and the stones already on the board."),
    ]


def _misfit(verdict: Verdict) -> list[str]:
    """The lines for a histogram that fails the test, with the lengths that fit worst."""
    worst = max(verdict.groups, key=lambda group: group.misfit)
    return [
        tr(
            "Not plausible: a correct program has p below {level} in only {level:.0%} of its runs.",
            level=LEVEL,
        ),
        tr(
            "The worst fit is at length {lengths}: {seen:,} seen, and {expected:,.1f} expected.",
            lengths=worst.first if worst.first == worst.last else f"{worst.first}-{worst.last}",
            seen=worst.seen,
            expected=float(worst.expected),
        ),
    ]
