"""Ctrl-C while a command is still loading."""

import pytest

from tests.commands import launching, run

# As some libraries do, this import turns whatever goes wrong into an ImportError.
CTRL_C_AT_AN_IMPORT = """
import signal, sys
signal.signal(signal.SIGINT, signal.{handler})
class Interrupting:
    def find_spec(name, *_):
        if name == {module!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError(name) from None
sys.meta_path.insert(0, Interrupting)
"""


def interrupted_at(module, command, handler="default_int_handler"):
    program, *arguments = command.split()
    script = CTRL_C_AT_AN_IMPORT.format(module=module, handler=handler) + launching(program)
    return run("python", "-c", script, *arguments)


@pytest.mark.parametrize(
    ("module", "command"),
    [
        ("gomoku_fast._runtime", "gomoku --version"),
        ("click", "gomoku --version"),
        ("nim", "drnim --version"),
        ("gomoku_fast._runtime", "pbrain --version"),
        ("matplotlib", "gomoku plot"),
        ("distributed", "gomoku count -m 3 -n 3 -k 3 --scheduler no-address"),
    ],
)
def test_ctrl_c_during_an_import_ends_the_command_quietly(module, command):
    done = interrupted_at(module, command)
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")


def test_a_background_job_goes_on_ignoring_ctrl_c():
    done = interrupted_at("click", "gomoku --version", handler="SIG_IGN")
    assert (done.returncode, done.stdout.split(",")[0]) == (0, "gomoku-fast")
