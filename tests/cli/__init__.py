"""Tests of the menu and the move prompt."""
