import numpy as np
from skimage import data

from inkglass import faces
from inkglass.faces import find_faces


def test_finds_a_face_and_the_usual_places_of_its_features():
    face = find_faces(data.astronaut())[0]
    features = [*face.eyes, face.nose, face.mouth]
    assert np.abs(np.subtract(features, [(204, 101), (246, 104), (224, 127), (223, 146)])).max() < 9


def test_grey_and_strided_images_work():
    assert find_faces(data.astronaut()[:, ::-1, 1])[0].score > 1


def test_finds_nothing_where_there_is_no_face():
    assert find_faces(data.coffee()) == []
    assert find_faces(np.zeros((1, 1), np.uint8)) == []


def test_the_saved_detector_agrees_and_may_be_damaged_or_unwritable(tmp_path, monkeypatch):
    def found(cache):
        monkeypatch.setattr(faces, "user_cache_path", lambda _: cache)
        faces._detector.cache_clear()
        return find_faces(data.astronaut())

    fresh = found(tmp_path)
    (saved,) = tmp_path.iterdir()
    assert found(tmp_path) == fresh
    saved.write_bytes(saved.read_bytes()[:1000])
    assert found(tmp_path) == fresh
    assert saved.stat().st_size > 1000
    assert found(saved / "not a folder") == fresh
