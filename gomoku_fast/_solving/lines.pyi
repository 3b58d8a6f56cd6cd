from typing import final

@final
class LineBoard: ...
