"""Self-play, estimates, the exact chances of random play, and their graph."""
