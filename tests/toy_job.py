"""A job that shouts a text file, and misbehaves as the text tells it to."""

import os
import signal
import sys
import time
import warnings
from dataclasses import dataclass
from pathlib import Path

from inkglass.batch.job import Job, Written
from inkglass.cli.jobs import BatchOptions, run_job
from inkglass.errors import InkglassError, InkglassWarning
from inkglass.files.outputs import writing


@dataclass(frozen=True)
class Shout(Job):
    mark: str = "!"
    footer: Path | None = None

    def input_endings(self):
        return ".txt", ".md"

    def output_endings(self):
        return ".txt", ".log"

    def side_files(self):
        return {"footer": self.footer} if self.footer else {}

    def run(self, source, targets, files):
        order, _, gate = source.read_text().partition(" ")
        print("noise on standard output")
        for target in targets:
            with writing(target) as scratch:
                scratch.write_text("half")
                if order == "refuse":
                    raise InkglassError(f"{source}: it will not do")
                if order == "fault":
                    raise KeyError("oops")
                if order == "die":
                    os.kill(os.getpid(), signal.SIGKILL)
                if order == "warn":
                    warnings.warn("take care", InkglassWarning, stacklevel=1)
                if order == "threads":
                    order = os.environ["NUMBA_NUM_THREADS"] + os.environ["OPENBLAS_NUM_THREADS"]
                if order == "wait":
                    Path(f"{gate}-{os.getpid()}").touch()
                    wait_for(Path(gate).exists)
                footer = files["footer"].read_text() if files else ""
                scratch.write_text(order.upper() + self.mark + footer)
        return Written()


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


if __name__ == "__main__":
    from toy_job import Shout  # A worker cannot unpickle a class of __main__.

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.exit(run_job(Shout(), [Path("in")], ["out"], BatchOptions(workers=2)))
