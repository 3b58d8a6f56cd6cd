"""What the counter and the solver share: sorted piles, their shapes, and a way to run."""
