import subprocess
import sys

CALLER = """
from callee import offset
from inkglass import progress
from inkglass.jit import kernel

@kernel
def shifted(x):
    return x + offset()

class Notice(progress.Reporter):
    def compiling(self):
        print("compiling")

with progress.reporting(Notice()):
    print(shifted(1))
"""
CALLEE = "from inkglass.jit import device\nSTEP = {}\n@device\ndef offset():\n    return STEP\n"


def test_a_kernel_compiles_once_and_again_when_a_callee_in_another_file_changes(tmp_path):
    (tmp_path / "caller.py").write_text(CALLER)

    def run(step):
        (tmp_path / "callee.py").write_text(CALLEE.format(step))
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return set(
            subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
        )

    assert [run(1), run(1), run(5)] == [{"compiling", "2"}, {"2"}, {"compiling", "6"}]
