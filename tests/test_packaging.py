"""What holds for the product as a whole: light imports, and help with examples."""

import shutil
from pathlib import Path

import pytest

import gomoku_fast
from gomoku_fast._cli.main import gomoku
from nim._cli.main import drnim
from tests.commands import run

COMMANDS = [gomoku, *gomoku.commands.values(), drnim, *drnim.commands.values()]


def loaded_by(statement):
    return set(run("python", "-c", f"{statement}; import sys; print(*sys.modules)").stdout.split())


def test_the_library_loads_no_front_end_or_extra():
    loaded = loaded_by("import gomoku_fast, gomoku_fast.players, nim")
    assert "gomoku_fast._core.linked_board" in loaded
    assert not loaded & {"click", "rich", "matplotlib", "distributed", "numpy"}


def test_the_commands_load_rich_only_when_they_draw():
    loaded = loaded_by("import gomoku_fast._cli.main, nim._cli.main")
    assert "click" in loaded
    assert not loaded & {"rich", "matplotlib", "distributed"}


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_help_has_an_example(command):
    assert "Example" in command.epilog
    assert command.name in command.epilog


def test_an_uncompiled_checkout_says_what_to_do(tmp_path):
    source = Path(gomoku_fast.__file__).parent
    shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    script = "try: import gomoku_fast\nexcept ImportError as error: print(error)"
    assert "make build" in run("python", "-c", script, cwd=tmp_path).stdout
