"""Benchmarks: each asserts its answer, and runs its peers beside it."""
