"""What is done to each file. A run on a single file loads this module and no other of `batch`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple


class Written(NamedTuple):
    """What a job leaves beside its targets."""

    more_files: Sequence[Path] = ()
    notes: Sequence[str] = ()


class Job(ABC):
    """Subclass it as a dataclass that can be pickled, and whose ``repr`` shows every setting."""

    @abstractmethod
    def run(self, source: Path, targets: list[Path], files: Mapping[str, Path]) -> Written:
        """Write each of `targets`. `files` says where those of `side_files` are on this machine."""

    @abstractmethod
    def input_endings(self) -> Sequence[str]:
        """The files to take from a folder."""

    @abstractmethod
    def output_endings(self) -> Sequence[str]:
        """The default comes first."""

    def check(self, target: Path) -> None:  # noqa: B027
        """Refuse settings that cannot make such a file, before any input is read."""

    def side_files(self) -> dict[str, Path]:
        """The files and folders that are read for every input."""
        return {}

    def companions(self, source: Path) -> list[Path]:
        """The files in or below its folder that `source` names, such as a texture."""
        return []
