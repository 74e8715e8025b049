"""The command line. It parses flags, calls the public API and reports; it holds no algorithm."""

import atexit
import gc
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError

from inkglass.errors import InkglassError

# Commands are named by import path, so that only the one being run is loaded.
_COMMANDS = {
    "portrait": "Draw a 3D scan or mesh in pen and ink.",
    "glass": "Turn a photo into a lit stained-glass window.",
    "library": "Draw a catalogue of the built-in glass, or of a folder of sheets.",
    "pattern": "Write the cutting pattern for a photo or a panel.",
    "studio": "Pose, light and edit in the browser.",
    "demo": "Make sample portraits and windows, with no input and no download.",
}


def _build_app() -> App:
    app = App(
        name="inkglass",
        help="Pen-and-ink portraits from 3D scans, and stained glass from photos.",
        help_format="plaintext",
    )
    for name, summary in _COMMANDS.items():
        app.command(f"inkglass.cli.{name}:{name}", name=name, help=summary)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:
        # Imports make many objects and no garbage; searching them would cost 0.2 s.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    try:
        _build_app()(arguments, print_error=False, exit_on_error=False)
    except (InkglassError, CycloptsError) as error:
        from inkglass.cli.terminal import report_error

        report_error(error)
        sys.exit(1)
