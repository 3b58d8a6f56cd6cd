"""Tests of the nim package."""
