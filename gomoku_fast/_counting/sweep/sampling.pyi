from gomoku_fast._runtime.control import Control

def sample_width(
    control: Control,
    frontier: int,
    inner: list[tuple[int, int]],
    opened: list[tuple[int, int]],
    branches: int,
) -> float: ...
