"""The winner under perfect play, and the best move."""
