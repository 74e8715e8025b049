"""``inkglass studio``."""

import contextlib
import threading
import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from inkglass.cli.terminal import say, showing_progress


def studio(
    file: Path | None = None,
    /,
    *,
    port: int | None = None,
    browser: Annotated[bool, Parameter(show_default=False)] = True,
    folder: Path | None = None,
) -> None:
    """Pose, light and edit in the browser.

    Args:
        file: A scan, photo or .panel to open. Opening it again resumes your work on it.
        port: The port on this computer. Without it, 8642 or else any free one.
        browser: Open the page. With --no-browser, its address is only printed.
        folder: Where work and its history are kept. Without it, your user data folder.
    """
    import platformdirs

    from inkglass.studio.intake import open_file
    from inkglass.studio.server import listen, serve
    from inkglass.studio.works import Workspace

    workspace = Workspace(folder or platformdirs.user_data_path("inkglass", False) / "studio")
    with listen(port) as listener:
        address = "http://{}:{}/".format(*listener.getsockname())
        if file:
            with showing_progress():
                address += f"#{open_file(workspace, file)}"
        print(address, flush=True)
        say(f"your work is kept in {workspace.folder}; press Ctrl+C to stop")
        if browser:  # A browser in the terminal would not return until it closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            serve(workspace, listener)
