"""The base of every settings model, lengths with units, and presets in TOML files."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from inkglass.errors import InkglassError
from inkglass.files.inputs import reading

MM_PER_UNIT = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, '"': 25.4, "ft": 304.8}


def parse_length_mm(length: object) -> object:
    """Turn text such as ``40cm`` or ``16 in`` into millimetres. A bare number is millimetres."""
    if not isinstance(length, str):
        return length
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(\S*)\s*", length.lower())
    if not match or (match[2] or "mm") not in MM_PER_UNIT:
        raise InkglassError(f"'{length}' is not a length such as 400mm, 40cm or 16in")
    return float(match[1]) * MM_PER_UNIT[match[2] or "mm"]


Millimetres = Annotated[float, BeforeValidator(parse_length_mm)]


def explain(error: ValidationError) -> str:
    """The first of pydantic's complaints, in one line."""
    first = error.errors()[0]
    name = ".".join(str(part) for part in first["loc"]) or error.title
    if first["type"] == "extra_forbidden":
        return f"there is no setting called {name}"
    if first["type"] == "value_error":
        return f"{name}: {first['ctx']['error']}"
    if first["msg"].startswith("Input "):
        return f"{name} {first['msg'].removeprefix('Input ')}, not {first['input']!r}"
    return f"{name}: {first['msg']}"


class Settings(BaseModel):
    """Frozen and strict about names. A field's docstring is its help."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some values changed. A dict changes part of a nested model."""
        try:
            return self.model_validate(_merged(self, changes))
        except ValidationError as error:
            raise InkglassError(explain(error)) from None


def _merged(settings: Settings, changes: Mapping[str, Any]) -> dict[str, Any]:
    values = dict(settings)
    for name, change in changes.items():
        old = values.get(name)
        nested = isinstance(old, Settings) and isinstance(change, Mapping)
        values[name] = _merged(values[name], change) if nested else change
    return values


def given(flags: Settings | None) -> dict[str, Any]:
    """Only the values that were set, so that the others can leave a preset alone."""
    return flags.model_dump(exclude_unset=True) if flags else {}


Preset = TypeVar("Preset", bound=Settings)


def load_preset(choice: str | Path, built_in: Mapping[str, Preset], default: str) -> Preset:
    """A built-in preset by name, or a TOML file of changes to the one that its ``base`` names."""

    def named(name: object) -> Preset:
        if not isinstance(name, str) or name not in built_in:
            raise InkglassError(f"'{name}' is not one of {', '.join(built_in)}, or a .toml file")
        return built_in[name]

    if Path(choice).suffix.lower() != ".toml":
        return named(str(choice))
    with reading(choice, "TOML file") as path:
        changes = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return named(changes.pop("base", default)).replace(**changes)
