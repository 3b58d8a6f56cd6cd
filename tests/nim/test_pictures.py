"""NIM in a notebook, and on a short screen."""

from xml.etree import ElementTree

import pytest

from nim import Game, Position, advise, solve
from nim._game.drawing import draw_low
from nim._game.picture import draw_svg
from tests.nim.support import ALL_FLAGS, played
from tests.terminal.support import terminal


def parts(svg, tag):
    return ElementTree.fromstring(svg).findall(f"{{*}}{tag}")


def test_a_game_shows_its_stones_its_last_move_and_its_state():
    game = played([5, 2], "1-2", no_repeat=True)
    fills = [stone.get("fill") for stone in parts(game._repr_svg_(), "circle")]
    assert [fill == "none" for fill in fills] == [False] * 3 + [True] * 2 + [False] * 2
    assert len(parts(game.position._repr_svg_(), "circle")) == 5
    texts = [text.text for text in parts(game._repr_svg_(), "text")]
    assert texts[:3] == ["Player 1 is to move.", "Rules: no-repeat.", "Player 0 may not take 2."]


def test_the_largest_position_stays_a_small_picture():
    svg = Position([10**18] * 10_000)._repr_svg_()
    assert len(svg) < 100_000
    assert "first 48 of 10,000 piles" in svg


def test_text_stays_text():
    assert parts(draw_svg((1,), ["<a>&"]), "text")[0].text == "<a>&"


@pytest.mark.parametrize("job", [solve, advise])
def test_results_are_tables(job):
    assert "<td>Take(pile=0, stones=3)</td>" in job(Game([7]))._repr_html_()


def test_a_low_drawing_lays_the_stones_side_by_side():
    assert draw_low([7, 21], [15, 21]).splitlines()[1:] == [
        "               :::::",
        "           oo  ooooo",
        "        ooooo  ooooo",
        "stones      7     21",
        "pile        1      2",
    ]


@pytest.mark.parametrize("piles", ["20", "4x15"])
def test_the_greeting_is_on_a_screen_of_24_lines_at_the_first_prompt(piles):
    flags = ["--opponent", "perfect", "--piles", piles, "--seed", 0, *ALL_FLAGS]
    with terminal("drnim", *flags, LINES="24") as child:
        child.expect("Player 1, ")
        lines = child.before.split("\r\n")
    assert "Dr. NIM takes" in child.before
    assert len(lines) <= 24
    assert max(map(len, lines)) < 80


def test_a_short_screen_gets_the_rules_once():
    with terminal("drnim", LINES="24") as child:
        child.send("\n" * 5 + "yes\n\n")
        child.expect("how many stones")
    assert (child.before.count("Two players take"), child.before.count("you may not take")) == (
        1,
        1,
    )
