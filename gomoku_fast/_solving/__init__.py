"""The proved result of a position under perfect play."""
