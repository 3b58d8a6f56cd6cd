"""The pattern board, which knows the threats on every cell, and the network that judges it."""
