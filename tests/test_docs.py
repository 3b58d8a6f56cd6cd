"""Runs the examples of the README and the manual, and checks their links."""

import doctest
import json
import re
import shlex
from pathlib import Path

import matplotlib
import pytest

from tests.commands import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
ANSWER = re.compile(r"^(Move \d+, \w+ \([XO]\):) (.+)", re.M)


@pytest.fixture(autouse=True)
def plots_off_screen() -> None:
    """An example's plot would open a window wherever there is a desktop."""
    matplotlib.use("agg")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(source, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert attempted > failed == 0


@pytest.mark.parametrize("page", pages_with("console"))
def test_command_examples(page, tmp_path):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected = example.partition("\n")
        typed = "".join(f"{answer}\n" for _, answer in ANSWER.findall(expected))
        expected = ANSWER.sub(r"\1", expected)  # only a terminal shows what is typed
        done = run(*shlex.split(command), typed=typed, cwd=tmp_path)
        output = done.stderr + done.stdout
        assert doctest.OutputChecker().check_output(expected, output, FLAGS), (command, output)


def test_the_notebook():
    cells = json.loads((ROOT / "examples/counting_and_search.ipynb").read_text("utf-8"))["cells"]
    names = {"__name__": "notebook"}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["match"].white_wins >= 8  # the random player would win about 4 of the 10
    assert names["ratings"]["beginner"].elo_low > 0


@pytest.mark.parametrize(
    ("language", "files"), [("cpp", "benchmarks/*.cpp"), ("cython", "csrc/gomoku_fast/_game/*.p??")]
)
def test_quoted_code_is_in_the_source(language, files):
    source = "".join(path.read_text("utf-8") for path in ROOT.glob(files))
    quoted = "".join(blocks(ROOT / "docs/from-cpp.md", language)).splitlines()
    assert quoted
    assert [line for line in map(str.strip, quoted) if line != "..." and line not in source] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), (file, anchor)
