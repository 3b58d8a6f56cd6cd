"""Budgets, and the limits of a container."""

import pytest

from gomoku_fast._runtime import machine
from gomoku_fast._runtime.budget import format_memory, native_seed, parse_memory

CGROUPS = {
    "version 1": {
        "self": "4:memory:/job/step\n3:cpu,cpuacct:/job\n",
        "memory/job/step/memory.limit_in_bytes": str(2**63 - 4096),
        "memory/job/memory.limit_in_bytes": "9000",
        "memory/job/memory.usage_in_bytes": "5000",
        "memory/job/memory.stat": "active_file 1\ntotal_active_file 700\ntotal_inactive_file 300\n",
        "cpu,cpuacct/job/cpu.cfs_quota_us": "50000",
        "cpu,cpuacct/job/cpu.cfs_period_us": "100000",
    },
    "version 2": {
        "self": "0::/job/step\n",
        "job/step/memory.max": "max",
        "job/step/cpu.max": "max 100000",
        "job/memory.max": "9000",
        "job/memory.current": "5000",
        "job/memory.stat": "anon 4000\nactive_file 700\ninactive_file 300\n",
        "job/memory.high": "max",
        "job/cpu.max": "100000 100000",
    },
    "no statistics": {
        "self": "0::/\n",
        "memory.max": "9000",
        "memory.current": "4000",
        "cpu.max": "100000 100000",
    },
    "memory.high": {
        "self": "0::/\n",
        "memory.max": "90000",
        "memory.high": "9000",
        "memory.current": "5000",
        "memory.stat": "anon 4000\nactive_file 1000\ninactive_file 0\n",
        "cpu.max": "100000 100000",
    },
}


@pytest.mark.parametrize("version", CGROUPS)
def test_a_container_limits_memory_and_cores(version, tmp_path, monkeypatch):
    for name, content in CGROUPS[version].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(machine, "_CGROUPS", tmp_path)
    monkeypatch.setattr(machine, "_MEMBERSHIP", tmp_path / "self")
    assert (machine.free_memory(), machine.usable_cores()) == (5000, 1)


@pytest.mark.parametrize("size", ["1.5G", "1536m", " 1.5 GiB", "1536MB", "1610612736", 1610612736])
def test_ways_to_write_a_size(size):
    assert format_memory(parse_memory(size)) == "1.5G"


@pytest.mark.parametrize("unit", [1, 2**10, 2**20, 2**30, 2**40, 2**50])
@pytest.mark.parametrize("amount", [2, 999.4, 999.6, 1000, 1023])
def test_every_size_that_we_print_can_be_typed(amount, unit):
    size = int(amount * unit)
    assert parse_memory(format_memory(size)) == pytest.approx(size, rel=0.01, abs=1)


def test_every_integer_is_a_seed_of_its_own():
    assert len({native_seed(seed) for seed in (0, 0, 1, -1, 2**64, 10**5000)}) == 5
