"""The optics printed as GLSL, by calling them on SymPy symbols.

After changing `optics`, run ``python -m inkglass.glass.window.glsl`` to rewrite
``web/optics.glsl``. SymPy is needed for that alone.
"""

import typing
from pathlib import Path
from typing import Any

import sympy
from sympy.printing.glsl import GLSLPrinter

from inkglass.glass.window import optics

GENERATED = Path(__file__).with_name("web") / "optics.glsl"

# Left opaque, so that SymPy neither reorders nor rewrites them.
optics.root.register(sympy.Expr, lambda value: sympy.Function("sqrt", real=True)(value))
optics.larger.register(sympy.Expr, lambda *values: sympy.Function("max", real=True)(*values))
optics.smaller.register(sympy.Expr, lambda *values: sympy.Function("min", real=True)(*values))


class _Printer(GLSLPrinter):  # type: ignore[misc]
    """GLSL ES converts no integer to a float, and its pow is undefined for a negative base."""

    def _print_Float(self, number: Any) -> str:
        return str(optics.F(number))

    _print_Integer = _print_Rational = _print_Zero = _print_Float

    def _print_Pow(self, power: Any) -> str:
        product = "*".join([f"({self._print(power.base)})"] * abs(int(power.exp)))
        return f"({product})" if power.exp > 0 else f"(1.0/({product}))"

    def _print_AppliedUndef(self, call: Any) -> str:
        return f"{call.func}({', '.join(map(self._print, call.args))})"

    def _print_Abs(self, call: Any) -> str:
        return f"abs({self._print(call.args[0])})"


def _symbols(name: str, length: int) -> Any:
    if not length:
        return sympy.Symbol(name, real=True)
    return tuple(sympy.Symbol(f"{name}.{axis}", real=True) for axis in "xyzw"[:length])


def _function(signature: str, results: Any) -> str:
    steps, values = sympy.cse(results, sympy.numbered_symbols("t", real=True))
    text = _Printer()._print
    lines = [f"    float {name} = {text(value)};" for name, value in steps]
    returned = ",\n        ".join(map(text, values))
    lines.append(f"    return {signature.split()[0]}(\n        {returned});")
    return "\n".join([f"{signature} {{", *lines, "}"])


def generate() -> str:
    hints = typing.get_type_hints(optics.Rig)
    lengths = {name: len(typing.get_args(hint)) for name, hint in hints.items()}
    rig = optics.Rig._make(_symbols(f"rig_{name}", length) for name, length in lengths.items())
    rays = optics.Rays._make(_symbols(f"rays.{name}", 0) for name in optics.Rays._fields)
    at, surface, colour = _symbols("at", 2), _symbols("surface", 4), _symbols("colour", 4)
    behind, front, light, glow = (_symbols(n, 3) for n in ("behind", "front", "light", "glow"))
    parts = [
        "// Generated from optics.py by `python -m inkglass.glass.window.glsl`. Do not edit.",
        "\n".join(f"uniform {f'vec{n}' if n else 'float'} rig_{k};" for k, n in lengths.items()),
        "struct Rays {\n" + "".join(f"    float {name};\n" for name in rays._fields) + "};",
        _function("vec2 panel_position(vec2 at)", list(optics.panel_position(rig, *at))),
        _function(
            "Rays cast_rays(vec2 at, vec4 surface)",
            list(optics.cast_rays(rig, at[0], at[1], surface)),
        ),
        _function(
            "vec3 shade(Rays rays, vec4 colour, vec3 behind, vec3 front)",
            list(optics.shade(rig, rays, colour, behind, front)),
        ),
        _function("vec3 tone(vec3 light, vec3 glow)", list(optics.tone(rig, light, glow))),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    GENERATED.write_text(generate(), newline="\n")
