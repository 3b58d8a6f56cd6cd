"""The exact count under gravity, over merged positions."""
