"""The routes, and running them on a loopback port."""

import errno
import functools
import mimetypes
import socket

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from inkglass.errors import InkglassError
from inkglass.glass.window.shaders import web_file
from inkglass.studio.calls import Studio
from inkglass.studio.connection import Connection
from inkglass.studio.guards import LOOPBACK, OwnPageOnly
from inkglass.studio.uploads import receive_file
from inkglass.studio.worker import Worker
from inkglass.studio.works import Workspace

USUAL_PORT = 8642
_LARGEST_REQUEST_BYTES = 2**20


def listen(port: int | None) -> socket.socket:
    """Without a port: the usual one, so that open tabs find a restarted studio, or any free one."""
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OverflowError:
        raise InkglassError(f"port must be from 0 to 65535, not {port}") from None
    except OSError as error:
        if port is None:
            return listen(0)
        cause = "is in use" if error.errno == errno.EADDRINUSE else "is not allowed"
        raise InkglassError(f"port {port} {cause}: choose another with --port") from None


def build_app(workspace: Workspace, port: int) -> ASGIApp:
    studio, worker = Studio(workspace), Worker()

    async def connect(websocket: WebSocket) -> None:
        await Connection(websocket, studio, worker).serve()

    async def painter(_: Request) -> Response:
        return Response(web_file("painter.js"), media_type="text/javascript")

    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text.
    routes = [
        WebSocketRoute("/socket", connect),
        Route("/uploads/{upload}", functools.partial(receive_file, workspace), methods=["PUT"]),
        Route("/painter.js", painter),
        Mount("/", StaticFiles(packages=[(__package__, "web")], html=True)),
    ]
    return OwnPageOnly(Starlette(routes=routes), port)


def serve(workspace: Workspace, listener: socket.socket) -> None:
    """Until interrupted."""
    config = uvicorn.Config(
        build_app(workspace, listener.getsockname()[1]),
        lifespan="off",
        log_level="warning",
        proxy_headers=False,
        ws_max_size=_LARGEST_REQUEST_BYTES,
        ws_per_message_deflate=False,  # Pictures cross loopback faster than they deflate.
        ws_ping_interval=None,
        timeout_graceful_shutdown=2,
    )
    uvicorn.Server(config).run([listener])
