import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkglass import View
from inkglass.ink.camera import Camera

CYLINDER = np.array([[0.6, 0.5]])


def test_yaw_turns_the_face_right_and_pitch_tips_it_down():
    nose = np.array([[0, 0, 0.3]])
    x, y, _ = Camera.framing(View(yaw=20, pitch=10), CYLINDER).project(nose)[0]
    assert x > 0.5
    assert y > 0.5


@given(st.integers(0, 10**6))
def test_any_camera_projects_as_a_pinhole_does(seed):
    eye, target, up, point = np.random.default_rng(seed).normal(size=(4, 3)) * [
        [9],
        [0.2],
        [1],
        [0.2],
    ]
    back = (eye - target) / np.linalg.norm(eye - target)
    right = np.cross(up, back) / np.linalg.norm(np.cross(up, back))
    x, y, z = np.array([right, np.cross(back, right), back]) @ (point - eye)
    focal = 0.5 / np.tan(np.radians(20))
    found = Camera.framing(View.looking(eye, target, up, fov=40), CYLINDER).project(point[None])
    assert found[0, :2] == pytest.approx([0.5 - focal * x / z, 0.5 + focal * y / z], abs=1e-4)


@given(*[st.floats(-180, 180)] * 3, st.sampled_from([None, 2.0]), st.sampled_from([0.6, 1, 2]))
def test_the_model_fits_the_page_in_any_pose(yaw, pitch, roll, distance, aspect):
    view = View(yaw=yaw, pitch=pitch, roll=roll, distance=distance, aspect=aspect)
    turn = np.linspace(0, 2 * np.pi, 100)
    rims = np.column_stack([0.6 * np.cos(turn), np.resize([0.5, -0.5], 100), 0.6 * np.sin(turn)])
    camera = Camera.framing(view, CYLINDER)
    points = camera.project(rims)[:, :2]
    assert (points > 0).all()
    assert (points < camera.page).all()
