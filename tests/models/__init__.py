"""Naive pure-Python models of both games: the oracles."""
