"""Tests of self-play, estimates, exact chances and the graph."""
