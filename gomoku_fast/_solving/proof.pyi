from typing import final

from gomoku_fast._solving.search import Search

@final
class ProofSearch(Search): ...
