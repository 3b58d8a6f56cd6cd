"""What this machine, or the container we run in, has to offer."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_MEMBERSHIP = Path("/proc/self/cgroup")

# A limit, the use, and how the keys of the statistics start. Above memory.high a process crawls.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
_FILE_CACHE = ("active_file", "inactive_file")  # the system drops both before it runs out

_ceiling: int | None = None


def _cgroup_folders(controller: str) -> Iterator[Path]:
    """Our control group's folder and those above it; none outside Linux."""
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                path = Path(group.lstrip("/"))
                yield from (_CGROUPS / controllers / part for part in (path, *path.parents))


def _container_memory() -> Iterator[int]:
    """The bytes left under each memory limit that applies to us."""
    for folder in _cgroup_folders("memory"):
        for limit, used, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):
                left = int((folder / limit).read_text()) - int((folder / used).read_text())
                with suppress(OSError, ValueError):  # some containers have no statistics
                    stats = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    left += sum(int(stats.get(prefix + key, 0)) for key in _FILE_CACHE)
                yield left


def _container_cores() -> Iterator[int]:
    """The cores' worth of time under each processor quota that applies to us."""
    for folder in _cgroup_folders("cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                text = " ".join((folder / name).read_text() for name in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield math.ceil(quota / period)


def free_memory() -> int:
    """The bytes that this process can still take without being killed or swapped."""
    import psutil

    limits = [int(psutil.virtual_memory().available), *_container_memory()]
    if _ceiling is not None:
        limits.append(_ceiling - process_memory())
    return max(0, min(limits))


def set_memory_ceiling(size: int | None) -> None:
    """Name the most that this process may hold, where a supervisor such as Dask has a limit."""
    global _ceiling
    _ceiling = size


def process_memory() -> int:
    """The bytes that this process holds now."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def usable_cores() -> int:
    """The number of threads that can really run at once."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *_container_cores()])
