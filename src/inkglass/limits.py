"""Sizes past which input is refused."""

from inkglass.errors import InkglassError

MAX_IMAGE_PIXELS = 250_000_000
MAX_SCAN_ELEMENTS = 20_000_000  # points, or triangles
MAX_PIECES = 5_000
MAX_OUTPUT_SIDE = 16_384
MAX_FRAMES = 10_000
MAX_HELD_PIXELS = 300_000_000  # in a GIF or WebP, whose frames are all in memory at once


def check_output_size(size: int) -> None:
    if not 1 <= size <= MAX_OUTPUT_SIDE:
        raise InkglassError(f"size must be from 1 to {MAX_OUTPUT_SIDE} pixels, not {size}")


def check_animation(ending: str, frames: int, size: int) -> None:
    if not 1 <= frames <= MAX_FRAMES:
        raise InkglassError(f"frames must be 1 or more and at most {MAX_FRAMES}, not {frames}")
    if ending != ".mp4" and frames * size**2 > MAX_HELD_PIXELS:
        raise InkglassError(
            f"a {ending} of size {size} can have at most {MAX_HELD_PIXELS // size**2} frames; "
            "make it smaller, or write .mp4"
        )


def image_too_large() -> InkglassError:
    return InkglassError(f"the image is over the limit of {MAX_IMAGE_PIXELS // 10**6} MP")
