"""The downloads, and the command that writes the same file.

Both are made from the same few changes, and by the functions that the command line calls.
"""

import os
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import inkglass
from inkglass.errors import InkglassError
from inkglass.studio import panels, portraits, windows
from inkglass.studio.recipes import Changes, Kind, glass_recipe, only, portrait_recipe
from inkglass.studio.works import Work


@dataclass(frozen=True)
class Export:
    group: str
    label: str
    command: str
    suffix: str
    """What follows the source's stem in the file's name."""
    options: tuple[str, ...] = ()
    """The settings, or groups of them, that matter only to this kind of file."""
    plotter: bool = False


_SIZE, _FILM = ("picture.size",), ("picture.size", "picture.frames")
_CUTTING = tuple(
    f"pattern.{n}" for n in ("layout", "sheet", "spacing", "gap", "edge_gap", "mirror")
)
EXPORTS: dict[Kind, tuple[Export, ...]] = {
    "portrait": (
        Export("Picture", "PNG", "portrait", "-portrait.png", ("size",)),
        Export("Picture", "JPEG", "portrait", "-portrait.jpg", ("size",)),
        Export("Picture", "WebP", "portrait", "-portrait.webp", ("size",)),
        Export("Picture", "SVG", "portrait", "-portrait.svg", ("size",)),
        Export("Picture", "PDF", "portrait", "-portrait.pdf"),
        Export("Pen plotter", "Plot SVG", "portrait", "-plot.svg", ("plot",), True),
        Export("Pen plotter", "Preview PNG", "portrait", "-plot.png", ("plot", "size"), True),
        Export("Pen plotter", "Preview PDF", "portrait", "-plot.pdf", ("plot",), True),
        Export("Animation", "GIF", "portrait", "-turning.gif", ("size", "frames")),
        Export("Animation", "Moving WebP", "portrait", "-turning.webp", ("size", "frames")),
        Export("Animation", "MP4", "portrait", "-turning.mp4", ("size", "frames")),
    ),
    "glass": (
        Export("Picture", "PNG", "glass", "-window.png", _SIZE),
        Export("Picture", "JPEG", "glass", "-window.jpg", _SIZE),
        Export("Picture", "WebP", "glass", "-window.webp", _SIZE),
        Export("Picture", "SVG", "glass", "-window.svg"),
        Export("Workshop", "Pattern PDF", "pattern", "-pattern.pdf", ("pattern",)),
        Export("Workshop", "Cutting SVG", "pattern", "-pattern.svg", _CUTTING),
        Export("Workshop", "Cutting DXF", "pattern", "-pattern.dxf", _CUTTING),
        Export("Workshop", "Shopping list", "pattern", "-glass.csv", ("pattern",)),
        Export("Animation", "GIF", "glass", "-moving.gif", _FILM),
        Export("Animation", "Moving WebP", "glass", "-moving.webp", _FILM),
        Export("Animation", "MP4", "glass", "-moving.mp4", _FILM),
        Export("To keep", "Panel file", "glass", "-edited.panel"),
        Export("To keep", "Web page", "glass", "-window.html", _SIZE),
        Export("To keep", "3D model", "glass", "-window.glb", _SIZE),
    ),
}
_ALWAYS = {
    "portrait": ("preset", "style", "view", "seed", "focal"),
    "glass": (*panels.DESIGN_GROUPS, "lighting"),
    "pattern": panels.DESIGN_GROUPS,
}
_USUAL_FRAMES = 60


def _export(work: Work, label: str) -> Export:
    for export in EXPORTS[work.record.kind]:
        if export.label == label:
            return export
    raise InkglassError(f"there is no download called {label}")


def _changes(work: Work, export: Export) -> Changes:
    changes = only(work.step.changes, _ALWAYS[export.command] + export.options)
    if export.label == "Moving WebP":  # which is a still without a number of frames
        changes.setdefault(export.options[-1], _USUAL_FRAMES)
    return changes


def _file_name(work: Work, suffix: str) -> str:
    stem = PurePosixPath(work.record.name.removesuffix(".gz")).stem
    return stem + suffix


def download(work: Work, label: str) -> dict[str, Any]:
    """Where the command writes several files, they come as a ZIP."""
    export = _export(work, label)
    changes = _changes(work, export)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "files", _file_name(work, export.suffix))
        if export.command == "portrait":
            portraits.save(work, portrait_recipe(changes), path, export.plotter)
        elif export.command == "glass":
            lighting, picture = windows.lighting_of(work, changes), glass_recipe(changes).picture
            inkglass.save_window(panels.panel_of(work), path, lighting, picture)
        elif inkglass.write_pattern(panels.panel_of(work), path, glass_recipe(changes).pattern)[1:]:
            path = Path(shutil.make_archive(str(Path(scratch, path.stem)), "zip", path.parent))
        return {"name": path.name, "data": path.read_bytes()}


def command(work: Work, label: str) -> dict[str, Any]:
    """With hand edits or brushing, the command starts from the downloaded panel file."""
    export, record, step = _export(work, label), work.record, work.step
    changes, source = _changes(work, export), record.name
    from_panel = bool(step.edited or step.subject or step.detail)
    files = {"color": record.colour, "environment": export.command == "glass" and step.scene}
    if from_panel or (record.kind == "glass" and not step.design):
        changes = only(changes, ("preset", "lighting", *export.options))
        source = _file_name(work, "-edited.panel") if from_panel else source
    else:
        files["library"] = step.library
    words = ["inkglass", export.command, _as_argument(source)]
    words += [f"--{flag}={PurePosixPath(name).name}" for flag, name in files.items() if name]
    words += ["--plotter"] * export.plotter
    for name, value in sorted(changes.items(), key=lambda change: change[0] != "preset"):
        words += _flag("style" if (name, record.kind) == ("preset", "portrait") else name, value)
    words += ["-o", _as_argument(_file_name(work, export.suffix))]
    line = subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
    return {"line": None if words[-1] == words[2] else line, "needsPanel": from_panel}


def _as_argument(file: str) -> str:
    return f"./{file}" if file.startswith("-") else file


def _flag(name: str, value: Any) -> list[str]:
    flag = "--" + name.split(".", 1)[-1].removeprefix("surface.").replace("_", "-")
    if name == "view.target":  # Its three numbers follow one flag.
        return [flag, *map(str, value)]
    values = value if isinstance(value, list) else [value]
    return [f"{flag}={str(each).lower() if isinstance(each, bool) else each}" for each in values]
