"""What holds for the product as a whole: light imports, and help with examples."""

import re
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
    assert "gomoku_fast._game.linked_board" in loaded
    assert not loaded & {"click", "rich", "matplotlib", "distributed", "numpy", "pandas"}


def test_the_commands_load_rich_only_when_they_draw():
    loaded = loaded_by("import gomoku_fast._cli.main, nim._cli.main")
    assert "click" in loaded
    assert not loaded & {"rich", "matplotlib", "distributed"}


def test_the_help_lists_every_command_and_loads_none():
    modules = Path(gomoku_fast.__file__).parent.glob("_cli/commands/[a-z]*.py")
    listed = re.findall(r"^  ([a-z]+)  ", run("gomoku", "--help").stdout, re.M)
    assert sorted(listed) == sorted(path.stem for path in modules)
    asking = "from gomoku_fast._cli.main import gomoku; gomoku(['--help'], standalone_mode=False)"
    assert "gomoku_fast._board" not in loaded_by(asking)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_help_has_an_example(command):
    assert "Example" in command.epilog
    assert command.name in command.epilog


def test_an_uncompiled_checkout_says_what_to_do(tmp_path):
    source = Path(gomoku_fast.__file__).parent
    shutil.copytree(source, tmp_path / source.name, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    script = "try: from gomoku_fast import Board\nexcept ImportError as error: print(error)"
    assert "make build" in run("python", "-c", script, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("package", "command"),
    [("matplotlib", "plot"), ("distributed", "count -m 3 -n 3 -k 3 --scheduler no-address")],
)
@pytest.mark.parametrize("fault", ["import its_own_dependency", "raise ValueError('wrong NumPy')"])
def test_a_broken_extra_is_not_called_missing(package, command, fault, tmp_path):
    (tmp_path / f"{package}.py").write_text(fault)
    done = run("gomoku", *command.split(), cwd=tmp_path)
    assert done.returncode == 1
    assert f"{package} is installed" in done.stderr
    assert "its_own_dependency" in done.stderr or "wrong NumPy" in done.stderr


def test_nothing_of_weight_loads_before_the_commands_guard_against_ctrl_c():
    ours = {name for name in loaded_by("import gomoku_fast._launch") if "gomoku" in name}
    assert {name for name in ours if "_core" not in name and "_outcomes" not in name} == {
        "gomoku_fast",
        "gomoku_fast._launch",
        "gomoku_fast._moved",
    }


def test_the_package_offers_its_names_as_any_other_does():
    names = {}
    exec("from gomoku_fast import *", names)
    assert names.keys() - {"__builtins__"} == set(gomoku_fast.__all__) <= set(dir(gomoku_fast))
    assert not hasattr(gomoku_fast, "Bord")
    script = "import gomoku_fast; print(gomoku_fast.players.STRENGTHS[0])"
    assert run("python", "-c", script).stdout == "beginner\n"
