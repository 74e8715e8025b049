"""Everything that the page may ask for. Calls run on the worker, with arguments checked."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, validate_call

import inkglass
from inkglass.errors import InkglassError
from inkglass.files.outputs import writing
from inkglass.glass.window.page import optics_data
from inkglass.glass.window.scenes import load_scene
from inkglass.studio import exports, intake, panels, portraits, recipes, uploads, windows
from inkglass.studio.controls import describe_controls
from inkglass.studio.pictures import as_jpeg
from inkglass.studio.recipes import Changes, Kind
from inkglass.studio.works import Step, Work, Workspace, new_name

Size = Annotated[int, Field(ge=16, le=4096)]
Point = tuple[float, float]
Stock = Literal["library", "panel"]
Method = TypeVar("Method", bound=Callable[..., Any])

_CALLS: dict[str, Callable[..., Any]] = {}
_PLAIN_EDITS = ("merge_pieces", "draw_seam", "move_seam", "move_junction", "set_grain")
_THUMBNAIL_PX = 640
_SWATCHES_A_PAGE = 12


def _call(method: Method) -> Method:
    _CALLS[method.__name__] = validate_call(method)
    return method


class Studio:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.listeners: set[Callable[..., None]] = set()
        """Each open tab, to be told when a work changes."""

    def call(self, name: str, arguments: dict[str, Any]) -> Any:
        if name not in _CALLS:
            raise InkglassError(f"there is no call named {name}")
        return _CALLS[name](self, **arguments)

    def _work(self, name: str) -> Work:
        if name in intake.SAMPLES and not self.workspace.holds(name):
            intake.make_sample(self.workspace, name)
        return self.workspace.work(name)

    def _announce(self, work: str) -> None:
        state = self.state(work)
        for tell in list(self.listeners):
            tell(changed=state)

    @_call
    def describe(self) -> dict[str, Any]:
        return {
            "controls": {kind: describe_controls(kind) for kind in exports.EXPORTS},
            "exports": {kind: list(map(asdict, each)) for kind, each in exports.EXPORTS.items()},
            "optics": optics_data(),
            "limits": {"bytes": uploads.MAX_UPLOAD_BYTES, "files": uploads.MAX_UPLOAD_FILES},
        }

    @_call
    def works(self) -> list[dict[str, Any]]:
        own = {name: (each.kind, each.name) for name, each in self.workspace.recent()}
        return [
            {"work": work, "kind": kind, "name": name, "sample": work in intake.SAMPLES}
            for work, (kind, name) in (intake.SAMPLES | own).items()
        ]

    @_call
    def state(self, work: str) -> dict[str, Any]:
        record, step = self._work(work).record, self._work(work).step
        return step.model_dump() | {
            "work": work,
            "kind": record.kind,
            "name": record.name,
            "values": dict(recipes.flattened(recipes.recipe_of(record.kind, step.changes))),
            "canUndo": record.current > 0,
            "canRedo": record.current < len(record.steps) - 1,
        }

    @_call
    def thumbnail(self, work: str) -> bytes:
        opened = self._work(work)
        digest = hashlib.sha256(opened.step.model_dump_json().encode()).hexdigest()
        path = opened.folder / f"thumbnail-{digest[:16]}.jpg"
        if not path.exists():
            if opened.record.kind == "glass":
                picture = windows.picture_of(opened, _THUMBNAIL_PX)
            else:
                recipe = recipes.portrait_recipe(opened.step.changes)
                picture = portraits.picture_of(opened, recipe, _THUMBNAIL_PX)
            for old in opened.folder.glob("thumbnail-*.jpg"):
                old.unlink()
            with writing(path) as scratch:
                scratch.write_bytes(as_jpeg(picture))
        return path.read_bytes()

    @_call
    def remove(self, work: str) -> None:
        shutil.rmtree(self.workspace.work(work).folder, ignore_errors=True)
        for tell in list(self.listeners):
            tell(removed=work)

    @_call
    def adopt(self, upload: str, kind: Kind | None, into: str | None) -> str:
        """Open what was dropped, and name its work. Sheets of glass or a scene join `into`."""
        folder = self.workspace.upload(upload)
        try:
            files = intake.main_files(intake.files_in(folder))
            if [path.suffix.lower() for path in files] == [".hdr"]:
                return self._add(into, "scene", folder, files[0], load_scene)
            in_a_folder = any(path.parent != folder for path in files)
            if (
                (len(files) > 1 or in_a_folder)
                and kind != "portrait"
                and not intake.find_scan(files)
            ):
                tops = list(folder.iterdir())
                sheets = tops[0] if len(tops) == 1 else _gathered(tops, folder / "glass-photos")
                return self._add(into, "library", folder, sheets, inkglass.load_library)
            intake.begin(self.workspace.work(name := new_name()), folder, kind)
            return name
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def _add(
        self, into: str | None, role: str, upload: Path, path: Path, check: Callable[[str], object]
    ) -> str:
        check(str(path))
        if into is None or self._work(into).record.kind != "glass":
            glass = (name for name, each in self.workspace.recent() if each.kind == "glass")
            into = next(glass, "sample-cat")
        work = self._work(into)
        kept = upload.replace(work.folder / upload.name) / path.relative_to(upload)
        step = work.step.replace(**{role: kept.relative_to(work.folder).as_posix()})
        if role == "scene":
            step = step.replace(
                changes=recipes.updated(step.changes, {"lighting.environment": None})
            )
        self._push(into, step)
        return into

    def _push(self, work: str, step: Step) -> None:
        self._work(work).push(panels.redesigned(step) if step.design else step)
        self._announce(work)

    @_call
    def change(self, work: str, update: Changes) -> None:
        record, step = self._work(work).record, self._work(work).step
        changes = recipes.updated(step.changes, update)
        recipes.recipe_of(record.kind, changes)
        scene = None if "lighting.environment" in update else step.scene
        self._push(work, step.replace(changes=changes, scene=scene))

    @_call
    def forget(self, work: str, what: Literal["library", "scene", "subject", "detail"]) -> None:
        self._push(work, self._work(work).step.replace(**{what: None}))

    @_call
    def travel(self, work: str, by: int) -> None:
        self._work(work).travel(by)
        self._announce(work)

    @_call
    def frame(self, work: str, trial: Changes, size: Size) -> bytes:
        return portraits.frame(self._work(work), trial, size)

    @_call
    def plot(self, work: str, size: Size) -> bytes:
        return portraits.plot_preview(self._work(work), size)

    @_call
    def styles(self, work: str, size: Size) -> dict[str, bytes]:
        return portraits.style_thumbnails(self._work(work), size)

    @_call
    def plan(self, work: str) -> dict[str, Any]:
        step = self._work(work).step
        return windows.plan(self._work(work)) | {"design": step.design, "edited": step.edited}

    @_call
    def maps(self, work: str, size: Size) -> dict[str, Any]:
        return windows.maps(self._work(work), size)

    @_call
    def patch(
        self, work: str, size: Size, box: tuple[float, float, float, float]
    ) -> dict[str, Any]:
        return windows.patch(self._work(work), size, box)

    @_call
    def light(self, work: str, trial: Changes, size: Size) -> dict[str, Any]:
        return windows.light(self._work(work), trial, size)

    @_call
    def photos(self, work: str) -> dict[str, Any]:
        return windows.photos(self._work(work))

    @_call
    def offers(self, work: str, piece: int, stock: Stock, words: str, page: int) -> dict[str, Any]:
        shown = slice(page * _SWATCHES_A_PAGE, (page + 1) * _SWATCHES_A_PAGE)
        return windows.offers(self._work(work), piece, stock, words, shown)

    @_call
    def edit(self, work: str, design: str | None, name: str, arguments: list[Any]) -> None:
        """`design` is the one that the page was showing, to which its ids belong."""
        opened = self._work(work)
        if design != opened.step.design:
            raise InkglassError("the panel was designed afresh meanwhile, so try that again")
        panel, settings = panels.panel_of(opened), recipes.glass_recipe(opened.step.changes).design
        if name in _PLAIN_EDITS:
            edited = getattr(inkglass, name)(panel, *arguments)
        elif name == "set_glass":
            piece, stock, code = arguments
            edited = inkglass.set_glass(panel, piece, windows.glass_of(opened, stock, code))
        elif name == "paint_face":
            edited = inkglass.paint_face(panel, arguments[0], kiln=settings.paint)
        elif name == "repair_panel":
            edited = inkglass.repair_panel(panel, settings.limits, *arguments)
        else:
            raise InkglassError(f"there is no edit named {name}")
        panels.keep_edit(opened, edited)
        self._announce(work)

    @_call
    def brush(
        self,
        work: str,
        which: Literal["subject", "detail"],
        points: list[Point],
        radius: float,
        erase: bool,
    ) -> None:
        opened = self._work(work)
        if not opened.step.design:
            raise InkglassError("only a photo can be brushed")
        mask = panels.mask_of(opened, getattr(opened.step, which))
        panels.keep_mask(opened, which, inkglass.brush_mask(mask, points, radius, erase=erase))
        self._announce(work)

    @_call
    def command(self, work: str, label: str) -> dict[str, Any]:
        return exports.command(self._work(work), label)

    @_call
    def download(self, work: str, label: str) -> dict[str, Any]:
        return exports.download(self._work(work), label)

    @_call
    def nothing(self) -> None:
        """Sent with another call's key, to stop it."""


def _gathered(paths: list[Path], folder: Path) -> Path:
    folder.mkdir()
    for path in paths:
        path.replace(folder / path.name)
    return folder
