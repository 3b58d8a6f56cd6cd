"""Runs the commands as a user does: in a child process, outside the checkout."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

import gomoku_fast

MODULES = {"gomoku": "gomoku_fast", "drnim": "nim", "pbrain": "gomoku_fast._pbrain"}
BUSY_SECONDS = 0.7
WINDOWS = sys.platform == "win32"

# Windows sends Ctrl-C to all processes of a console, and only a process in it can ask for that.
CTRL_C_ON_WINDOWS = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
assert kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def environment(**extra):
    """An environment in which a child finds the same build as the tests."""
    pipes = {"PYTHONIOENCODING": "utf-8"} if WINDOWS else {}  # they have a code page there
    build = str(Path(gomoku_fast.__file__).parents[1])
    return {**os.environ, "PYTHONPATH": build, **pipes, **extra}


def command_line(program, *arguments):
    """`program` is a key of MODULES, or "python"."""
    module = [] if program == "python" else ["-m", MODULES[program]]
    return [sys.executable, *module, *map(str, arguments)]


def run(program, *arguments, typed="", cwd=None, **env):
    """Run to the end. No command may ever show a traceback."""
    done = subprocess.run(
        command_line(program, *arguments),
        input=typed,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd or tempfile.gettempdir(),
        env=environment(**env),
        timeout=300,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def memory_growth(set_up, job):
    """The bytes by which some Python source raises a child's peak memory, native memory included.

    getrusage would not do: a child inherits that figure from its parent.
    """
    if sys.platform != "linux":
        pytest.skip("reads /proc")
    status = "print(open('/proc/self/status').read())"
    done = run("python", "-c", "\n".join([set_up, status, job, status]))
    before, after = (re.findall(rf"{key}:\s+(\d+) kB", done.stdout) for key in ("VmRSS", "VmHWM"))
    return 1024 * (int(after[1]) - int(before[0]))


def hear_ctrl_c():
    """Run in a new child on POSIX, so that it hears SIGINT if the tests run in the background."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def start(program, *arguments, cwd=None, **env):
    """Start a child with pipes, for which `press_ctrl_c` works."""
    return subprocess.Popen(
        command_line(program, *arguments),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=cwd or tempfile.gettempdir(),
        env=environment(**env),
        **{"creationflags": subprocess.CREATE_NO_WINDOW}
        if WINDOWS
        else {"preexec_fn": hear_ctrl_c},
    )


def press_ctrl_c(child):
    """Interrupt a child of `start`, as its user would."""
    if WINDOWS:
        subprocess.run([sys.executable, "-S", "-c", CTRL_C_ON_WINDOWS, str(child.pid)], check=True)
    else:
        child.send_signal(signal.SIGINT)


def work_clock(child: subprocess.Popen[str]) -> float:
    """Seconds that pass as a child works. Asked for a child's processor time, Wine gives ours."""
    return time.monotonic() if WINDOWS else sum(psutil.Process(child.pid).cpu_times()[:2])


def interrupt_script(script, *arguments, preload=""):
    """Press Ctrl-C once the script has computed for a while: (exit status, standard error).

    The while counts from the end of the imports, however long this machine takes over them.
    """
    modules = "gomoku_fast._cli.main, gomoku_fast._public, gomoku_fast.players, nim._cli.main"
    load = f"import {modules}\n{preload}\nprint(flush=True)\n"
    with start("python", "-c", load + script, *arguments) as child:
        try:
            child.stdout.readline()
            busy_until = work_clock(child) + BUSY_SECONDS
            while child.poll() is None and work_clock(child) < busy_until:
                time.sleep(0.02)
            press_ctrl_c(child)
            errors = child.communicate(timeout=60)[1]
        finally:
            child.kill()
    assert "Traceback" not in errors, errors
    return child.returncode, errors


def interrupt(program, *arguments, preload=""):
    """As interrupt_script, for a command. `preload` imports what the command would load late."""
    return interrupt_script(launching(program), *arguments, preload=preload)


def launching(program):
    """Python source that starts `program` as its installed command does."""
    return f"import gomoku_fast._launch; gomoku_fast._launch.{program}()"
