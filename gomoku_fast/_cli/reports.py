"""Wording that several commands and the menu share."""

from gomoku_fast._runtime.language import phrase, tr

GAMES_ARE = phrase("Counting games: move sequences to the end, not positions.")


def outcome_labels() -> list[str]:
    """The labels of Black's wins, White's wins and the draws, padded to one width."""
    labels = [tr("Black wins:"), tr("White wins:"), tr("Draws:")]
    return [label.ljust(max(map(len, labels))) for label in labels]
