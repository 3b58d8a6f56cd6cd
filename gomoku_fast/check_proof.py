"""Checks a file from `gomoku solve --output`. Run it as `python check_proof.py FILE`.

It is plain Python, and uses nothing else of this package. docs/solving.md describes the format.

A set of cells is an integer with a bit for each, and a spare bit after each row. The *zone* of a
win is three such sets, Z1, Z2 and Z3. The same moves win with up to three more stones of the
defender, if one of those is outside Z1, the next outside Z2 and the last outside Z3. So a win
*covers* each defence outside its Z1, which then uses up one of those three stones.
"""

import itertools
import json
import re
import sys
from collections.abc import Iterable, Iterator

Zone = tuple[int, ...]
RULES = ("freestyle", "standard", "caro", "free-caro", "renju")


class BadProof(ValueError):
    """The file does not prove what it says."""


def require(condition: object, complaint: str) -> None:
    """Reject the proof unless a condition holds."""
    if not condition:
        raise BadProof(complaint)


def each_of(cells: int) -> Iterator[int]:
    """The cells of a set, each as a set of its own."""
    while cells:
        yield cells & -cells
        cells &= cells - 1


def step_from(cell: int, step: int) -> int:
    """The cell so many bits further."""
    return cell << step if step > 0 else cell >> -step


def run_end(stones: int, cell: int, step: int) -> tuple[int, int]:
    """The number of stones that follow a cell in one direction, and the cell after them."""
    length = 0
    while (cell := step_from(cell, step)) & stones:
        length += 1
    return length, cell


class Checker:
    """Replays one proof. `own` are the attacker's stones, and `other` the defender's."""

    def __init__(self, claim: dict[str, object], tokens: Iterator[str]) -> None:
        rows, cols, length = claim["rows"], claim["cols"], claim["in_a_row"]
        if not (isinstance(rows, int) and isinstance(cols, int) and isinstance(length, int)):
            raise BadProof("the sizes must be whole numbers")
        require(1 <= min(rows, cols, length) <= max(rows, cols, length) <= 64, "a size is wrong")
        require(claim["rule"] in RULES, "the rule is unknown")
        require(claim["rule"] != "renju" or length == 5, "renju needs five in a row")
        require({claim["turn"], claim["winner"]} <= {"black", "white"}, "a colour is unknown")
        self.rows, self.cols, self.length, self.rule = rows, cols, length, claim["rule"]
        self.tokens, self.attacks_black = tokens, claim["winner"] == "black"
        self.steps = (1, cols, cols + 1, cols + 2)
        self.board = sum(((1 << cols) - 1) << row * (cols + 1) for row in range(rows))
        self.remembered: dict[tuple[int, int], Zone] = {}
        self.positions = 0

    def cell(self, name: str, taken: int) -> int:
        """The cell that a name such as h8 stands for, which must be empty."""
        if not (parts := re.fullmatch("([a-z]{1,2})([1-9][0-9]?)", name)):
            raise BadProof(f"expected a cell, and found {name[:20]!r}")
        col = sum((ord(letter) - 96) * 26**at for at, letter in enumerate(parts[1][::-1])) - 1
        cell: int = 1 << (int(parts[2]) - 1) * (self.cols + 1) + col
        require(col < self.cols and cell & self.board & ~taken, f"{name} is no empty cell")
        return cell

    def near_lines(self, stones: int, others: int, is_black: bool, most: int) -> list[int]:
        """The empty cells on the possible lines that lack at most 1, 2, ... `most` stones."""
        empty, found = self.board & ~(stones | others), [0] * most
        is_exact = self.rule in ("standard", "caro") or (self.rule == "renju" and is_black)
        for step in self.steps:
            starts, span = self.board, self.length * step
            if is_exact:
                starts &= ~(stones << step | stones >> span)
            if self.rule in ("caro", "free-caro"):
                starts &= ~(others << step & others >> span)
            lacking = [starts] * (most + 1)
            for shift in range(0, span, step):
                stone, gap = stones >> shift, empty >> shift
                for count in range(most, 0, -1):
                    lacking[count] = lacking[count] & stone | lacking[count - 1] & gap
                lacking[0] &= stone
            for count, lines in enumerate(lacking[1:]):
                for shift in range(0, span if lines else 0, step):
                    found[count] |= lines << shift & empty
        return found

    def win_zone(self, own: int, other: int, cell: int) -> int:
        """The cells that could stop a line from being completed on a cell."""
        zone = cell
        for step in self.steps if self.rule in ("caro", "free-caro") else ():
            (ahead, end), (behind, start) = run_end(own, cell, step), run_end(own, cell, -step)
            run, is_open = ahead + 1 + behind, not (end & other and start & other)
            if (run == self.length and is_open) or (run > self.length and self.rule != "caro"):
                zone |= start | end
        return zone & self.board

    def foul(self, black: int, white: int, cell: int) -> tuple[bool, bool]:
        """Under renju: whether a cell is forbidden, and whether it would be with false threes."""
        black, empty = black | cell, self.board & ~(black | white | cell)

        def run(at: int, step: int) -> int:
            return run_end(black, at, step)[0] + 1 + run_end(black, at, -step)[0]

        def ends(at: int, step: int, length: int, extra: int = 0) -> list[int]:
            """The empty ends of the run through a cell that would give it this length."""
            pairs = (run_end(black | extra, at, way) for way in (step, -step))
            return [
                end
                for _, end in pairs
                if end & empty
                and sum(run_end(black | extra, end, way)[0] for way in (step, -step)) + 1 == length
            ]

        runs = [run(cell, step) for step in self.steps]
        if 5 in runs:
            return False, False
        fours = (min(len(ends(cell, step, 5)), 2 - (run(cell, step) == 4)) for step in self.steps)
        if max(runs) > 5 or sum(fours) > 1:
            return True, True
        threes = [
            [end for end in ends(cell, step, 4) if len(ends(end, step, 5, end)) == 2]
            for step in self.steps
        ]
        if sum(map(bool, threes)) < 2:
            return False, False

        def is_allowed(end: int) -> bool:
            makes_five = any(run(end, step) == 5 for step in self.steps)
            return not makes_five and not self.foul(black, white, end)[0]

        return sum(any(map(is_allowed, three)) for three in threes) > 1, True

    def attack(self, own: int, other: int) -> Zone:
        """Check the win that follows, with the attacker to move, and give its zone."""
        if (token := next(self.tokens)) == "=":
            require((own, other) in self.remembered, "= stands for a position that is not proved")
            return self.remembered[own, other]
        cell = zone = self.cell(token.removesuffix("#"), own | other)
        if token.endswith("#"):
            require(cell & self.near_lines(own, other, self.attacks_black, 1)[0], "no line is made")
            return (self.win_zone(own, other, cell),) * 3
        if self.rule == "renju" and self.attacks_black:
            is_foul, looks_foul = self.foul(own, other, cell)
            require(not is_foul, f"{token} is forbidden")
            zone = self.board if looks_foul else cell
        later, is_kept = self.defend(own | cell, other)
        found = tuple(zone | each for each in later)
        if is_kept:
            self.remembered[own, other] = found
        return found

    def defend(self, own: int, other: int) -> tuple[Zone, bool]:
        """Check that every defence loses. Gives the zone, and whether to remember it."""
        self.positions += 1
        wins, *zone = self.near_lines(other, own, not self.attacks_black, 4)
        remaining = self.board & ~(own | other)
        require(remaining and not wins, "the defender can complete a line, or the board is full")
        for cell in each_of(self.near_lines(own, other, self.attacks_black, 1)[0]):
            remaining &= (blocks := self.win_zone(own, other, cell))
            zone = [each | blocks for each in zone]
        while (token := next(self.tokens)) not in (".", "!"):
            covers = token == "pass" or token.endswith("+")
            require(self.rule == "freestyle" or not token.endswith("+"), "+ needs freestyle")
            cell = 0 if token == "pass" else self.cell(token.removesuffix("+"), own | other)
            later = self.attack(own, other | cell)
            remaining &= ~cell & (later[0] if covers else self.board)
            later = (*later[1:], self.board) if covers else later
            zone = [each | more for each, more in zip(zone, later, strict=True)]
        if remaining:
            self.excuse(own, other, remaining)
        return (self.board,) * 3 if remaining else tuple(zone), token == "!"

    def excuse(self, own: int, other: int, remaining: int) -> None:
        """Each defence that is left must be forbidden, or the mirror image of one that is not."""
        if self.rule == "renju" and not self.attacks_black:
            remaining = sum(c for c in each_of(remaining) if not self.foul(other, own, c)[0])
        transposes = (False, self.rows == self.cols)
        for symmetry in itertools.product((False, True), (False, True), transposes):
            if remaining and all(self.image(each, *symmetry) == each for each in (own, other)):
                remaining &= self.image(remaining, *symmetry)
        require(not remaining, "a defence is not refuted")

    def image(self, cells: int, mirrors: bool, flips: bool, transposes: bool) -> int:
        """Where a symmetry of the board takes some cells."""
        images = 0
        for cell in each_of(cells):
            row, col = divmod(cell.bit_length() - 1, self.cols + 1)
            row, col = (
                self.rows - 1 - row if flips else row,
                self.cols - 1 - col if mirrors else col,
            )
            images |= 1 << (
                col * (self.cols + 1) + row if transposes else row * (self.cols + 1) + col
            )
        return images


def check(lines: Iterable[str]) -> str:
    """What the lines of a file prove, in words. Raises BadProof if they do not."""
    lines = iter(lines)
    try:
        claim = json.loads(next(lines))
        require((claim["format"], claim["version"]) == ("gomoku-fast proof", 1), "unknown format")
        checker = Checker(claim, (token for line in lines for token in line.split()))
        stones = {"black": 0, "white": 0}
        for colour in stones:
            for name in claim[colour]:
                stones[colour] |= checker.cell(name, stones["black"] | stones["white"])
        own, other = stones.pop(claim["winner"]), stones.popitem()[1]
        for cell in each_of(other):
            lines_there = checker.near_lines(other ^ cell, own, not checker.attacks_black, 1)[0]
            require(not cell & lines_there, "the defender has already won")
        (checker.attack if claim["turn"] == claim["winner"] else checker.defend)(own, other)
        require(next(checker.tokens, None) is None, "there is more after the end of the proof")
    except StopIteration:
        raise BadProof("the file ends too soon") from None
    except (LookupError, TypeError, json.JSONDecodeError, UnicodeError, RecursionError):
        raise BadProof("this is no proof file") from None
    size = f"{claim['rows']}x{claim['cols']}, {claim['in_a_row']} in a row, {claim['rule']}"
    start = f"with {(own | other).bit_count()} stones and {claim['turn']} to move"
    return f"Proved in {checker.positions:,} positions: {claim['winner']} wins {size}, {start}."


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python check_proof.py FILE")
    try:
        with open(sys.argv[1], encoding="utf-8-sig") as file:
            print(check(file))
    except (BadProof, OSError) as error:
        sys.exit(f"Not proved: {error}")
