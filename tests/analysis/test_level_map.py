"""The paths that the report draws are shorter than those played, and look the same."""

import math
import random
import subprocess
import sys
from itertools import accumulate

import pytest
import shapely

from sandbox.playtests.report.level_map import TOLERANCE, simplified

from support.rig import CHECKOUT


def wander(step):
    rng = random.Random(1)
    xs, ys = (accumulate(rng.uniform(-step, step) for _ in range(2000)) for _ in "xy")
    return list(zip(xs, ys, strict=True))


PATHS = {
    "standing still": [(1, 1)] * 600,
    "there and back": [(abs(n) / 10, 0) for n in range(-100, 101)],
    "past the end and back": [(0, 0), (5, 0), (-5, 0), (1, 0)],
    "a loop from the middle of a side": [(1, 0), (2, 0), (2, 2), (0, 2), (0, 0), (1, 0)],
    "laps": [(math.cos(n * math.tau / 64), math.sin(n * math.tau / 64)) for n in range(64)] * 9,
    "a widening zigzag": [(n / 100, (-1) ** n * n / 100) for n in range(2000)],
    "wandering": wander(0.1),
    "trembling": wander(0.005),
}


@pytest.mark.parametrize("path", PATHS.values(), ids=PATHS)
def test_a_drawn_path_keeps_its_ends_and_stays_within_the_tolerance(path):
    kept = simplified(path)
    assert (kept[0], kept[-1]) == (path[0], path[-1]) and set(kept) <= set(path)
    assert shapely.distance(shapely.points(path), shapely.LineString(kept)).max() <= TOLERANCE


@pytest.mark.parametrize("path", [[], [(1, 2)], [(1, 2), (1, 2)], [(1, 2), (3, 4)]])
def test_the_shortest_paths_stay_as_they_are(path):
    assert simplified(path) == path


def test_a_straight_run_keeps_few_points():
    assert len(simplified([(n / 10, 0) for n in range(10_000)])) < 50


def test_a_command_that_draws_no_map_does_not_wait_for_shapely():
    code = "import sys, sandbox.cli; sandbox.cli.main(['run']); assert 'shapely' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, check=True, timeout=60)
