from typing import final

@final
class KeyTable: ...
