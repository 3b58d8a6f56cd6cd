"""A game on the screen. Colour only adds emphasis: the text says everything without it."""

import textwrap
from collections.abc import Mapping

import click

from gomoku_fast._board import Board
from gomoku_fast._game.drawing import draw_board, letter_of, winning_reason
from gomoku_fast._game.notation import Cell, cell_name
from gomoku_fast._game.picture import fouls
from gomoku_fast._game.stone import Stone
from gomoku_fast._runtime.language import tr, tr_plural

_COLOURS = {Stone.BLACK: "red", Stone.WHITE: "cyan"}  # legible on dark and light backgrounds


def side_name(stone: Stone) -> str:
    """Such as "Black (X)"."""
    return click.style(f"{stone.label} ({letter_of(stone)})", fg=_COLOURS[stone], bold=True)


def board_text(board: Board, labels: Mapping[Cell, object] | None = None) -> str:
    """The board in colour, with the last move and a winning line in reverse.

    Some empty cells may get `labels` of one character, which the caller then explains.
    """
    marked, forbidden = {*board.winning_cells, board.last_move}, fouls(board)

    def paint(text: str, cell: Cell) -> str:
        if labels and cell in labels:
            return click.style(f" {labels[cell]} ", fg="green", bold=True)
        if (stone := board[cell]) is None:
            return click.style(" ! ", fg="yellow") if cell in forbidden else text
        return click.style(text, fg=_COLOURS[stone], bold=True, reverse=cell in marked or None)

    drawing = draw_board(board, paint, numbered=board.gravity)
    points = [f"{cell_name(*cell)} ({tr(foul)})" for cell, foul in forbidden.items()]
    legend = tr("! is forbidden for Black: {points}.", points=", ".join(points))
    return f"{drawing}\n{textwrap.fill(legend, 79)}" if points and not labels else drawing


def last_move_text(board: Board) -> str:
    """The number of moves made, and the last of them."""
    made = tr_plural("{number:,} move made.", "{number:,} moves made.", board.move_count)
    if board.last_move is None:
        return made
    side, cell = side_name(board.turn.opponent), cell_name(*board.last_move)
    return f"{made} {tr('{side} played {cell}.', side=side, cell=cell)}"


def state_text(board: Board) -> str:
    """Who has won, or whose turn it is."""
    after = f" {after_moves(board)}" if board.move_count else ""
    if board.winner is not None:
        wins = click.style(tr("{winner} wins", winner=board.winner.label), bold=True)
        return f"{wins}{after}: {winning_reason(board)}."
    if board.is_over:
        draw = click.style(tr("It is a draw"), bold=True)
        return f"{draw}: {tr('the board is full')}{after}."
    return tr("{side} is to move.", side=side_name(board.turn))


def after_moves(board: Board) -> str:
    """Such as "after 3 moves"."""
    return tr_plural("after {number:,} move", "after {number:,} moves", board.move_count)
