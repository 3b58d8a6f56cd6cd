"""Tests of the Gomocup engine."""
