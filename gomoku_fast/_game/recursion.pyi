__pyx_capi__: dict[str, object]  # its function is for other extensions only
