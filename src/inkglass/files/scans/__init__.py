"""Meshes, range images and point clouds from files."""

from inkglass.files.scans.reader import SCAN_ENDINGS, read_scan

__all__ = ["SCAN_ENDINGS", "read_scan"]
