"""Rows of a picture shared among the cores, in bands whose scratch arrays stay in the cache."""

from collections.abc import Callable

from inkglass.threads import map_in_threads

BAND_ROWS = 64


def in_bands(work: Callable[[int, int], None], rows: int) -> None:
    """Call ``work(first, last)`` for each band of rows, `last` excluded."""
    map_in_threads(
        lambda first: work(first, min(first + BAND_ROWS, rows)), range(0, rows, BAND_ROWS)
    )
