"""A search that helps another."""

import pytest

from gomoku_fast import Board
from gomoku_fast._patterns.search import Search, TranspositionTable
from gomoku_fast._patterns.tables import pattern_position
from gomoku_fast._runtime.control import Control


def begun(moves, control, table):
    board, search = Board(), Search()
    board.play_text(moves)
    search.begin(control, pattern_position(control, board, 0), table, 3, False)
    return search


def test_a_helper_joins_the_main_search_where_that_is():
    control = Control()
    table = TranspositionTable(control, 1 << 20)
    main, helper, stranger = (begun(moves, control, table) for moves in ("h8 i9", "h8 i9", "h8"))
    for _ in range(6):
        main.deepen(control, 10**6)
    helper.follow(main)
    assert (helper.depth, helper.nodes, helper.scored_moves()) == (6, 0, main.scored_moves())
    assert helper.deepen(control, 10**6)
    assert helper.depth == 7
    with pytest.raises(ValueError, match="different positions"):
        stranger.follow(main)
