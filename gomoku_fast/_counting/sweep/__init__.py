"""The sweep: the exact count without gravity. docs/counting.md explains the method."""
