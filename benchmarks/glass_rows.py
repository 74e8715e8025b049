"""The glass pipeline beside OpenCV, G'MIC and its own shader on Mesa's software OpenGL."""

import statistics
import sys

import cv2
import numpy as np
from PIL import Image, ImageChops, ImageOps
from timing import Row, command_ms, median_ms

import inkglass


def fitted(photo, size):
    return ImageOps.fit(Image.fromarray(photo).convert("RGB"), size, Image.Resampling.LANCZOS)


def mean_over(photos, work, repeats):
    return statistics.mean(median_ms(lambda _, each=photo: work(each), repeats) for photo in photos)


def segment_row(photos):
    small = [np.asarray(fitted(photo, (640, 480))) for photo in photos]
    ours = mean_over(small, inkglass.segment, 5)
    theirs = mean_over(small, lambda photo: cv2.pyrMeanShiftFiltering(photo, 7, 16), 5)
    return Row("`segment`, 640x480", ours, "OpenCV's mean-shift filter", theirs, 1)


def picture_ms(photo, repeats=3):
    """Each run has a slightly different copy, since the designer remembers its last photo."""
    copies = [ImageChops.offset(photo, shift, 0) for shift in range(repeats + 1)]

    def finish(number):
        panel = inkglass.design_panel(copies[number])
        inkglass.build_window(panel, size=2048).render(inkglass.Lighting())

    return median_ms(finish, repeats)


def gmic_ms(photo, path):
    """Less its start-up and reading, since our figure is warm too."""
    photo.save(path)
    command = ["gmic", "-verbose", "0", "-input", path]
    return command_ms([*command, "-stained_glass", "40%", "-remove"]) - command_ms(
        [*command, "-remove"]
    )


def rows(folder, photos):
    large = [fitted(photo, (2048, 1536)) for photo in photos]
    theirs = statistics.mean(gmic_ms(photo, folder / "photo.bmp") for photo in large)
    ours = statistics.mean(map(picture_ms, large))
    yield Row("Photo to a 2048x1536 window", ours, "G'MIC `stained_glass`", theirs, 2)

    def whole_command_ms(size):
        fitted(photos[0], size).save(folder / "photo.jpg", quality=92)
        files = [folder / "photo.jpg", "-o", folder / "out.png"]
        return command_ms([sys.executable, "-m", "inkglass", "glass", *files])

    huge, tiny = whole_command_ms((5164, 3873)), whole_command_ms((640, 480))
    yield Row("`inkglass glass`, 20 MP", huge, "1.5 times the same on 0.3 MP", 1.5 * tiny, 1)
