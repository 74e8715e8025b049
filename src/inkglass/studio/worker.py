"""The one thread that computes.

It puts every change to a work in order, and its kernels use the other cores themselves. A waiting
job gives way to a newer one with the same key.
"""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field


@dataclass
class Job:
    run: Callable[[], None]
    drop: Callable[[], None]
    """Called instead of `run`, if a newer job takes this one's place."""
    key: Hashable = field(default_factory=object)
    unwanted: threading.Event = field(default_factory=threading.Event)
    """Set to ask a running job to stop early."""


class Worker:
    def __init__(self) -> None:
        self._waiting: dict[Hashable, Job] = {}
        self._running: Job | None = None
        self._changed = threading.Condition()
        threading.Thread(target=self._work, name="inkglass worker", daemon=True).start()

    def submit(self, job: Job, interrupt: bool = False) -> None:
        """With `interrupt`, a running job with the same key is asked to stop."""
        with self._changed:
            if stale := self._waiting.pop(job.key, None):
                stale.drop()
            if interrupt and self._running and self._running.key == job.key:
                self._running.unwanted.set()
            self._waiting[job.key] = job
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._running = None
                self._changed.wait_for(lambda: self._waiting)
                self._running = self._waiting.pop(next(iter(self._waiting)))
            self._running.run()
