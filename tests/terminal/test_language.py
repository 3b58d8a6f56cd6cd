"""Which language a terminal gets."""

import ctypes
import sys
from types import SimpleNamespace

import pytest

from gomoku_fast._terminal.language_flag import terminal_language


@pytest.fixture(autouse=True)
def no_locale(monkeypatch):
    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("listed", "code"),
    [("fy:nl_NL:en", "nl"), ("en_GB:nl", "en"), ("fr:de", "en"), ("nl_BE.UTF-8@euro", "nl")],
)
def test_the_first_known_language_of_a_list(monkeypatch, listed, code):
    monkeypatch.setenv("LANGUAGE", listed)
    assert terminal_language() == code


@pytest.mark.parametrize(("identifier", "code"), [(0x413, "nl"), (0x813, "nl"), (0x407, "en")])
def test_the_display_language_of_windows(monkeypatch, identifier, code):
    kernel = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(sys, "platform", "win32")
    assert terminal_language() == code
