from gomoku_fast._runtime.control import Control

def sift(
    control: Control, lines: list[tuple[int, ...]], rounds: int, seed: int
) -> list[tuple[int, ...]]: ...
