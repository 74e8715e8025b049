import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inkglass.glass.library.colours import srgb_from_linear
from inkglass.glass.window import glsl, optics
from inkglass.glass.window.rig import build_rig
from inkglass.glass.window.scenes import load_scene
from inkglass.glass.window.settings import Lighting

INDEX = 1.52


def reflectance(degrees):
    cosine = np.cos(np.radians(degrees))
    return optics.fresnel(cosine, optics.cosine_inside(cosine))


@given(st.floats(0, 89))
def test_snells_law(degrees):
    inside = np.arccos(min(1, optics.cosine_inside(np.cos(np.radians(degrees)))))
    assert INDEX * np.sin(inside) == pytest.approx(np.sin(np.radians(degrees)), abs=1e-3)


def test_fresnel_head_on_at_brewsters_angle_and_grazing():
    assert reflectance(0) == pytest.approx(((INDEX - 1) / (INDEX + 1)) ** 2, rel=1e-5)
    s_alone = ((INDEX**2 - 1) / (INDEX**2 + 1)) ** 2 / 2
    assert reflectance(np.degrees(np.arctan(INDEX))) == pytest.approx(s_alone, rel=1e-5)
    assert reflectance(90) == pytest.approx(1)


@given(st.floats(1, 89))
def test_fresnel_against_the_sine_and_tangent_laws(degrees):
    i = np.radians(degrees)
    t = np.arcsin(np.sin(i) / INDEX)
    both = (np.sin(i - t) / np.sin(i + t)) ** 2 + (np.tan(i - t) / np.tan(i + t)) ** 2
    assert reflectance(degrees) == pytest.approx(both / 2, rel=1e-4)


def through(ray, normal):
    cosine = -np.dot(ray, normal)
    return optics.through_sheet(ray, normal, cosine, optics.cosine_inside(cosine))


def test_a_flat_sheet_leaves_a_ray_parallel():
    ray = 0.48, -0.6, -0.64
    assert through(ray, (0, 0, 1)) == pytest.approx(ray, abs=1e-6)


@given(st.floats(-0.6, 0.6))
def test_a_wedge_bends_a_ray_as_a_prism_does(wedge):
    leaving = np.arcsin(INDEX * np.sin(wedge - np.arcsin(np.sin(wedge) / INDEX)))
    bent = through((0, 0, -1), (np.sin(wedge), 0, np.cos(wedge)))
    assert bent == pytest.approx((-np.sin(leaving), 0, -np.cos(leaving)), abs=1e-5)


def test_the_display_curve_is_srgb_below_its_shoulder_and_rises_to_white():
    light = np.linspace(0, 0.4, 2000)
    assert np.abs(255 * optics.display(light) - srgb_from_linear(light)).max() < 2
    assert np.diff(optics.display(np.linspace(0, 9, 5000))).min() >= 0
    assert optics.display(50) == pytest.approx(1, abs=1e-4)


@given(st.floats(-60, 60), st.floats(-60, 60))
def test_a_point_of_the_panel_lies_on_the_ray_through_its_pixel(yaw, pitch):
    rig = build_rig(Lighting(yaw=yaw, pitch=pitch), load_scene("lightbox"), (400, 300), "lead")
    hit = np.subtract((*optics.panel_position(rig, 0.3, -0.2), 0), rig.eye)
    aim = 0.3 * np.array(rig.right) - 0.2 * np.array(rig.down) - rig.eye
    assert np.cross(hit, aim) == pytest.approx(0, abs=1e-5)


def test_the_committed_shader_is_fresh():
    assert glsl.GENERATED.read_text() == glsl.generate(), "run python -m inkglass.glass.window.glsl"
