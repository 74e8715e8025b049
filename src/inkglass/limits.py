"""Sizes past which input is refused."""

from inkglass.errors import InkglassError

MAX_IMAGE_PIXELS = 250_000_000
MAX_SCAN_ELEMENTS = 20_000_000  # points, or triangles
MAX_PIECES = 5_000
MAX_OUTPUT_SIDE = 16_384


def check_output_size(size: int) -> None:
    if not 1 <= size <= MAX_OUTPUT_SIDE:
        raise InkglassError(f"size must be from 1 to {MAX_OUTPUT_SIDE} pixels, not {size}")
