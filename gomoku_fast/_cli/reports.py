"""Wording that several commands and the menu share."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gomoku_fast._runtime.language import phrase, tr

if TYPE_CHECKING:
    from gomoku_fast._statistics.simulation import Simulation

GAMES_ARE = phrase("Counting games: move sequences to the end, not positions.")


def outcome_labels() -> list[str]:
    """The labels of Black's wins, White's wins and the draws, padded to one width."""
    labels = [tr("Black wins:"), tr("White wins:"), tr("Draws:")]
    return [label.ljust(max(map(len, labels))) for label in labels]


def simulation_csv(result: Simulation) -> str:
    """One line for every length, under a line of headings."""
    rows = (f"{r.length},{r.black_wins},{r.white_wins},{r.draws}" for r in result.by_length)
    return "\n".join(["length,black_wins,white_wins,draws", *rows])
