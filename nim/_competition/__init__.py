"""Programs that play each other: the protocol, a bot that speaks it, and the referee."""
