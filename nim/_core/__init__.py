"""NIM's native core, compiled from csrc/nim/, and the vocabulary it shares with the library."""
