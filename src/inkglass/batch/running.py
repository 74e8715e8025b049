"""Tasks shared among workers, with their outputs put in place as they come back."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from contextvars import copy_context
from pathlib import Path
from typing import NamedTuple

from inkglass import progress
from inkglass.batch.cluster import Cluster
from inkglass.batch.errands import Errand, Result
from inkglass.batch.job import Job
from inkglass.batch.planning import Task
from inkglass.batch.processes import Processes
from inkglass.errors import InkglassError
from inkglass.files.inputs import reading
from inkglass.files.outputs import writing


class Outcome(NamedTuple):
    """With neither files nor an error, the input was finished already."""

    source: Path
    files: Sequence[Path] = ()
    notes: Sequence[str] = ()
    error: str | None = None


def run_tasks(
    job: Job, tasks: Sequence[Task], workers: int | None = None, scheduler: str | None = None
) -> Generator[Outcome]:
    """One outcome for each task, as it ends. Closing the generator stops the workers at once."""
    yield from (Outcome(task.source, error=task.error) for task in tasks if not task.targets)
    if not (tasks := [task for task in tasks if task.targets]):
        return
    runner: Cluster | Processes
    if scheduler:
        progress.stage("Connecting to the cluster")
        runner = Cluster(scheduler, job)
        workers = workers or runner.capacity()
    else:
        from inkglass.threads import thread_count

        workers = min(workers or thread_count(), len(tasks))
        runner = Processes(max(1, thread_count() // workers))

    def attempt(task: Task) -> Outcome:
        names = [target.path.name for target in task.targets]
        try:
            with reading(task.source, "file"):
                result = runner.run(Errand(job, task.source, job.side_files(), names))
            return Outcome(task.source, _publish(task, result), result.notes, result.error)
        except InkglassError as error:
            return Outcome(task.source, error=str(error))

    # Only these threads write, and Ctrl-C reaches none of them, so it cannot cut a file short.
    with ThreadPoolExecutor(workers) as pool, closing(runner):
        try:
            futures = [pool.submit(copy_context().run, attempt, task) for task in tasks]
            progress.current().stage(f"0 of {len(tasks)} files", 0, len(tasks))
            for done, future in enumerate(as_completed(futures), 1):
                progress.current().stage(f"{done} of {len(tasks)} files", done, len(tasks))
                yield future.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _publish(task: Task, result: Result) -> list[Path]:
    published = []
    for target, contents in zip(task.targets, result.outputs, strict=not result.error):
        beside = sorted(Path(name).name for name in contents.keys() - {target.path.name})
        # The target comes last, so that it counts as finished only with its other files there.
        for name in (*beside, target.path.name):
            with writing(target.path.with_name(name)) as scratch:
                scratch.write_bytes(contents[name])
        if target.ledger:
            target.ledger.record(target.path, task.source, task.recipe, contents[target.path.name])
        published += [target.path, *map(target.path.with_name, beside)]
    return published
