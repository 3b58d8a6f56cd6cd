"""Exact counts of the games that continue a position."""
