from dataclasses import replace

import numpy as np
import pytest
import shapely
from design_checks import assert_sound, blobs

import inkglass
from inkglass.errors import InkglassError
from inkglass.glass.design.cutting import panel_faults
from inkglass.glass.design.repairing import repair_panel


@pytest.fixture(scope="module")
def panel():
    return inkglass.design_panel(blobs(1), pieces=40, width="30cm")


def without_seams_between(panel, kept, gone):
    def renamed(piece):
        return kept if piece == gone else piece

    seams = [replace(s, left=renamed(s.left), right=renamed(s.right)) for s in panel.seams]
    return replace(
        panel,
        seams=tuple(seam for seam in seams if seam.left != seam.right),
        pieces=tuple(piece for piece in panel.pieces if piece.id != gone),
    )


def test_a_sound_panel_is_left_as_it_is(panel):
    assert panel_faults(panel) == {}
    assert repair_panel(panel) is panel


def test_merged_pieces_are_repaired_and_distant_seams_are_untouched(panel):
    pairs = [(seam.left, seam.right) for seam in panel.seams if not seam.is_edge]
    merged = [without_seams_between(panel, *pair) for pair in pairs[::4]]
    faulty = [each for each in merged if panel_faults(each)]
    assert len(faulty) > 3
    for edited in faulty:
        repaired = repair_panel(edited)
        assert_sound(repaired)
        work = shapely.union_all([p.polygon for p in edited.pieces if p.id in panel_faults(edited)])
        after = {seam.id: seam for seam in repaired.seams}
        for seam in edited.seams:
            if work.distance(shapely.LineString(seam.polyline)) > 40:
                assert np.array_equal(after[seam.id].controls, seam.controls)
        assert {p.glass.code for p in repaired.pieces} <= {p.glass.code for p in edited.pieces}


def test_only_the_named_pieces_are_repaired(panel):
    seams = (seam for seam in panel.seams if not seam.is_edge)
    edited = next(
        e for s in seams if panel_faults(e := without_seams_between(panel, s.left, s.right))
    )
    sound = next(piece.id for piece in edited.pieces if piece.id not in panel_faults(edited))
    assert repair_panel(edited, pieces=[sound]) is edited


def test_the_papers_ragged_pieces_can_be_made_cuttable():
    ragged = inkglass.design_panel(blobs(2), preset="classic", pieces=15, width="30cm")
    assert panel_faults(ragged)
    assert_sound(repair_panel(ragged))


def test_unknown_limits_are_named(panel):
    with pytest.raises(InkglassError, match="not 'laser'"):
        repair_panel(panel, "laser")
