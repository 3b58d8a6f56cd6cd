"""Self-play, estimates, the exact chances of random play, and their graph."""

# The commands name these, and their help must not wait for the modules that use them.
DEFAULT_SECONDS = 3.0  # of an estimate
DEFAULT_RUNS = 100  # of an estimate with a seed, which promises a repeatable result
PICTURE_FORMATS = ("png", "svg", "pdf")
SPREAD = (0.1, 0.9)  # the shares of the won games between which a graph draws its band
