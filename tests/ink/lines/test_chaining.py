from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shapes import split

from inkglass.ink.lines.chaining import chain, end_directions, join_score
from inkglass.ink.lines.lines import Lines, refine
from inkglass.ink.lines.refinement import representatives, smooth
from inkglass.ink.lines.settings import Chaining
from inkglass.ink.polylines import link_segments, starts_of


def packed(*paths):
    points = np.concatenate([np.pad(path, ((0, 0), (0, 1))) for path in paths], dtype=np.float32)
    return starts_of(np.array([len(path) for path in paths])), points


def path_count(*paths, **settings):
    return len(chain(*packed(*paths), np.ones(len(paths), bool), Chaining(**settings))[0]) - 1


def test_scores_are_equations_8_and_9():
    scores = join_score(np.array([0.01, 0.01, 0.04, 0.04]), np.array([1, -1, 0.95, 0]), Chaining())
    assert scores == pytest.approx([9, 6, np.exp(-1) + 4, np.exp(-1) + np.exp(0.5)])


def test_an_ends_direction_is_equation_7():
    directions = end_directions(*packed([(0, 0), (1, 0), (1, 5), (1, 6)]))
    assert directions[0] == pytest.approx(-np.array([5, 3, 0]) / np.hypot(5, 3))
    assert directions[1] == pytest.approx(np.array([1, 7, 0]) / np.hypot(1, 7))


@pytest.mark.parametrize(("gap", "count"), [(0.033, 1), (0.035, 2)])
def test_aligned_ends_join_up_to_the_distance_that_the_constants_give(gap, count):
    assert path_count([(-0.3, 0), (0, 0)], [(0.3, 0), (gap, 0)]) == count


def test_only_the_papers_rule_makes_hairpins():
    lids = [(-0.3, 0.1), (-0.2, 0), (0, 0)], [(-0.3, -0.1), (-0.2, -0.015), (0, -0.015)]
    assert path_count(*lids) == 1
    assert path_count(*lids, hairpins=False) == 2


@given(st.integers(0, 10**6))
def test_shuffled_and_flipped_dashes_chain_back_into_their_line(seed):
    random = np.random.default_rng(seed)
    x = np.arange(60) * 0.015
    dashes = np.column_stack([x, 0.05 * np.sin(5 * x)]).reshape(20, 3, 2)
    starts, points = packed(
        *(dash[:: random.choice([1, -1])] for dash in random.permutation(dashes))
    )
    starts, order = chain(starts, points, np.ones(20, bool), Chaining(hairpins=False))
    assert list(starts) == [0, 60]
    assert np.abs(np.diff(points[order, 0])) == pytest.approx(0.015, abs=1e-6)


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda s: s[0] != s[1])))
def test_linking_uses_each_segment_once_and_stops_only_where_it_must(segments):
    starts, nodes, _ = link_segments(np.array(segments, int).reshape(-1, 2), 12)
    chains = split(starts, nodes)
    walked = [frozenset(chain[i : i + 2]) for chain in chains for i in range(len(chain) - 1)]
    assert Counter(walked) == Counter(map(frozenset, segments))
    degree = Counter(node for segment in segments for node in segment)
    for each in chains:
        assert all(degree[node] == 2 for node in each[1:-1])
        assert each[0] == each[-1] or 2 not in (degree[each[0]], degree[each[-1]])


@given(st.integers(0, 10**6))
def test_clusters_gather_round_representatives_that_keep_apart(seed):
    points = np.random.default_rng(seed).normal(0, 0.015, (300, 3)).astype(np.float32)
    leaders = representatives(points, 0.005)
    assert np.linalg.norm(points - points[leaders], axis=1).max() <= 0.005
    chosen = points[np.unique(leaders)]
    apart = np.linalg.norm(chosen[:, None] - chosen, axis=-1) + np.eye(len(chosen))
    assert apart.min() > 0.00499


def test_smoothing_is_equation_10_forward_then_backward():
    values = np.float32([[0], [9], [0], [0]])
    smoothed = smooth(np.int32([0, 4]), values, np.ones(4, bool), 1)
    assert smoothed[:, 0] == pytest.approx([0, 13 / 9, 4 / 3, 0])


def test_a_dense_line_survives_clustering_and_a_short_one_is_dropped():
    dense = np.column_stack([np.linspace(0, 0.06, 200), np.zeros(200)])
    starts, points = packed(dense, [(0, 0.3), (0.045, 0.3)])
    blank = np.zeros(len(points), np.int32)
    lines = refine(Lines(starts, points, blank, np.float32(blank), blank), Chaining())
    assert len(lines.starts) == 2
    assert 11 <= len(lines.positions) <= 13
