"""One tab's WebSocket: calls go to the worker, and results, progress and news come back.

A request is JSON: ``{id, call, arguments, key, interrupt}``. A message back is a 32-bit length,
that much JSON, and the bytes that its ``{"bytes": [start, length]}`` objects stand for.
"""

import asyncio
import json
import logging
import struct
import threading
import warnings
from contextlib import suppress
from typing import Any

import numpy as np
from pydantic import ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from inkglass import progress
from inkglass.errors import InkglassError, InkglassWarning
from inkglass.settings import Settings, explain
from inkglass.studio.calls import Studio
from inkglass.studio.worker import Job, Worker


class _Request(Settings):
    id: int
    call: str
    arguments: dict[str, Any]
    key: str | None = None
    interrupt: bool = False


class _Interrupted(BaseException):
    """Not an `Exception`, which a reader would report as a damaged file."""


def encode(message: dict[str, Any]) -> bytes:
    blobs: list[memoryview] = []

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic | np.ndarray):
            return value.tolist()
        start = sum(map(len, blobs))
        blobs.append(memoryview(value).cast("B"))
        return {"bytes": [start, len(blobs[-1])]}

    text = json.dumps(message, default=plain).encode()
    return b"".join([struct.pack("<I", len(text)), text, *blobs])


class Connection:
    def __init__(self, socket: WebSocket, studio: Studio, worker: Worker) -> None:
        self._socket, self._studio, self._worker = socket, studio, worker
        self._loop = asyncio.get_running_loop()
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()

    def send(self, **message: Any) -> None:
        """From any thread."""
        with suppress(RuntimeError):  # The server has stopped.
            self._loop.call_soon_threadsafe(self._outbox.put_nowait, encode(message))

    async def serve(self) -> None:
        await self._socket.accept()
        sending = asyncio.create_task(self._deliver())
        self._studio.listeners.add(self.send)
        try:
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                self._submit(_Request.model_validate_json(message.get("text") or ""))
        except ValidationError:
            await self._socket.close(1003)
        finally:
            self._studio.listeners.discard(self.send)
            sending.cancel()

    async def _deliver(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            while True:
                await self._socket.send_bytes(await self._outbox.get())

    def _submit(self, request: _Request) -> None:
        unwanted = threading.Event()
        job = Job(
            run=lambda: self._answer(request, unwanted),
            drop=lambda: self.send(id=request.id, dropped=True),
            key=(self, request.key or request.id),
            unwanted=unwanted,
        )
        self._worker.submit(job, request.interrupt)

    def _answer(self, request: _Request, unwanted: threading.Event) -> None:
        readable = self._studio.workspace.without_own_paths
        try:
            with (
                progress.reporting(_Reporter(self, request.id, unwanted)),
                warnings.catch_warnings(record=True) as caught,
            ):
                warnings.simplefilter("ignore")
                warnings.simplefilter("always", InkglassWarning)
                result = self._studio.call(request.call, request.arguments)
            self.send(id=request.id, result=result, notices=[readable(w.message) for w in caught])
        except _Interrupted:
            self.send(id=request.id, dropped=True)
        except InkglassError as error:
            self.send(id=request.id, error=readable(error))
        except ValidationError as error:
            self.send(id=request.id, error=explain(error))
        except Exception as error:  # The worker must outlive any fault of ours.
            logging.getLogger(__name__).exception("the studio could not finish %s", request.call)
            self.send(id=request.id, error=f"inkglass failed ({readable(repr(error))})")


class _Reporter(progress.Reporter):
    def __init__(self, connection: Connection, request: int, unwanted: threading.Event) -> None:
        self._connection, self._request, self._unwanted = connection, request, unwanted

    def stage(self, label: str, done: int = 0, total: int | None = None) -> None:
        if self._unwanted.is_set():
            raise _Interrupted
        self._connection.send(id=self._request, stage=label, share=done / total if total else None)

    def compiling(self) -> None:
        label = "Compiling for this machine, the first time only"
        self._connection.send(id=self._request, stage=label, share=None)
