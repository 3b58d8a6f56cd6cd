"""The count under gravity."""
