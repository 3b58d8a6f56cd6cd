"""The page in a real browser. `make test-browser` runs this file, and `make test` does not."""

import re
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from gomoku_fast import load
from tests.web.support import CONNECT_FOUR, MARKUP, TIC_TAC_TOE, Server, chromium

FRIENDS = "first=human&second=human"
SLIP = f"{TIC_TAC_TOE}&moves=b2+b1+a1+c3+a3+a2+c1&view=review"
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
PASTE = """(text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def shared():
    with Server() as server, chromium() as browser:
        yield server, browser


@pytest.fixture
def visit(shared):
    """Opens a tab. No script may fail in it, and nothing may be fetched from elsewhere."""
    faults = []

    def open_tab(address="", server=shared[0], **options):
        page = tabs.enter_context(
            shared[1].new_context(reduced_motion="reduce", **options)
        ).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: server.url in sent.url or faults.append(sent.url))
        page.goto(f"{server.url}#{address}")
        expect(page.locator("#headline")).not_to_be_empty()
        return page

    with ExitStack() as tabs:
        yield open_tab
    assert faults == []


def cell(page, name):
    return page.locator(f'#cells [aria-label^="{name},"]')


def press(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def play(page, moves):
    for move in moves.split():
        cell(page, move).click()


def says(page, text, where="#headline"):
    expect(page.locator(where)).to_contain_text(text)


def has_stones(page, number):
    expect(page.locator("#stones > *")).to_have_count(number)


def test_one_click_meets_an_opponent_with_undo_redo_hint_and_resign(visit):
    page = visit()
    play(page, "h8")
    says(page, "White played", ".status")
    expect(page.get_by_role("button", name="h8, Black")).to_be_visible()
    press(page, "Undo")
    has_stones(page, 0)
    press(page, "Redo")
    has_stones(page, 2)
    game = page.url
    page.keyboard.press("Home")
    has_stones(page, 0)
    play(page, "a1")
    has_stones(page, 2)
    page.go_back()  # to the game that this move has replaced
    expect(page).to_have_url(f"{game}&ply=0")
    has_stones(page, 0)
    page.keyboard.press("End")
    press(page, "Hint")
    expect(page.locator("#marks > *").first).to_be_visible()
    press(page, "Resign")
    says(page, "White wins")
    expect(page.locator("#marks > *")).to_have_count(0)


@pytest.mark.parametrize(
    ("game", "moves", "ending"),
    [
        ("Gomoku", "h8 a1 h9 a2 h10 a3 h11 a4 h12", "Black wins h8 h9 h10 h11 h12"),
        ("Connect Four", "a6 d6 a6 d1 b3 d1 a2 d1", "Yellow wins d1 d2 d3 d4"),
        ("Tic-tac-toe", "b2 a1 c3 a3 a2 c2 b3 b1 c1", "It is a draw"),
    ],
)
def test_a_whole_game_of_each_kind(visit, game, moves, ending):
    page = visit("rows=4&cols=4")
    press(page, "New game")
    press(page, game)
    page.get_by_label("Opponent").select_option("human")
    press(page, "Start")
    expect(page).to_have_url(re.compile("second=human"))
    play(page, moves)
    says(page, ending, ".status")


def test_swap2_and_then_a_forbidden_move_after_a_warning(visit):
    page = visit(f"rule=renju&swap2=3&{FRIENDS}")
    play(page, "h8 a1 h9")
    press(page, "Add two stones")
    play(page, "b1 g7")
    press(page, "White")
    play(page, "c1 f7 k9")
    expect(cell(page, "h7")).to_have_accessible_name(re.compile("two open threes"))
    for answer in ("dismiss", "accept"):
        has_stones(page, 8)
        page.once("dialog", lambda dialog, answer=answer: getattr(dialog, answer)())
        play(page, "h7")
    says(page, "Black's h7 is a forbidden double three", ".status")


def test_a_position_is_set_up_and_analysed(visit):
    page = visit(f"{CONNECT_FOUR}&view=analyse")
    press(page, "Set up")
    says(page, "A click puts down", "#brush:visible")
    play(page, "c1 d1")
    says(page, "Yellow is to move")
    press(page, "Pass the turn")
    press(page, "Analyse this position")
    expect(page.locator("#marks > *")).to_have_count(7)
    best = page.locator("#candidates button").first
    expect(best).to_contain_text(re.compile("wins in 2.*proved", re.S))
    best.hover()
    expect(page.locator("#line text")).to_have_text(["1", "2", "3"])


def test_a_review_with_a_retry_leaves_the_game(visit, tmp_path):
    page = visit(SLIP)
    press(page, "2. b1??")
    says(page, "would have kept the draw", "#panel")
    press(page, "Try again")
    has_stones(page, 1)
    play(page, "a1")
    has_stones(page, 3)
    press(page, "Back to the game")
    page.keyboard.press("ArrowRight")
    says(page, "White played b1", ".status")
    for button, name in (("Game as SGF", "a.sgf"), ("Picture", "a.svg")):
        press(page, "Save")
        with page.expect_download() as download:
            press(page, button)
        download.value.save_as(tmp_path / name)
    assert load(tmp_path / "a.sgf").move_count == 7
    assert "would have kept the draw" in (tmp_path / "a.sgf").read_text()
    assert (tmp_path / "a.svg").read_text().count("<use") == 2


def test_files_are_dropped_and_pasted_and_their_words_stay_text(visit):
    page, game = visit(TIC_TAC_TOE), f"(;GM[4]SZ[5]PB[{MARKUP}];B[aa]C[{MARKUP}])"
    page.evaluate(DROP, [f"{MARKUP}.sgf", game + "(;GM[4]SZ[5];B[aa];W[bb])"])
    says(page, f"{MARKUP}.sgf: this is game 1 of 2", "#notice")
    expect(page.locator("#record").get_by_text(MARKUP)).to_have_count(2)
    expect(page.locator("img")).to_have_count(1)  # the icon
    page.get_by_role("spinbutton", name="Game").press("ArrowUp")
    has_stones(page, 2)
    press(page, "Close")
    page.evaluate(PASTE, "a1 a2 a1")
    says(page, "move 3: a1 is already occupied", "#notice")
    has_stones(page, 2)
    page.evaluate(PASTE, "a1 a2 a3")
    has_stones(page, 3)
    page.go_back()
    has_stones(page, 2)


def test_a_long_count_is_stopped_and_a_short_one_shades_the_cells(visit):
    page = visit("rows=8&cols=7&k=4&moves=c3+d4")
    press(page, "Count exactly")
    expect(page.locator("#count progress")).to_be_visible()
    press(page, "Stop")
    says(page, "An estimate", "#count")
    expect(page.get_by_role("button", name="Stopped. Start again")).to_be_visible()
    page.goto(page.url.partition("#")[0] + f"#{TIC_TAC_TOE}")
    page.get_by_label("Show them for each move").check()
    says(page, "255,168", "#count")
    expect(cell(page, "b2")).to_have_accessible_name("b2, empty, games: 25,872")


def test_a_reload_a_second_tab_and_a_restarted_server_lose_nothing(visit):
    with Server() as server:
        page, other = (visit(f"{TIC_TAC_TOE}&{FRIENDS}", server) for _ in range(2))
        play(page, "a1 b2")
        play(other, "c3")
        says(page, "White played b2", ".status")
        page.reload()
        has_stones(page, 2)
    play(page, "c1")
    says(page, "The server does not answer", "#notice")
    has_stones(page, 2)
    with Server(port=server.port):
        expect(page.locator("#notice")).to_be_hidden()
        play(page, "c1")
        says(page, "Black played c1", ".status")
        has_stones(other, 1)


def test_by_keyboard_alone(visit):
    page = visit(f"{TIC_TAC_TOE}&{FRIENDS}")
    for key in ["Tab"] * 8:
        page.keyboard.press(key)
    expect(cell(page, "b2")).to_be_focused()
    for way in ("", "Up", "Left", "Down", "Down Right Right"):
        for key in [*(f"Arrow{each}" for each in way.split()), "Enter"]:
            page.keyboard.press(key)
    says(page, "Black wins a3 b2 c1", ".status")
    for key in ("Shift+Tab", "Home", "ArrowRight"):
        page.keyboard.press(key)
    has_stones(page, 1)


def test_a_dutch_browser_gets_dutch(visit):
    page = visit(SLIP, locale="nl-NL")
    says(page, "Wit verloor de partij met zet 2, b1.", "#panel")
    assert not re.search(r"\b(the|move|game|Black|White)\b", page.locator("body").inner_text())
    press(page, "EN: English")
    says(page, "Black wins")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 360)])
def test_the_views_are_accessible_and_fit(visit, scheme, width):
    page = visit(f"{SLIP}&ply=2", color_scheme=scheme, viewport={"width": width, "height": 720})
    views = {
        "Review": "A proved mistake",
        "Analyse": "proved",
        "Play": "Resign",
        "New game": "Undo",
    }
    for button, text in views.items():
        press(page, button)
        expect(page.locator("#panel")).to_contain_text(text, use_inner_text=True)
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_huge_board_scrolls(visit):
    page = visit(f"rows=300&cols=300&{FRIENDS}")
    play(page, "eu151")
    has_stones(page, 1)
    expect(page).to_have_url(re.compile("moves=eu151$"))  # the stone is drawn before that
    page.evaluate("location.hash += '+a1'")
    expect(cell(page, "a1")).to_be_in_viewport()
    assert page.locator("#cells button").count() < 5000
