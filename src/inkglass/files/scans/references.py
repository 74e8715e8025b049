"""Which other files a scan may read, found without parsing it."""

import contextlib
import json
import re
import zlib
from pathlib import Path
from urllib.parse import unquote

from inkglass.files.scans.companions import find_in_folder
from inkglass.files.scans.contents import file_contents

_MENTIONS = {
    ".obj": rb"mtllib[ \t]+([^\r\n]*)",
    ".ply": rb"(?i)comment +TextureFile +([^\r\n]*)",
    ".gltf": rb'"uri"\s*:\s*("(?!data:)[^"]*")',
    ".glb": rb'"uri"\s*:\s*("(?!data:)[^"]*")',
}
_MAPS = rb"(?im)^\s*(?:map_\w+|bump|disp|norm|refl)[ \t]+([^\r\n]*)"
_MOST_WORDS = 32


def referenced_files(scan: Path) -> list[Path]:
    """Its materials, textures, buffers or camera. A damaged scan may give too few."""
    ending = Path(scan.name.lower().removesuffix(".gz")).suffix
    if ending not in _MENTIONS:
        return [
            scan.with_name(path.name)
            for path in [find_in_folder(scan.parent, f"{scan.stem}.json")]
            if path
        ]
    found = _mentioned(scan, _MENTIONS[ending], scan.parent)
    if ending == ".obj":
        found += [each for path in found for each in _mentioned(path, _MAPS, scan.parent)]
    return sorted(set(found) - {scan})


def _mentioned(path: Path, pattern: bytes, folder: Path) -> list[Path]:
    found: list[Path] = []
    with contextlib.suppress(OSError, ValueError, MemoryError, zlib.error):
        for mention in set(re.findall(pattern, file_contents(path))):
            text = mention.decode(errors="replace").strip()
            if b"uri" in pattern:
                names = [unquote(json.loads(text))]
            else:  # A name may hold spaces, follow options, or be one of several.
                starts = [word.start() for word in re.finditer(r"\S+", text)][:_MOST_WORDS]
                names = [text[start:] for start in starts] + text.split()[:_MOST_WORDS]
            found += filter(None, (find_in_folder(folder, name) for name in dict.fromkeys(names)))
    return [folder / each.relative_to(folder.resolve()) for each in found]
