from typing import final

@final
class Steps: ...
