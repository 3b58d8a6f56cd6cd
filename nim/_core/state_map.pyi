from typing import final

@final
class StateMap: ...
