from typing import final

@final
class ProofTable: ...
