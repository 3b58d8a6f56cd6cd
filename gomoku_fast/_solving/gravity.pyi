from typing import final

from gomoku_fast._game.linked_board import LinkedBoard
from gomoku_fast._runtime.control import Control
from gomoku_fast._solving.search import Prover
from gomoku_fast._solving.table import ProofTable

@final
class GravityProver(Prover): ...

def gravity_table(control: Control, board: LinkedBoard) -> ProofTable | None: ...
