"""A real scheduler and two worker processes on loopback, in a folder of their own."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import distributed
import numpy as np
import psutil
import pytest
import toy_job
import trimesh
from PIL import Image
from toy_job import Shout, wait_for

from inkglass.cli import main
from inkglass.cli.jobs import BatchOptions, run_job
from inkglass.errors import InkglassError


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cluster(tmp_path_factory):
    """Its address, and its workers."""
    home, started = tmp_path_factory.mktemp("cluster"), []
    environment = os.environ | {"PYTHONPATH": str(Path(toy_job.__file__).parent)}
    environment |= {"TMPDIR": str(home), "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"}

    def start(program, *flags):
        command = [sys.executable, "-m", f"distributed.cli.dask_{program}", "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", *flags]
        started.append(
            subprocess.Popen(command, cwd=home, env=environment, stderr=subprocess.DEVNULL)
        )

    start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    found = home / "scheduler.json"
    address = json.loads(wait_for(lambda: found.exists() and found.read_text()))["address"]
    for _ in range(2):
        start("worker", address, "--nthreads", "1", "--no-nanny")
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=240)
    yield address, started[1:]
    for process in started:
        process.kill()
        process.wait()


def inkglass(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code


def pictures(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.png")}


def test_windows_are_the_same_alone_in_a_batch_and_on_the_cluster(cluster, capsys):
    quarters = np.uint8([[(200, 30, 30), (30, 30, 200)], [(240, 220, 60), (20, 120, 40)]])
    for folder in "photos", "sheets":
        Path(folder).mkdir()
    for name, colours in ("a.png", quarters), ("b.JPG", quarters[::-1]):
        Image.fromarray(colours.repeat(60, 0).repeat(80, 1)).save(Path("photos", name))
    Path("photos/bad.jpg").write_text("not a photo")
    for name, colour in zip("abcd", quarters.reshape(-1, 3), strict=True):
        Image.new("RGB", (48, 48), tuple(colour)).save(f"sheets/{name}.png")
    Image.fromarray(quarters).save("scene.png")
    Path("mine.toml").write_text("[design]\npieces = 12\n")
    flags = "--preset", "mine.toml", "--library", "sheets", "--environment", "scene.png"
    command = "glass", *flags, "--size", 120
    assert inkglass(*command, "photos/a.png", "-o", "alone.png") == 0
    assert inkglass(*command, "photos", "-o", "here") == 1
    capsys.readouterr()
    assert inkglass(*command, "photos", "-o", "there", "--scheduler", cluster[0]) == 1
    assert "inkglass: photos/bad.jpg: not an image" in capsys.readouterr().err
    assert pictures("there") == pictures("here") and len(pictures("here")) == 2
    assert pictures("here")["a.png"] == Path("alone.png").read_bytes()


def test_a_mesh_takes_its_texture_along_and_the_texture_is_not_a_scan(cluster, capsys):
    Path("scans/maps").mkdir(parents=True)
    text = trimesh.creation.torus(3, 1).export(file_type="obj")
    lines = [line for line in text.splitlines() if line.startswith("v ")]
    faces = [line.split()[1:] for line in text.splitlines() if line.startswith("f ")]
    lines += ["f " + " ".join(f"{corner}/1" for corner in face) for face in faces]
    Path("scans/ring.obj").write_text("mtllib Ring.mtl\nusemtl a\nvt 0.5 0.5\n" + "\n".join(lines))
    Path("scans/ring.mtl").write_text("newmtl a\nmap_Kd -s 1 1 1 maps/dark skin.png\n")
    Image.new("RGB", (8, 8), "grey").save("scans/maps/dark skin.png")
    command = "portrait", "--frame", "whole", "--triangles", 5000, "--size", 120
    assert inkglass(*command, "scans/ring.obj", "-o", "here/") == 0
    assert inkglass(*command, "scans", "-o", "there", "--scheduler", cluster[0]) == 0
    assert "texture" not in capsys.readouterr().err
    assert pictures("there") == pictures("here") and len(pictures("here")) == 1


def test_a_killed_worker_loses_nothing_and_a_deadly_file_fails_alone(cluster, tmp_path, capsys):
    address, workers = cluster
    gate, inputs = tmp_path / "gate", [Path(f"{n}.txt") for n in range(6)]
    for path in inputs:
        path.write_text("die" if path == inputs[-1] else f"wait {gate}")
    Path("footer").write_text(" end")
    job, options = Shout(footer=Path("footer")), BatchOptions(scheduler=address)
    with ThreadPoolExecutor(1) as pool:
        batch = pool.submit(run_job, job, inputs, ["out"], options)
        wait_for(lambda: len(list(tmp_path.glob("gate-*"))) == 2)
        for process in [workers[0], *psutil.Process(workers[0].pid).children()]:
            process.kill()
        gate.touch()
        assert batch.result() == 1
    assert [path.read_text() for path in Path("out").glob("*.txt")] == ["WAIT! end"] * 5
    assert "5.txt: its worker was killed" in capsys.readouterr().err
    assert workers[1].poll() is None


def test_a_cluster_that_has_lost_every_worker_does_not_hang(cluster, monkeypatch, capsys):
    address, workers = cluster
    for worker in workers:
        worker.kill()
    Path("a.txt").write_text("one")
    monkeypatch.setattr("inkglass.batch.cluster.PATIENCE_S", 0)
    assert run_job(Shout(), [Path("a.txt")], None, BatchOptions(scheduler=address)) == 1
    assert "has had no worker" in capsys.readouterr().err


def test_a_missing_scheduler_or_extra_is_explained(monkeypatch):
    Path("a.txt").write_text("one")
    monkeypatch.setattr("inkglass.batch.cluster.CONNECT_S", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        options = BatchOptions(scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InkglassError, match="no Dask scheduler answers"):
            run_job(Shout(), [Path("a.txt")], None, options)
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(InkglassError, match=r"pip install .*\[cluster\]"):
            run_job(Shout(), [Path("a.txt")], None, options)
