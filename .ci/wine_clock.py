"""Makes time.time() under Wine advance in ticks of 1/64 s, as it does on Windows.

Before Python 3.13, Dask on Windows reads the clock until it gets the same value five times. Wine's
clock is so fine that this never happens. .ci/cross installs this file as sitecustomize.py.
"""

import time

TICKS_PER_SECOND = 64


def coarse_time() -> float:
    """The time of the last tick."""
    return time.time_ns() * TICKS_PER_SECOND // 10**9 / TICKS_PER_SECOND


time.time = coarse_time
