"""What timestamps, positions and durations mean for the order of points."""
