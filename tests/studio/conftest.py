import os
import subprocess
import sys

import pytest
from PIL import Image

from inkglass.demo.photos import sample_photos
from inkglass.demo.scanner import scan_head, write_abs


class Server:
    """``inkglass studio`` on a free port, with the threading layer that two threads would abort."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0

    def start(self, *arguments):
        command = [sys.executable, "-m", "inkglass", "studio", *arguments, "--no-browser"]
        self._process = subprocess.Popen(
            [*command, "--port", str(self.port), "--folder", self.folder],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"NUMBA_THREADING_LAYER": "workqueue"},
        )
        self.address = self._process.stdout.readline().strip()
        assert self.address, self._process.stderr.read()
        self.port = int(self.address.split(":")[2].split("/")[0])

    def stop(self):
        self._process.kill()
        assert "Traceback" not in self._process.communicate()[1]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("studio") / "kept")
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write_abs(scan_head(), folder / "head.abs.gz")
    Image.fromarray(sample_photos()["coffee"]).reduce(2).save(folder / "coffee.png")
    return folder
