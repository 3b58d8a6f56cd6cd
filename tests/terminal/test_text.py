"""Numbers of any size, and text that stays text."""

import pytest

from gomoku_fast._terminal import text


def test_all_digits_of_a_huge_number():
    assert text.digits(10**60000 - 1) == "9" * 60000
    assert text.grouped(10**60000) == "1" + ",000" * 20000
    assert text.rounded(12345678 * 10**60000) == "1.235e60007"


def test_a_rounded_count_is_marked():
    assert (text.short_count(255168), text.short_count(10**40 - 1)) == ("255,168", "~1.000e40")


@pytest.mark.parametrize(
    ("part", "shown"),
    [
        (0, "0%"),
        (1, "<0.01%"),
        (10**400 // 3, "33.33%"),
        (10**400 - 1, ">99.99%"),
        (10**400, "100%"),
    ],
    ids=range(5),
)
def test_only_exact_shares_say_0_or_100_percent(part, shown):
    assert text.percent(part, 10**400) == shown


def test_control_codes_are_escaped_and_scripts_are_kept():
    assert text.printable("Zoë 李 [bold]\x1b[2J\u202e\n") == r"Zoë 李 [bold]\x1b[2J\u202e\n"


def test_a_failure_of_the_system_is_named_without_its_number():
    assert text.reason(OSError(2, "No such file", "parts")) == "parts: No such file"
    assert text.reason(OSError(28, "No space left")) == "No space left"
