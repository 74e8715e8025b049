import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import toy_job
from toy_job import Shout, wait_for

from inkglass.cli.jobs import BatchOptions, run_job
from inkglass.errors import InkglassError


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(**texts):
    for name, text in texts.items():
        path = Path("in", name.replace("__", "/")).with_suffix(".txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def run(job=None, inputs=("in",), outputs=("out",), **options):
    return run_job(job or Shout(), [*map(Path, inputs)], outputs, BatchOptions(**options))


def contents(folder="out"):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {p.relative_to(folder).as_posix(): p.read_text() for p in files if p.suffix != ".jsonl"}


def test_a_bad_file_a_fault_and_a_killed_worker_each_fail_alone(capsys):
    make(a="die", b="fine", c="refuse", d="fault", e="", f="warn")
    assert run(workers=1) == 1
    assert contents() == {"b.txt": "FINE!", "f.txt": "WARN!"}
    out, err = capsys.readouterr()
    assert out.split() == ["out/b.txt", "out/f.txt"]
    assert sorted(line.removeprefix("inkglass: ").split(" (")[0] for line in err.splitlines()) == [
        "2 made, 0 already done, 4 failed",
        "in/a.txt: its worker was killed",
        "in/c.txt: it will not do",
        "in/d.txt: unexpected KeyError: 'oops'",
        "in/e.txt: the file is empty",
        "in/f.txt: take care",
    ]


def test_workers_share_out_the_cores(monkeypatch):
    monkeypatch.setattr("inkglass.threads.thread_count", lambda: 6)
    make(a="threads", b="threads")
    assert run() == 0
    assert set(contents().values()) == {"33!"}


def test_inputs_never_share_a_name_and_subfolders_are_kept():
    make(a="one", sub__a="two", **{"a-2": "three", ".hidden": "no"})
    Path("in/A.MD").write_text("four")
    Path("in/a.pdf").write_text("no")
    Path("out").mkdir()
    Path("out/a-2.txt").write_text("mine")
    assert run(inputs=["in", "in/a.txt"], workers=1) == 0
    assert contents() == {
        "A.txt": "FOUR!",
        "a-2.txt": "mine",
        "a-2-2.txt": "THREE!",
        "a-3.txt": "ONE!",
        "sub/a.txt": "TWO!",
    }
    assert "in" not in Path("out/.inkglass-batch.jsonl").read_text().replace("content", "")


def test_a_rerun_does_only_what_is_missing_or_has_changed(capsys):
    make(a="one", b="two", c="three")
    Path("footer").write_text("")
    job = Shout(footer=Path("footer"))

    def made(job=job, **options):
        assert run(job, workers=1, **options) == 0
        return sorted(Path(name).name for name in capsys.readouterr().out.split())

    assert made() == ["a.txt", "b.txt", "c.txt"]
    with Path("out/.inkglass-batch.jsonl").open("a") as ledger:
        ledger.write('\n{"name": "cut sh')
    assert made() == []
    make(a="new", d="four")
    Path("out/b.txt").unlink()
    assert made() == ["a.txt", "b.txt", "d.txt"]
    assert made(format=["txt", "log"]) == ["a.log", "b.log", "c.log", "d.log"]
    Path("footer").write_text(" end")
    assert len(made()) == 4 and contents()["a.txt"] == "NEW! end"
    Path("out/c.txt").write_text("retouched")
    assert made(Shout("?")) == ["a.txt", "b.txt", "c-2.txt", "d.txt"]
    assert contents()["c.txt"] == "retouched" and made(Shout("?")) == []


@pytest.mark.parametrize("output", ["in", "in/out"])
def test_outputs_among_the_inputs_are_not_taken_for_inputs(output):
    make(a="one")
    assert run(outputs=[output]) == 0
    before = contents("in")
    assert run(outputs=[output]) == 0
    assert contents("in") == before and sorted(before.values()) == ["ONE!", "one"]


def test_without_an_output_folder_nothing_is_replaced():
    make(a="one")
    assert run(outputs=None) == run(Shout("?"), outputs=None) == 0
    assert (Path("a.txt").read_text(), Path("a-2.txt").read_text()) == ("ONE!", "ONE?")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"outputs": ["one.txt"]}, "need a folder"),
        ({"format": ["exe"]}, "format must be one of txt, log"),
        ({"inputs": ["empty"]}, "empty: the folder holds no file"),
        ({"job": Shout(footer=Path("gone"))}, "gone: no such file"),
    ],
)
def test_a_batch_that_cannot_start_says_why(changes, cause):
    make(a="one")
    Path("empty").mkdir()
    with pytest.raises(InkglassError, match=cause):
        run(**changes)


def test_ctrl_c_leaves_whole_files_and_no_worker_and_a_rerun_carries_on(tmp_path, capsys):
    gate = tmp_path / "gate"
    make(a="one", b=f"wait {gate}", c=f"wait {gate}", d="four")
    Path("scratch").mkdir()
    batch = subprocess.Popen(
        [sys.executable, toy_job.__file__],
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    wait_for(lambda: len(list(tmp_path.glob("gate-*"))) == 2)
    workers = psutil.Process(batch.pid).children()
    os.killpg(batch.pid, signal.SIGINT)
    said = batch.communicate()[1]
    assert batch.returncode == 130 and "run it again" in said and "Traceback" not in said
    assert len(workers) == 2 and not any(worker.is_running() for worker in workers)
    assert contents() == {"a.txt": "ONE!"} and not any(Path("scratch").iterdir())
    gate.touch()
    assert run() == 0
    assert "3 made, 1 already done" in capsys.readouterr().err


def test_a_single_file_loads_none_of_the_machinery():
    make(a="one")
    script = (
        "import sys, pathlib, toy_job as t; t.run_job(t.Shout(), [pathlib.Path('in/a.txt')], None,"
        " None); print(*(name for name in sys.modules if name.startswith('inkglass.batch.')))"
    )
    environment = os.environ | {"PYTHONPATH": str(Path(toy_job.__file__).parent)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.splitlines()[-1] == "inkglass.batch.job"
