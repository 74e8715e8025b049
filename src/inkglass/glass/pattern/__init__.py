"""The workshop's files: cartoons, cutting paths and shopping lists."""
