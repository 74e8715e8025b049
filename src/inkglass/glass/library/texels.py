"""Texels of four bytes, and the small sums that kernels do on their levels."""

from typing import Any

import numpy as np

from inkglass.arrays import Bytes, Ints
from inkglass.jit import inlined

F, I32, U32 = np.float32, np.int32, np.uint32


def packed(texels: Bytes) -> Ints:
    """(H, W, 4) bytes seen as (H, W) words."""
    return texels.view(U32)[..., 0]


@inlined
def unpacked(word: Any) -> tuple[Any, Any, Any, Any]:
    """A word's four bytes, from 0 to 1."""
    level = F(1 / 255)
    return (
        F(I32(word & U32(255))) * level,
        F(I32(word >> U32(8) & U32(255))) * level,
        F(I32(word >> U32(16) & U32(255))) * level,
        F(I32(word >> U32(24))) * level,
    )


@inlined
def unit(value: Any) -> Any:
    return min(max(value, F(0)), F(1))


@inlined
def eased(value: Any) -> Any:
    value = unit(value)
    return value * value * (F(3) - F(2) * value)


@inlined
def normal_levels(component: Any) -> Any:
    """A normal's x or y, to be stored in a byte. The root spends most levels on gentle slopes."""
    return F(128.5) + np.copysign(F(127) * np.sqrt(np.minimum(abs(component), F(1))), component)
