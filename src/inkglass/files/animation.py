"""Frames as a looping GIF or WebP, or as an MP4 video."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from pathlib import Path

from PIL import Image

from inkglass.errors import InkglassError, missing_extra
from inkglass.files.inputs import PathLike
from inkglass.files.outputs import output_format, writing

ANIMATION_ENDINGS = (".gif", ".webp", ".mp4")
_FASTEST_FPS = 50  # Browsers slow down a GIF whose frames are shorter than 20 ms.
_WEBP_LONGEST_SIDE = 16_383
_PALETTE_SAMPLES = 50_000  # Ten times as many take seconds, and fit the colours no better.


def write_animation(frames: Iterable[Image.Image], path: PathLike, fps: float = 25) -> None:
    """Write frames of one size. Only WebP keeps transparency; the others get white paper.

    MP4 is encoded as the frames arrive. GIF and WebP hold them all in memory.
    """
    ending = output_format(path, ANIMATION_ENDINGS)
    if not 0.1 <= fps <= _FASTEST_FPS:
        raise InkglassError(f"fps must be from 0.1 to {_FASTEST_FPS}, not {fps}")
    writer = {".gif": _write_gif, ".webp": _write_webp, ".mp4": _write_mp4}[ending]
    with writing(path) as scratch:
        writer(_of_one_size(frames), scratch, fps)


def _of_one_size(frames: Iterable[Image.Image]) -> Iterator[Image.Image]:
    size = None
    for frame in frames:
        size = size or frame.size
        if frame.size != size:
            raise InkglassError(f"frames must be of one size, not {size} and {frame.size}")
        yield frame
    if size is None:
        raise InkglassError("an animation needs at least one frame")


def _on_white(frame: Image.Image) -> Image.Image:
    if frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    return frame.convert("RGB")


def _write_gif(frames: Iterator[Image.Image], path: Path, fps: float) -> None:
    pictures = [_on_white(frame) for frame in frames]
    # One palette for all, or flat colours would flicker. Nearest sampling keeps the true colours.
    chosen = pictures[:: -(-len(pictures) // 8)]
    side = math.isqrt(_PALETTE_SAMPLES // len(chosen))
    samples = Image.new("RGB", (side, side * len(chosen)))
    for row, picture in enumerate(chosen):
        samples.paste(picture.resize((side, side), Image.Resampling.NEAREST), (0, side * row))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (p.quantize(palette=palette, dither=Image.Dither.NONE) for p in pictures)
    durations = _durations_ms(len(pictures), fps, tick_ms=10)
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)


def _write_webp(frames: Iterator[Image.Image], path: Path, fps: float) -> None:
    first = next(frames)
    if max(first.size) > _WEBP_LONGEST_SIDE:
        raise InkglassError(f"WebP holds at most {_WEBP_LONGEST_SIDE} pixels a side")
    rest = list(frames)
    durations = _durations_ms(1 + len(rest), fps, tick_ms=1)
    first.save(path, save_all=True, append_images=rest, duration=durations, quality=88, method=2)


def _durations_ms(count: int, fps: float, tick_ms: int) -> list[int]:
    """Whole ticks whose rounding errors do not add up."""
    times = (tick_ms * round(frame * 1000 / fps / tick_ms) for frame in range(count + 1))
    return [end - start for start, end in itertools.pairwise(times)]


def _write_mp4(frames: Iterator[Image.Image], path: Path, fps: float) -> None:
    try:
        import av
    except ImportError:
        raise missing_extra("MP4", "video") from None

    first = next(frames)
    # H.264 as players expect it halves the colour planes, so both sides must be even.
    width, height = (side + side % 2 for side in first.size)
    with av.open(str(path), "w", options={"movflags": "+faststart"}) as video:
        options = {"crf": "18", "preset": "fast", "x264-params": "colormatrix=smpte170m"}
        rate = Fraction(fps).limit_denominator(1001)
        stream = video.add_stream(
            "libx264", rate, options, width=width, height=height, pix_fmt="yuv420p"
        )
        for frame in itertools.chain([first], frames):
            picture = _on_white(frame).resize((width, height), Image.Resampling.NEAREST)
            video.mux(stream.encode(av.VideoFrame.from_image(picture)))
        video.mux(stream.encode())
