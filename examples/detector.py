"""A subject of track 2.3 that finds only spikes: `--subject ./detector.py:MyDetector`."""

import numpy as np

from semantica_conformance.tracks.patterns_2_3.protocol import Pattern, PatternKind


class MyDetector:
    def detect_patterns(self, window):
        """Event i is in window.series[event_series[i]], at window.steps[event_steps[i]]."""
        for row, name in enumerate(window.series):
            steps = window.event_steps[window.event_series == row]
            counts = np.bincount(steps, minlength=len(window.steps))
            for step in np.flatnonzero(counts > counts.mean() + 5 * counts.std()):
                yield Pattern(PatternKind.SPIKE, name, step, step + 1)
