from typing import final

from gomoku_fast._solving.search import Prover

@final
class GravityProver(Prover): ...
