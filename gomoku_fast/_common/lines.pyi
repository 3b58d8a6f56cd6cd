from gomoku_fast._game.linked_board import LinkedBoard

__pyx_capi__: dict[str, object]

def any_line_possible(board: LinkedBoard) -> bool: ...
def possible_lines(
    board: LinkedBoard,
) -> tuple[list[tuple[int, int]], list[tuple[int, ...]], list[tuple[int, ...]]]: ...
