"""A game on the screen. Colour only adds emphasis: the text says everything without it."""

import textwrap

import click

from gomoku_fast._board import Board
from gomoku_fast._game.drawing import draw_board, winning_reason
from gomoku_fast._game.notation import cell_name
from gomoku_fast._game.stone import Stone
from gomoku_fast._terminal.text import plural

_COLOURS = {Stone.BLACK: "red", Stone.WHITE: "cyan"}  # legible on dark and light backgrounds


def side_name(stone: Stone) -> str:
    """Such as "Black (X)"."""
    return click.style(f"{stone.value.title()} ({stone.symbol})", fg=_COLOURS[stone], bold=True)


def board_text(board: Board) -> str:
    """The board in colour, with the last move and a winning line in reverse."""
    marked, forbidden = {*board.winning_cells, board.last_move}, set(board.forbidden_moves())

    def paint(text: str, cell: tuple[int, int]) -> str:
        if (stone := board[cell]) is None:
            return click.style(" ! ", fg="yellow") if cell in forbidden else text
        return click.style(text, fg=_COLOURS[stone], bold=True, reverse=cell in marked or None)

    drawing = draw_board(board, paint, numbered=board.gravity)
    fouls = ", ".join(f"{cell_name(*cell)} ({board._foul_at(*cell)})" for cell in sorted(forbidden))
    return (
        f"{drawing}\n{textwrap.fill(f'! is forbidden for Black: {fouls}.', 79)}"
        if fouls
        else drawing
    )


def last_move_text(board: Board) -> str:
    """The number of moves made, and the last of them."""
    made = f"{plural(board.move_count, 'move')} made."
    if board.last_move is None:
        return made
    return f"{made} {side_name(board.turn.opponent)} played {cell_name(*board.last_move)}."


def state_text(board: Board) -> str:
    """Who has won, or whose turn it is."""
    after = f" after {plural(board.move_count, 'move')}" if board.move_count else ""
    if board.winner is not None:
        wins = click.style(f"{board.winner.value.title()} wins", bold=True)
        return f"{wins}{after}: {winning_reason(board)}."
    if board.is_over:
        return click.style("It is a draw", bold=True) + f": the board is full{after}."
    return f"{side_name(board.turn)} is to move."


def moves_text(board: Board) -> str:
    """The moves so far, as --moves reads them."""
    return " ".join(cell_name(*move) for move in board.moves)
