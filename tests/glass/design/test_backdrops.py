import cv2
import numpy as np
import pytest
from design_checks import assert_sound, grainy, piece_at
from skimage import data

from inkglass import design_panel

GREY_WALL = (150, 148, 145)


def sitter(wall):
    """A real face on a drawn head and a pale shirt, 300 pixels square."""
    picture = np.full((300, 300, 3), wall, np.uint8)
    cv2.ellipse(picture, ((150, 300), (270, 200), 0), (205, 205, 210), cv2.FILLED)
    head = cv2.ellipse(np.zeros((300, 300), np.uint8), ((145, 115), (104, 190), 0), 1, cv2.FILLED)
    return np.where(head[..., None], data.astronaut()[:300, 80:380], grainy(picture))


def emblem(field):
    picture = np.full((600, 600, 3), 255, np.uint8)
    cv2.circle(picture, (300, 300), 220, field, cv2.FILLED, cv2.LINE_AA)
    cv2.circle(picture, (300, 300), 220, (0, 0, 0), 5, cv2.LINE_AA)
    cv2.circle(picture, (300, 300), 120, (210, 30, 30), cv2.FILLED, cv2.LINE_AA)
    return picture


def colour_at(picture, x_mm, y_mm, **settings):
    panel = design_panel(picture, pieces=30, width="300mm", **settings)
    assert_sound(panel)
    return np.array(piece_at(panel, x_mm, y_mm).glass.colour)


@pytest.mark.parametrize(
    ("picture", "pale_place"),
    [(sitter(GREY_WALL), (90, 270)), (emblem((255, 255, 255)), (150, 65))],
    ids=["portrait", "emblem"],
)
def test_colourless_ground_turns_blue_and_the_subject_stays_pale(picture, pale_place):
    red, _, blue = colour_at(picture, 20, 20)
    assert blue > red + 60
    assert colour_at(picture, *pale_place).min() > 150
    assert np.ptp(colour_at(picture, 20, 20, backdrop=False)) < 45


def test_ground_with_a_colour_of_its_own_keeps_it():
    assert colour_at(sitter((170, 60, 40)), 20, 20).argmax() == 0


def test_a_portrait_in_black_and_white_stays_so():
    assert np.ptp(colour_at(cv2.cvtColor(sitter(GREY_WALL), cv2.COLOR_RGB2GRAY), 20, 20)) < 45


def test_a_flag_keeps_its_white():
    assert colour_at(emblem((210, 30, 30)), 20, 20).min() > 200
