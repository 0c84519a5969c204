"""The `history` profile: overlaps, gaps and inverted periods among the versions of one thing."""
