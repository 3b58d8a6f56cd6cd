"""The exact count from an empty board with gravity, over bags of towers."""
