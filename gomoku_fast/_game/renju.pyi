__pyx_capi__: dict[str, object]  # its functions are for other extensions only
