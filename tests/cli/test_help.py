"""The layout of --help, in both languages."""

import re

import pytest

from tests.commands import run

LONG = ["--memory", "--time-limit", "--threads"]


def sections(*arguments):
    """The text under each heading, and under "" that before the first."""
    shown = run("gomoku", *arguments, "--help", COLUMNS="80").stdout
    assert max(map(len, shown.splitlines())) <= 80
    parts = ["", *re.split(r"^(\w[\w ]+):\n", shown, flags=re.M)]
    return dict(zip(parts[::2], parts[1::2], strict=True))


@pytest.mark.parametrize(
    ("language", "playing", "game"),
    [("en", "Playing", "Connect Four"), ("nl", "Spelen", "vier-op-een-rij")],
)
def test_the_commands_are_grouped_on_one_screen(language, playing, game):
    (_, about), _, *groups = sections("--lang", language).items()
    assert game in about
    assert "drnim" in about
    assert (len(groups), groups[0][0], groups[0][1].split()[0]) == (3, playing, "play")
    assert sum(1 + text.count("\n") for _, text in groups) < 24


@pytest.mark.parametrize(
    ("command", "heading", "others"),
    [
        (
            "count",
            "Options for long counts",
            ["--dry-run", "--checkpoint", "--scheduler", "--route"],
        ),
        ("positions", "Options for long counts", ["--route"]),
        ("perft --lang nl", "Opties voor lange tellingen", []),
    ],
)
def test_the_options_for_long_counts_stand_apart(command, heading, others):
    *_, usual, long = (found := sections(*command.split())).values()
    assert list(found)[-1] == heading
    assert sorted(re.findall(r"^  (--[\w-]+)", long, re.M)) == sorted(LONG + others)
    assert "--board" in usual
    assert "--memory" not in usual
