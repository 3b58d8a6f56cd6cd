"""What each release offered, and what users stored with it."""
