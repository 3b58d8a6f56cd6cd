"""Chooses a cell order and builds the plan, giving up as soon as that is hopeless."""

import math
from dataclasses import dataclass

from gomoku_fast._counting.gravity.line_states import LineSet
from gomoku_fast._counting.job import Setting
from gomoku_fast._counting.lines import Lines
from gomoku_fast._counting.sweep.automaton import Automaton
from gomoku_fast._counting.sweep.orders import Order, greedy_order, open_lines, stripe_orders, vary
from gomoku_fast._counting.sweep.plan import Plan
from gomoku_fast._counting.sweep.points import MOST_PAIRS, Points, fewest_passes
from gomoku_fast._runtime.budget import format_memory
from gomoku_fast._runtime.errors import BudgetExceeded, MemoryBudgetExceeded

EDGE_BYTES = 12  # for each state of the plan

_FASTEST_STEP = 1e-9  # seconds for one state in one pass, on the best core
_ANY_ORDER_UP_TO = 16  # empty cells
_WATCH_FROM = 10_000  # states in a layer


@dataclass(frozen=True)
class Trace:
    """The automata of both colours along one order."""

    order: Order
    mover: Automaton
    opponent: Automaton  # the same object if both colours have the same lines
    score: float  # grows with the size of the plan


class Planner:
    """Plans the sweep of one position."""

    def __init__(self, lines: Lines, setting: Setting) -> None:
        self._lines, self._setting = lines, setting
        colours = [lines.mover] if lines.mover == lines.opponent else [lines.mover, lines.opponent]
        self._line_sets = [LineSet(setting.control, len(lines.cells), each) for each in colours]
        self._passes = fewest_passes(len(lines.cells))

    def plan(self) -> tuple[Plan, Points]:
        """The plan, and the points at which to run it."""
        self._refuse_beyond(len(self._lines.cells))
        trace = self._best_trace()
        most_stones = max(trace.mover.most_stones, trace.opponent.most_stones)
        points = Points(len(self._lines.cells), most_stones, self._setting.route)
        self._passes = points.pairs / MOST_PAIRS
        return self._build(trace), points

    def _best_trace(self) -> Trace:
        """The trace of the most promising order."""
        best: Trace | None = None
        refusals: list[BudgetExceeded] = []
        for order in self._candidates():
            try:
                best = self._trace(order, best.score if best else math.inf) or best
            except BudgetExceeded as refusal:
                self._setting.control.check()
                refusals.append(refusal.with_traceback(None))
                if best is None and len(refusals) == 2:
                    break
        if best is None:
            raise refusals[0]
        if self._setting.route:
            best = self._trace(vary(best.order, self._setting.route), math.inf) or best
        return best

    def _candidates(self) -> list[Order]:
        """Orders worth tracing, those with the fewest open lines first."""
        lines = self._lines
        if len(lines.cells) <= _ANY_ORDER_UP_TO:
            return [list(range(len(lines.cells)))]
        is_regular = len(self._line_sets) == 1
        orders = list(stripe_orders(lines, diagonals=not is_regular))
        if not is_regular:
            orders += [greedy_order(lines, order[0]) for order in orders]
        every_line = [*lines.mover, *lines.opponent]
        by_shape = {tuple(open_lines(order, every_line)): order for order in reversed(orders)}
        ranked = sorted(by_shape, key=lambda counts: sum(count**4 for count in counts))
        return [by_shape[shape] for shape in ranked]

    def _trace(self, order: Order, to_beat: float) -> Trace | None:
        """Run the automata along `order`; None as soon as its score is worse than `to_beat`."""
        automata = [Automaton(self._setting.control, lines) for lines in self._line_sets]
        score, frontier = 0.0, None
        for layer, cell in enumerate(order, 1):
            widths = [automaton.decide(cell) for automaton in automata]
            score += (widths[0] * widths[-1]) ** 0.8
            if score >= to_beat:
                return None
            if max(widths) > _WATCH_FROM:
                frontier = frontier or open_lines(order, self._lines.mover + self._lines.opponent)
                width = max(widths) * min(widths) ** 0.3 / 4  # real plans are wider
                layers_as_wide = sum(lines >= frontier[layer] for lines in frontier[layer:])
                self._refuse_beyond(width * layers_as_wide)
        for automaton in automata:
            automaton.finish()
        return Trace(order, automata[0], automata[-1], score)

    def _build(self, trace: Trace) -> Plan:
        """Build the plan, judging the layers to come by the latest."""
        plan = Plan(self._setting.control, trace.mover, trace.opponent)
        sizes = [m * o for m, o in zip(trace.mover.widths, trace.opponent.widths, strict=True)]
        built = 0
        for layer in range(1, len(sizes)):
            width = plan.extend()
            built += width
            if width > _WATCH_FROM:
                growth = (size / sizes[layer] for size in sizes[layer + 1 :])
                ahead = sum(min(ratio, math.sqrt(ratio)) for ratio in growth)
                self._refuse_beyond(built + width * ahead / 6)  # low on every board measured
        return plan

    def _refuse_beyond(self, states: float) -> None:
        """Give up if a plan of at least this many states cannot be kept, or run in time."""
        setting = self._setting
        setting.check_time(states * self._passes * _FASTEST_STEP / setting.threads, "more than")
        if states * EDGE_BYTES > setting.control.memory_limit:
            raise MemoryBudgetExceeded(
                f"the plan of this count needs more than {format_memory(states * EDGE_BYTES)}, "
                f"and the memory budget leaves {format_memory(setting.control.memory_limit)}"
            )
