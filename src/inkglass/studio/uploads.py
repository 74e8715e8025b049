"""Receiving dropped files, which stay within their upload's folder whatever they are called."""

import re
from pathlib import Path, PurePosixPath, PureWindowsPath

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from inkglass.errors import InkglassError
from inkglass.files.outputs import writing
from inkglass.studio.works import Workspace

MAX_UPLOAD_BYTES = 10**9
MAX_UPLOAD_FILES = 2000
_DEEPEST = 8
_LONGEST_STEM_BYTES = 120


def safe_path(name: str) -> Path:
    """A relative path that every system can hold, as like `name` as it can be."""
    parts = [part for part in name.split("/") if part.strip(". ")][-_DEEPEST:]
    return Path(*map(_safe_name, parts or ["unnamed"]))


def _safe_name(name: str) -> str:
    plain = PurePosixPath(re.sub(r'[<>:"\\|?*\x00-\x1f]', "_", name).rstrip(". "))
    ending = "".join(plain.suffixes[-2:])[-20:]
    stem = plain.name.removesuffix(ending).encode(errors="replace")[:_LONGEST_STEM_BYTES]
    short = stem.decode(errors="ignore") + ending
    return f"_{short}" if PureWindowsPath(short).is_reserved() else short


async def receive_file(workspace: Workspace, request: Request) -> Response:
    """``PUT /uploads/UPLOAD?name=PATH``. The limits are for all the files of one upload."""
    try:
        folder = workspace.upload(request.path_params["upload"])
        sizes = [path.stat().st_size for path in folder.rglob("*") if path.is_file()]
        room = MAX_UPLOAD_BYTES - sum(sizes)
        if len(sizes) >= MAX_UPLOAD_FILES or int(request.headers.get("content-length", 0)) > room:
            return _too_large()
        target = folder / safe_path(request.query_params.get("name", ""))
        with writing(target) as scratch, scratch.open("wb") as file:
            async for block in request.stream():
                if (room := room - len(block)) < 0:
                    raise OverflowError
                file.write(block)
    except OverflowError:
        return _too_large()
    except (InkglassError, ClientDisconnect) as error:
        return PlainTextResponse(str(error), 400)
    return PlainTextResponse("")


def _too_large() -> Response:
    limits = f"{MAX_UPLOAD_BYTES / 10**9:g} GB and {MAX_UPLOAD_FILES} files"
    return PlainTextResponse(f"that is over the limit of {limits} at a time", 413)
