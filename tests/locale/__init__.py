"""The Dutch translation."""
