from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from shapely import Polygon, union_all

from sandbox import View
from sandbox.levels.polygons import convex_parts, tidy_outline

from support.rooms import BODIES, play_room

seeded = settings(derandomize=True, database=None, deadline=None)
seeds = st.integers(0, 2**32)
VIEWS = [(View.SIDE, False), (View.SIDE, True), (View.TOP_DOWN, False)]


@pytest.mark.parametrize(("view", "turning"), VIEWS)
@pytest.mark.parametrize("body", BODIES)
@pytest.mark.sweep(every=2)
@settings(seeded, max_examples=4)
@given(seed=seeds)
def test_random_play_is_never_inside_through_or_hanging(view, turning, seed, body):
    assert len(play_room(seed, view, body, turning=turning)) == 400


@pytest.mark.parametrize(
    ("seed", "body"),
    [(21, "kinematic"), (69, "unassisted"), (2057, "changing")],
    ids=[
        "a round body turns onto a wall",
        "a bouncy body is pushed into a crack",
        "and is steered into one",
    ],
)
def test_rooms_that_are_known_to_be_hard(seed, body):
    assert len(play_room(seed, View.SIDE, body, turning=True)) == 400


def test_an_unassisted_body_that_rests_in_a_crack_is_not_left_hanging():
    assert len(play_room(0, View.SIDE, "unassisted", ticks=150)) == 150


@pytest.mark.parametrize(("view", "turning"), VIEWS)
@pytest.mark.parametrize("body", BODIES)
@pytest.mark.sweep(every=2)
@settings(seeded, max_examples=2)
@given(seed=seeds)
def test_the_same_commands_give_the_same_bits_however_often_rewound(view, turning, seed, body):
    play = partial(play_room, seed, view, body, 150, turning=turning)
    assert play() == play(rewinding=True)


@settings(seeded, max_examples=300)
@given(seeds)
def test_any_outline_is_refused_or_cut_into_convex_parts_that_cover_it(seed):
    random = Random(seed)
    if seed % 2:  # Often crosses itself.
        points = [(random.randint(0, 5), random.randint(0, 5)) for _ in range(random.randint(3, 7))]
    else:  # A skyline: many dents, and many corners in line.
        heights = [random.randint(1, 4) for _ in range(random.randint(2, 12))]
        points = [(x + end, y) for x, y in enumerate(heights) for end in (0, 1)]
        points += [(len(heights), 0), (0, 0)]
    try:
        outline = tidy_outline(points)
    except ValueError:
        assert not Polygon(points).is_valid
        return
    whole, parts = Polygon(outline), [Polygon(part) for part in convex_parts(outline)]
    assert whole.is_valid
    assert all(part.area == approx(part.convex_hull.area) for part in parts)
    assert sum(part.area for part in parts) == approx(whole.area)
    assert union_all(parts).symmetric_difference(whole).area == approx(0, abs=1e-9)
