"""Gomoku at the console: the menu, the game, and the commands at the move prompt."""
