"""The page's controls, read from the settings models. Only their order and a few names are here."""

from collections.abc import Iterator
from typing import Any, get_args

from inkglass.settings import Millimetres, Settings
from inkglass.studio.recipes import NAMED_CHOICES, GlassRecipe, Kind, PortraitRecipe

_PLAIN: dict[Kind, dict[str, dict[str, str]]] = {
    "portrait": {
        "Shaders": {
            "style.outline.enabled": "Outline",
            "style.tone.enabled": "Tone",
            "style.hatch.enabled": "Hatch",
            "style.sketch.enabled": "Sketch",
            "style.features.enabled": "Eyes and lips",
        },
        "Pen": {
            "style.tip": "Tip",
            "style.thickness": "Thickness",
            "style.opacity": "Opacity",
            "style.lines.chaining.smoothness": "Smoothness",
            "style.lines.detail": "Detail",
        },
        "Framing": {
            "style.surface.crop": "Crop",
            "style.surface.up": "Up axis",
            "style.surface.front": "Front axis",
        },
    },
    "glass": {
        "Design": {
            "design.pieces": "Pieces",
            "matching.colors": "Colours",
            "design.background": "Background",
        },
        "Size": {"design.shape": "Shape", "design.width": "Width", "design.panel": "Exact size"},
        "Light": {"lighting.environment": "Behind it", "lighting.exposure": "Brightness"},
    },
}
_FOLDED: dict[Kind, dict[str, str]] = {
    "portrait": {
        "style.surface": "Cleaning the scan",
        "view": "View",
        "style": "Ink and paper",
        "style.light": "Light",
        "style.outline": "Outline",
        "style.tone": "Tone",
        "style.hatch": "Hatch",
        "style.sketch": "Sketch",
        "style.features": "Eyes and lips",
        "style.lines": "Lines",
        "style.lines.chaining": "Joining lines",
        "plot": "Plotter",
        "": "Other",
    },
    "glass": {
        "design": "Design",
        "matching": "Choice of glass",
        "lighting": "Light",
        "": "Other",
    },
}
# Where a slider over the model's whole range would waste most of its length.
_USUAL_RANGES = {
    "design.pieces": (10, 1000),
    "matching.colors": (2, 100),
    "lighting.exposure": (-2, 2),
    "style.thickness": (0.3, 4),
    "style.lines.detail": (0.2, 4),
    "style.lines.chaining.smoothness": (0, 20),
    "style.light.azimuth": (-180, 180),
    "view.yaw": (-180, 180),
    "view.pitch": (-90, 90),
    "view.roll": (-180, 180),
    "view.zoom": (0.3, 8),
}
_SHOWN_ELSEWHERE = {"portrait": ("preset", "size", "frames"), "glass": ()}
_EXAMPLES = {"design.width": "40cm or 16in", "design.panel": "12x16in"}
_COLOURS = ("style.ink", "style.paper")


def describe_controls(kind: Kind) -> dict[str, Any]:
    """Each setting by dotted name, the few that are always shown, and the folded groups."""
    recipe = PortraitRecipe if kind == "portrait" else GlassRecipe
    schema = recipe.model_json_schema()
    fields = dict(_fields(schema, schema["$defs"], ""))
    for name, choices in NAMED_CHOICES[kind].items():
        fields[name] |= {"type": "choice", "choices": choices}
    labels = {name: label for group in _PLAIN[kind].values() for name, label in group.items()}
    for name, label in labels.items():
        fields[name]["label"] = label
    for name in _lengths(recipe, ""):
        fields[name]["label"] += ", mm"
    folded: dict[str, list[str]] = {title: [] for title in _FOLDED[kind].values()}
    for name in fields:
        title = _FOLDED[kind].get(name.rpartition(".")[0])
        if title and name not in labels and name not in _SHOWN_ELSEWHERE[kind]:
            folded[title].append(name)
    plain = {title: list(group) for title, group in _PLAIN[kind].items()}
    return {"fields": fields, "plain": plain, "folded": folded}


def _lengths(model: type[Settings], prefix: str) -> Iterator[str]:
    """The settings that are `Millimetres`, which a JSON schema does not tell."""
    for key, field in model.model_fields.items():
        if isinstance(field.default, Settings):
            yield from _lengths(type(field.default), f"{prefix}{key}.")
        if_optional = [mark for option in get_args(field.annotation) for mark in get_args(option)]
        if get_args(Millimetres)[1] in (*field.metadata, *if_optional):
            yield prefix + key


def _fields(
    model: dict[str, Any], models: dict[str, Any], prefix: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, schema in model["properties"].items():
        name = prefix + key
        if "$ref" in schema:
            yield from _fields(models[schema["$ref"].rpartition("/")[2]], models, name + ".")
        else:
            optional = "anyOf" in schema
            label = key.replace("_", " ").capitalize()
            field = {"label": label, "help": schema.get("description", ""), "optional": optional}
            yield name, field | _input(name, schema | schema["anyOf"][0] if optional else schema)


def _input(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    if "enum" in schema:
        return {"type": "choice", "choices": schema["enum"]}
    if schema["type"] not in ("number", "integer"):
        kind = "colour" if name in _COLOURS else schema["type"]
        return {"type": kind, "example": _EXAMPLES.get(name)}
    low = next(
        (schema[key] for key in ("minimum", "ge", "exclusiveMinimum") if key in schema), None
    )
    high = next(
        (schema[key] for key in ("maximum", "le", "exclusiveMaximum") if key in schema), None
    )
    if low is None or high is None:
        return {"type": schema["type"], "range": _USUAL_RANGES.get(name)}
    step = 1 if schema["type"] == "integer" else (high - low) / 100
    inside = (
        low + step * ("exclusiveMinimum" in schema),
        high - step * ("exclusiveMaximum" in schema),
    )
    return {"type": schema["type"], "range": _USUAL_RANGES.get(name, inside)}
