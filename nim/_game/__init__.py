"""The exercise: the rules, the piles, the moves, their notation and their drawing."""
