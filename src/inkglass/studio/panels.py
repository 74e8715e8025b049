"""A glass work's panel: designed from the step's settings, or as hand edits left it."""

import functools
import hashlib
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

import inkglass
from inkglass.arrays import Bytes
from inkglass.files.images import write_image
from inkglass.glass.design.canvas import DETAIL_PIXELS
from inkglass.glass.library.library import Library
from inkglass.studio.recipes import glass_recipe, only
from inkglass.studio.works import Step, Work, new_name

DESIGN_GROUPS = ("preset", "design", "matching", "seed")

saved_panel = functools.lru_cache(4)(inkglass.read_panel)
_library = functools.lru_cache(2)(inkglass.load_library)
_last_made: dict[Path, inkglass.Panel] = {}  # so that it need not be read back


@functools.lru_cache(1)
def photo_of(source: Path) -> Bytes:
    return inkglass.read_image(source, enough_pixels=DETAIL_PIXELS)


def library_of(work: Work) -> Library:
    folder = work.step.library
    return _library(work.folder / folder if folder else None)


def redesigned(step: Step) -> Step:
    """`step` with the design that its settings ask for, and no hand edits to any other."""
    inputs = only(step.changes, DESIGN_GROUPS), step.library, step.subject, step.detail
    digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
    design = f"design-{digest[:16]}.panel"
    return step if design == step.design else step.replace(design=design, edited=None)


def panel_of(work: Work) -> inkglass.Panel:
    step = work.step
    first = work.folder / (step.design or work.record.source)
    path = work.folder / step.edited if step.edited else first
    if path in _last_made:
        return _last_made[path]
    if not first.exists():
        designed = _design(work, step)
        designed.save(first)
        if path == first:
            return _remembered(path, designed)
    return _remembered(path, replace(saved_panel(path), photo=saved_panel(first).photo))


def _remembered(path: Path, panel: inkglass.Panel) -> inkglass.Panel:
    _last_made.clear()
    return _last_made.setdefault(path, panel)


def _design(work: Work, step: Step) -> inkglass.Panel:
    recipe = glass_recipe(step.changes)
    return inkglass.design_panel(
        work.folder / work.record.source,
        recipe.design,
        matching=recipe.matching,
        library=library_of(work),
        subject=mask_of(work, step.subject) > 0 if step.subject else None,
        detail=mask_of(work, step.detail) > 0 if step.detail else None,
        seed=recipe.seed,
    )


def keep_edit(work: Work, panel: inkglass.Panel) -> None:
    """The photo is saved once, with the design."""
    name = f"edit-{new_name()}.panel"
    replace(panel, photo=None).save(work.folder / name)
    work.push(work.step.replace(edited=name))
    _remembered(work.folder / name, panel)


def mask_of(work: Work, name: str | None) -> Bytes:
    """(H, W) over the whole photo, 255 where it has been brushed."""
    if name:
        return inkglass.read_image(work.folder / name)[..., 0]
    return np.zeros(photo_of(work.folder / work.record.source).shape[:2], np.uint8)


def keep_mask(work: Work, which: str, mask: Bytes) -> None:
    name = f"{which}-{new_name()}.png" if mask.any() else None
    if name:
        write_image(Image.fromarray(mask), work.folder / name)
    work.push(redesigned(work.step.replace(**{which: name})))
