"""Game files: SGF, Piskvork's .psq and plain move lists."""
