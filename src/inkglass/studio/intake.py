"""From files to a new work: which file is the subject, and which job it is for."""

import hashlib
import shutil
from pathlib import Path

from inkglass.demo.photos import CREDITS, sample_photos
from inkglass.errors import InkglassError
from inkglass.files.images import open_image
from inkglass.files.inputs import reading
from inkglass.files.scans import SCAN_ENDINGS
from inkglass.studio import panels, portraits
from inkglass.studio.recipes import Kind
from inkglass.studio.works import Record, Step, Work, Workspace, new_name

SAMPLES: dict[str, tuple[Kind, str]] = {
    "sample-head": ("portrait", "head.abs.gz"),
    **{f"sample-{name}": ("glass", f"{name}.png") for name in CREDITS},
}
_SOURCE_FOLDER = "source"
_PICTURES = (".png", ".tif", ".tiff", ".heic", ".heif", ".jpg", ".jpeg")
_SIDE_FILES = (".json", ".mtl", ".bin", ".csv", ".tsv", ".txt", ".xmp", ".aae")


def files_in(folder: Path) -> list[Path]:
    """The largest first, without those that systems hide."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.name[0] != "."]
    return sorted(files, key=lambda path: (-path.stat().st_size, path))


def _is_deep(path: Path) -> bool:
    try:
        with reading(path, "image"), open_image(path) as image:
            return image.mode.startswith(("I", "F"))
    except InkglassError:
        return False


def find_scan(files: list[Path]) -> Path | None:
    """The one that can only be a scan, or else a picture with the bits of a depth image."""
    for ending in SCAN_ENDINGS:
        for path in files:
            if path.suffix.lower() == ending and (ending not in _PICTURES or _is_deep(path)):
                return path
    return None


def main_files(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix.lower() not in _SIDE_FILES] or files


def begin(work: Work, files: Path, kind: Kind | None) -> None:
    """Move the folder `files` into a new work, if it holds something that can be read."""
    folder = work.folder / _SOURCE_FOLDER
    try:
        work.folder.mkdir(parents=True, exist_ok=True)
        shutil.rmtree(folder, ignore_errors=True)  # left by a start that was cut off
        files.replace(folder)
        work.write(_first_record(work, files_in(folder), kind))
    except BaseException:
        shutil.rmtree(work.folder, ignore_errors=True)
        raise


def _first_record(work: Work, files: list[Path], kind: Kind | None) -> Record:
    if not files:
        raise InkglassError("there is no file in that")
    scan = None if kind == "glass" else find_scan(files)
    source = scan or main_files(files)[0]
    others = [path for path in main_files(files) if path != source]

    def relative(path: Path) -> str:
        return path.relative_to(work.folder).as_posix()

    if scan or kind == "portrait":
        aligned = source.suffix.lower() in (*_PICTURES, ".npy") and len(others) == 1
        colour = others[0] if aligned else None
        try:
            portraits.scan_of(source, colour, None)
        except InkglassError:
            if kind or source.suffix.lower() not in _PICTURES:
                raise
            return _first_record(work, files, "glass")  # a 16-bit grey photograph
        return Record(
            kind="portrait", source=relative(source), colour=relative(colour) if colour else None
        )
    if source.suffix.lower() == ".panel":
        panels.saved_panel(source)
        return Record(kind="glass", source=relative(source))
    panels.photo_of(source)
    return Record(kind="glass", source=relative(source), steps=(panels.redesigned(Step()),))


def open_file(workspace: Workspace, path: Path) -> str:
    """The name of the work for a file named on the command line. The same file resumes its work."""
    from inkglass.files.scans.references import referenced_files

    digest = hashlib.sha256(path.name.encode(errors="replace"))
    upload = workspace.upload(new_name())
    with reading(path, "file"):
        files = [path, *referenced_files(path)]
        for each in files:
            with each.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        name = digest.hexdigest()[:16]
        if workspace.holds(name):
            return name
        for each in files:
            copy = upload / each.relative_to(path.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(each, copy)
    try:
        begin(workspace.work(name), upload, None)
    except InkglassError as error:
        raise InkglassError(workspace.without_own_paths(error)) from None
    return name


def make_sample(workspace: Workspace, name: str) -> None:
    from PIL import Image

    from inkglass import progress
    from inkglass.demo.scanner import scan_head, write_abs
    from inkglass.files.images import write_image

    kind, file = SAMPLES[name]
    upload = workspace.upload(new_name())
    if kind == "portrait":
        progress.stage("Sculpting a head")
        write_abs(scan_head(), upload / file)
    else:
        write_image(Image.fromarray(sample_photos()[Path(file).stem]), upload / file)
    work = workspace.work(name)
    begin(work, upload, kind)
    if kind == "portrait":
        work.write(work.record.replace(steps=(Step(changes={"view.yaw": 18}),)))
