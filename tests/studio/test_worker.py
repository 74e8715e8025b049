import threading

from inkglass.studio.worker import Job, Worker


def test_a_waiting_job_gives_way_to_a_newer_one_and_the_rest_keep_their_order():
    worker, log = Worker(), []
    started, release, finished = (threading.Event() for _ in range(3))

    def job(name, key):
        return Job(lambda: log.append(name), lambda: log.append(f"dropped {name}"), key)

    busy = Job(lambda: (started.set(), release.wait()), None, "design")
    worker.submit(busy)
    assert started.wait(60)
    for name, key in ("pose 1", "frame"), ("change", 7), ("pose 2", "frame"):
        worker.submit(job(name, key))
    assert not busy.unwanted.is_set()
    worker.submit(Job(finished.set, None, "design"), interrupt=True)
    assert busy.unwanted.is_set()
    release.set()
    assert finished.wait(60)
    assert log == ["dropped pose 1", "change", "pose 2"]
