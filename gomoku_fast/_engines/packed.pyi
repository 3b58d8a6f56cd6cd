LARGEST_SIDE: int
__pyx_capi__: dict[str, object]
