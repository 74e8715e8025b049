"""Timing work, and the rows of the results table."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass


def median_ms(work, repeats=9):
    """The median time of ``work(i)`` after one call to warm up."""
    work(0)
    times = []
    for repeat in range(1, repeats + 1):
        begun = time.perf_counter()
        work(repeat)
        times.append(time.perf_counter() - begun)
    return 1000 * statistics.median(times)


def run(command, **environment):
    """Run a command to its end and return what it printed."""
    command = [str(word) for word in command]
    return subprocess.run(
        command, check=True, capture_output=True, text=True, env=os.environ | environment
    ).stdout


def command_ms(command, repeats=3):
    return median_ms(lambda _: run(command), repeats)


@dataclass
class Row:
    work: str
    ours_ms: float
    peer: str
    peer_ms: float
    target: float
    """How many times faster than the peer we mean to be."""

    HEADER = (
        "| Work | inkglass | Compared with | Its time | Ratio | Target | Met |\n"
        "|---|--:|---|--:|--:|--:|---|"
    )

    def __str__(self):
        ratio = self.peer_ms / self.ours_ms
        cells = [self.work, _duration(self.ours_ms), self.peer, _duration(self.peer_ms)]
        cells += [
            f"{ratio:.3g}x",
            f"{self.target:.3g}x",
            "yes" if ratio >= self.target else "**no**",
        ]
        return f"| {' | '.join(cells)} |"


def _duration(ms):
    return f"{ms / 1000:.3g} s" if ms >= 1000 else f"{ms:.3g} ms"
