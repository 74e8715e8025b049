"""Pen-and-ink portraits from 3D scans, and stained glass from photos.

The public names are listed in ``__init__.pyi`` and load on first use, so that a program pays only
for the pipeline it runs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
