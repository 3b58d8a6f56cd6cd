"""What the counter and the solver share."""
