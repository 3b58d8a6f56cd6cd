import pytest

from gomoku_fast import load


@pytest.fixture
def read(tmp_path):
    """Write text or bytes to a file, and load it."""

    def write_and_load(content, name="game", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load(path, **options)

    return write_and_load
