"""Tests of the pattern board and the network."""
