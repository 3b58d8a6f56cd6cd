"""Prints what pyproject.toml requires, to install it without installing the project itself.

With no argument: what building and running need. Otherwise: the named dependency group.
With GOMOKU_FAST_LOWEST set, each lower bound is the only version allowed; see `make lowest`.
"""

import os
import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
if len(sys.argv) > 1:
    wanted = settings["dependency-groups"][sys.argv[1]]
else:
    wanted = settings["build-system"]["requires"] + settings["project"]["dependencies"]
if os.environ.get("GOMOKU_FAST_LOWEST"):
    wanted = [each.replace(">=", "==") for each in wanted]
print("\n".join(wanted))
