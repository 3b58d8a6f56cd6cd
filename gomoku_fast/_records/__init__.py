"""Game files: a reader for each format, and SGF to write."""

FORMATS = (
    *("sgf", "psq", "rec", "rif", "lib", "diagram"),
    *("moves", "games", "openings", "offsets", "scores"),
)
