"""``inkglass library``."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from inkglass.cli.jobs import Outputs, plan_targets
from inkglass.cli.terminal import show_files, showing_progress


def library(
    folder: Path | None = None,
    /,
    *,
    output: Outputs = None,
    family: str | None = None,
    swatch: Annotated[int, Parameter(validator=validators.Number(gte=16, lte=2048))] = 200,
) -> None:
    """Draw a catalogue of the built-in glass, or of a folder of sheets.

    Parameters
    ----------
    folder
        Photos of your own sheets. Without it, twelve colours of each built-in family.
    family
        Show every colour of this family, such as streaky.
    swatch
        The side of each swatch in pixels. It shows 120 mm of glass.
    """
    from inkglass.files.images import PICTURE_ENDINGS, write_image
    from inkglass.glass.library.library import load_library
    from inkglass.glass.window.catalogue import draw_catalogue, select_glasses

    targets = plan_targets("catalogue", output, PICTURE_ENDINGS, [folder] if folder else [])
    with showing_progress():
        page = draw_catalogue(select_glasses(load_library(folder), family), swatch)
        for target in targets:
            write_image(page, target)
    show_files(targets)
