import numpy as np

from inkglass.ink.height_map import height_map


def test_a_tilted_square_fills_exactly_its_pixels_and_is_clipped_to_the_picture():
    x, y = np.array([[-3.5, 6.5, 6.5, -3.5], [1.5, 1.5, 30, 30]])
    corners = np.column_stack([x, y, 2 * x - y])
    heights, values = height_map(corners, np.int32([[0, 1, 2], [0, 3, 2]]), (8, 10), x + y)
    rows, columns = np.mgrid[:8, :10]
    inside = (rows >= 2) & (columns <= 6)
    np.testing.assert_allclose(heights, np.where(inside, 2 * columns - rows, -np.inf), atol=1e-4)
    np.testing.assert_allclose(values, np.where(inside, columns + rows, np.nan), atol=1e-4)


def test_the_top_surface_within_reach_is_kept():
    corners = np.float32([(x, y, z) for z in (1, 3, 2) for x, y in [(-9, -9), (30, 0), (0, 30)]])
    faces = np.arange(9, dtype=np.int32).reshape(3, 3)
    assert (height_map(corners, faces, (4, 4))[0] == 3).all()
    assert (height_map(corners, faces, (4, 4), reach=2.5)[0] == 2).all()
