"""Dr. NIM: his advice at any size, and his levels."""
