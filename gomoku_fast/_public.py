"""The public names of the package."""

from gomoku_fast._board import Board
from gomoku_fast._counting.by_move import count_by_move
from gomoku_fast._counting.checkpoint import CheckpointWarning
from gomoku_fast._counting.count import count, forecast
from gomoku_fast._counting.perft import Perft, perft
from gomoku_fast._counting.positions.census import PositionCount, count_positions
from gomoku_fast._counting.results import Forecast, GameCount, LengthCount
from gomoku_fast._engine.engine import Engine
from gomoku_fast._engine.evaluation import Candidate, Evaluation, Limit
from gomoku_fast._game.position import Position
from gomoku_fast._game.rules import Rules
from gomoku_fast._game.stone import Stone
from gomoku_fast._move_stack import MoveStack
from gomoku_fast._records.loading import load
from gomoku_fast._records.record import RecordError
from gomoku_fast._records.saving import save
from gomoku_fast._runtime.errors import (
    BudgetExceeded,
    IllegalMove,
    MoveError,
    OutsideFailure,
    UnreadableMove,
)
from gomoku_fast._solving.solve import (
    Solution,
    SolvedMove,
    SolvedMoves,
    best_line,
    solve,
    solve_moves,
)
from gomoku_fast._statistics.chances import Chances, LengthChance, chances
from gomoku_fast._statistics.estimation import Estimate, estimate
from gomoku_fast._statistics.matches import Rating
from gomoku_fast._statistics.simulation import Simulation, simulate
from gomoku_fast.players._analysis import AnalysedMove, Analysis, analyse

__all__ = [
    "AnalysedMove",
    "Analysis",
    "Board",
    "BudgetExceeded",
    "Candidate",
    "Chances",
    "CheckpointWarning",
    "Engine",
    "Estimate",
    "Evaluation",
    "Forecast",
    "GameCount",
    "IllegalMove",
    "LengthChance",
    "LengthCount",
    "Limit",
    "MoveError",
    "MoveStack",
    "OutsideFailure",
    "Perft",
    "Position",
    "PositionCount",
    "Rating",
    "RecordError",
    "Rules",
    "Simulation",
    "Solution",
    "SolvedMove",
    "SolvedMoves",
    "Stone",
    "UnreadableMove",
    "analyse",
    "best_line",
    "chances",
    "count",
    "count_by_move",
    "count_positions",
    "estimate",
    "forecast",
    "load",
    "perft",
    "save",
    "simulate",
    "solve",
    "solve_moves",
]
