import cv2
import numpy as np
import pytest
import shapely
from design_checks import assert_sound, blobs, piece_at
from skimage import data

from inkglass import InkglassError, design_panel
from inkglass.faces import Face, find_faces
from inkglass.glass.design import portraits
from inkglass.glass.design.canvas import Marks, lay_out
from inkglass.glass.design.easel import Easel
from inkglass.glass.design.likeness import paint_likeness
from inkglass.glass.design.painting import paint_face
from inkglass.glass.design.segmentation import to_luv
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.design.studying import study
from inkglass.glass.design.subject import bodies

# Where the features are, in pixels of scikit-image's photos (model-labelled).
ASTRONAUT_EYES, ASTRONAUT_MOUTH = [(204, 101), (247, 104)], (224, 146)
CAT_PUPILS = [(171, 117), (315, 136)]


def bird():
    """A round orange bird, with a glinting eye at (180, 95) and a beak too fine for glass."""
    picture = np.full((960, 1280, 3), (190, 215, 235), np.uint8)
    cv2.circle(picture, (600, 480), 280, (225, 120, 40), -1)
    cv2.fillPoly(picture, [np.array([(870, 450), (870, 490), (1110, 470)])], (25, 20, 20))
    cv2.circle(picture, (720, 380), 20, (10, 10, 10), -1)
    cv2.circle(picture, (714, 374), 5, (255, 255, 255), -1)
    shading = np.linspace(-25, 25, 960)[:, None, None]
    grain = cv2.resize(np.random.default_rng(0).normal(0, 4, (240, 320)), (1280, 960))[..., None]
    return np.clip(picture + shading + grain, 0, 255).astype(np.uint8)


@pytest.mark.parametrize("paint", [True, False])
def test_a_face_is_one_piece_with_its_features_on_it(paint):
    panel = design_panel(data.astronaut()[:300, 80:380], pieces=40, width="300mm", paint=paint)
    assert_sound(panel)
    features = [shapely.Point(x - 80, y) for x, y in (*ASTRONAUT_EYES, ASTRONAUT_MOUTH)]
    face = piece_at(panel, *features[0].coords[0]).polygon
    assert face.contains(shapely.MultiPoint(features).convex_hull.buffer(8))
    marks = panel.paint.trace if paint else panel.paint.overlays
    assert all(marks.distance(feature) < 5 for feature in features)
    assert marks.intersection(face).area < 0.15 * face.area
    assert bool(panel.paint.washes) == paint and panel.paint.trace.is_empty != paint


@pytest.mark.parametrize("turns", [1, -1])
def test_a_face_on_its_side_replaces_a_doubtful_upright_one(turns, monkeypatch):
    upright = data.astronaut()[:300, 80:340]
    places = np.zeros(upright.shape[:2], bool)
    for x, y in (*ASTRONAUT_EYES, ASTRONAUT_MOUTH):
        places[y, x - 80] = True
    photo = np.rot90(upright, turns)

    def misled(image, **options):
        return [Face(20, 20, 90, 90, 0.1)] if image is photo else find_faces(image, **options)

    monkeypatch.setattr(portraits, "find_faces", misled)
    monkeypatch.setattr(portraits, "_credible", lambda *_: True)
    (face,) = portraits.large_faces(photo)
    assert face.loose and face.width > face.height
    middle = np.argwhere(np.rot90(places, turns)).mean(axis=0)[::-1]
    assert face.at(0.5, 0.5) == pytest.approx(middle, abs=12)


def test_a_button_below_a_face_is_not_taken_for_an_eye():
    photo = data.astronaut()[:400, 80:380].copy()
    cv2.circle(photo, (140, 320), 40, (235, 235, 235), cv2.FILLED, cv2.LINE_AA)
    cv2.circle(photo, (140, 320), 5, (10, 10, 10), cv2.FILLED, cv2.LINE_AA)
    settings = DesignSettings(width="300mm")
    scene = study(lay_out(photo, settings, Marks()), settings)
    assert len(scene.faces) == 1 and not scene.spots


def test_a_straw_hat_is_no_part_of_the_face():
    photo = np.full((300, 260, 3), (40, 90, 60), np.uint8)
    cv2.ellipse(photo, ((130, 150), (150, 200), 0), (200, 140, 110), cv2.FILLED)
    photo[:60], photo[60:66] = (210, 160, 125), 20
    mask = portraits.face_mask(to_luv(photo), Face(50, 86, 160, 160, 1))
    assert mask[72:240, 130].all() and not mask[:58].any()


def test_an_unpainted_small_pet_has_glass_eyes_with_overlays_for_pupils():
    panel = design_panel(data.chelsea(), pieces=40, width="150mm", paint=False)
    assert_sound(panel)
    for x, y in np.multiply(CAT_PUPILS, 150 / 451):
        eye = piece_at(panel, x, y)
        red, green, blue = eye.glass.colour
        assert eye.polygon.area < 500 and min(red, green) > blue + 60
        assert 0.1 < panel.paint.overlays.intersection(eye.polygon).area / eye.polygon.area < 0.4


def test_overlays_are_wide_enough_to_cut_from_copper():
    overlays = design_panel(data.chelsea(), pieces=40, width="15cm", paint=False).paint.overlays
    assert overlays.buffer(-0.5).buffer(0.55).area > 0.9 * overlays.area > 0


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_large_cats_eyes_are_whole_pieces_with_painted_pupils(mirrored):
    panel = design_panel(data.chelsea()[:, :: -1 if mirrored else 1], pieces=60, width="451mm")
    for x, y in CAT_PUPILS:
        pupil = shapely.Point(451 - x if mirrored else x, y)
        eye = piece_at(panel, pupil.x, pupil.y).polygon
        assert eye.contains(pupil.buffer(10)) and eye.area < 4500
        assert panel.paint.trace.distance(pupil) < 3


def test_a_birds_eye_is_one_disc_with_a_glint_and_its_beak_keeps_its_length():
    panel = design_panel(bird(), pieces=30, width="320mm")
    eye = next(part for part in panel.paint.trace.geoms if part.contains(shapely.Point(182, 97)))
    assert shapely.Polygon(eye.exterior).area == pytest.approx(np.pi * 5**2, rel=0.3)
    assert len(eye.interiors) == 1
    assert piece_at(panel, 180, 95).polygon.contains(eye)
    dark = [p.polygon for p in panel.pieces if max(p.glass.colour) < 110]
    assert shapely.union_all([panel.paint.trace, *dark]).distance(shapely.Point(262, 117.5)) < 2


def test_a_marked_face_becomes_one_piece():
    panel = design_panel(blobs(1), pieces=30, width="320mm", face=["0.3,0.2,0.7,0.8"])
    assert piece_at(panel, 160, 120).polygon.contains(shapely.box(135, 90, 185, 150))


def test_marking_one_face_keeps_another_that_was_found():
    photo = np.pad(data.astronaut(), ((0, 200), (0, 600), (0, 0)), constant_values=90)

    def found(**marks):
        settings = DesignSettings(**marks)
        faces = study(lay_out(photo, settings, Marks()), settings).faces
        return [face for face in faces if np.isfinite(face.score)]

    assert len(found()) == 1 and found(face=["0.7,0.3,0.9,0.6"]) == found()
    assert not found(face=["0.14,0.08,0.26,0.26"])


def test_a_face_too_large_for_a_sheet_is_a_few_pieces_of_one_glass():
    panel = design_panel(data.astronaut()[20:220, 125:325], pieces=60, width="600mm")
    features = [
        shapely.Point(3 * (x - 125), 3 * (y - 20)) for x, y in (*ASTRONAUT_EYES, ASTRONAUT_MOUTH)
    ]
    middle = shapely.MultiPoint(features).convex_hull.buffer(35)
    pieces = [piece for piece in panel.pieces if piece.polygon.intersects(middle)]
    assert len(pieces) <= 4 and len({piece.glass.code for piece in pieces}) == 1
    for feature in features:
        assert piece_at(panel, feature.x, feature.y).polygon.contains(feature.buffer(12))


def test_painting_a_face_later_moves_no_seam_and_does_not_pile_up():
    panel = design_panel(data.chelsea(), preset="classic", pieces=10, width="451mm")
    box = (90, 40, 380, 290)
    once = paint_face(panel, box)
    assert once.seams is panel.seams and not panel.paint
    assert shapely.box(*box).contains(once.paint.trace)
    assert all(once.paint.trace.distance(shapely.Point(pupil)) < 5 for pupil in CAT_PUPILS)
    twice = paint_face(once, box)
    weight = [sum(int(w.opacity.sum()) for w in each.paint.washes) for each in (once, twice)]
    assert weight[1] == pytest.approx(weight[0], rel=0.05)
    with pytest.raises(InkglassError, match="outside the panel"):
        paint_face(panel, (900, 900, 990, 990))


def test_a_long_crease_is_traced_and_freckles_are_not():
    photo = np.full((300, 260, 3), (215, 160, 130), np.uint8)
    cv2.line(photo, (90, 50), (170, 50), (160, 112, 90), 2, cv2.LINE_AA)
    for x in range(95, 170, 18):
        cv2.circle(photo, (x, 75), 1, (160, 112, 90), cv2.FILLED, cv2.LINE_AA)
    glass = cv2.ellipse(np.zeros((300, 260), np.uint8), ((130, 150), (200, 260), 0), 1, cv2.FILLED)
    easel = Easel(photo, (260, 300), (260, 300))
    (stroke,) = paint_likeness(easel, glass > 0, Face(40, 100, 180, 180, 1), kiln=True).trace
    assert stroke.bounds == pytest.approx((90, 49, 171, 52), abs=3)


def test_people_cheek_to_cheek_do_not_push_each_other_out_of_the_subject():
    faces = Face(60, 80, 100, 100, 1), Face(150, 90, 100, 100, 1)
    together = bodies(faces, 320, 320)
    assert all((together >= bodies((face,), 320, 320)).all() for face in faces)
