"""The workshop's files: a cartoon to print, outlines to cut and a list to shop from."""
