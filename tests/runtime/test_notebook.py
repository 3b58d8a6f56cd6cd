"""Results as tables."""

from dataclasses import dataclass, field
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from gomoku_fast._runtime.notebook import Tabular


@dataclass(frozen=True)
class Result(Tabular):
    value: object
    hidden: int = field(default=7, repr=False)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (10**6000, "1" + ",000" * 2000),
        (Fraction(1, 3), "1/3 ≈ 0.333333"),
        (Fraction(1, 3 * 10**6000), "≈ 3.33333e-6001"),
        (Fraction(0), "0"),
        (True, "True"),
        ((), "()"),
        ("<b>&", "<b>&"),
    ],
    ids=range(7),
)
def test_a_value_shows_as_text(value, text):
    table = ElementTree.fromstring(Result(value)._repr_html_())
    assert list(table.itertext()) == ["Result", "value", text]


def test_a_tuple_of_records_is_a_table_of_its_own():
    table = ElementTree.fromstring(Result((Result(1), Result(2)))._repr_html_())
    rows = table.findall("tr/td/table/tr")
    assert [list(row.itertext()) for row in rows] == [["value"], ["1"], ["2"]]
