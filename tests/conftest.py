import gc
import os
from collections import Counter
from functools import partial
from itertools import count, product
from random import Random

import pytest

from support.rig import Rig, TurnedRig

# The tests' pads are virtual. Windows' own drivers would add whatever is plugged in, and under
# Wine they crash when SDL is started and stopped hundreds of times.
for driver in (
    "XINPUT_ENABLED",
    "DIRECTINPUT_ENABLED",
    "JOYSTICK_WGI",
    "JOYSTICK_RAWINPUT",
    "JOYSTICK_HIDAPI",
):
    os.environ[f"SDL_{driver}"] = "0"

# With this set, each command that a test starts would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def own_preferences(tmp_path_factory, request, monkeypatch):
    """No test may read or change what the developer's own window remembers."""
    folder = tmp_path_factory.getbasetemp() / "homes" / str(abs(hash(request.node.nodeid)))
    monkeypatch.setenv("MOVEMENT_SANDBOX_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def no_editor(monkeypatch):
    """Ctrl+E, pressed at random, must not open the developer's own editor."""
    monkeypatch.setenv("VISUAL", "no-such-editor")


@pytest.fixture(params=["kinematic", "dynamic"])
def body(request):
    return request.param


@pytest.fixture
def rig(tmp_path):
    """Build a level from its things and start playing it."""
    numbers = count()

    def build(*things, body="kinematic", degrees=0, **options):
        kind = partial(TurnedRig, degrees=degrees) if degrees else Rig
        return kind(tmp_path / str(next(numbers)), things, body=body, **options)

    return build


@pytest.fixture(params=[1, -1], ids=["as drawn", "mirrored"])
def stage(request, rig, body):
    """The same, on both bodies and both ways round."""
    return lambda *things, **options: rig(*things, body=body, side=request.param, **options)


# Each is a body, 1 or -1 for a mirror, and the degrees by which everything is turned.
WAYS = [("kinematic", 1, 0), ("dynamic", -1, 0), ("kinematic", -1, 90), ("dynamic", 1, 180)]
WAYS += [("kinematic", 1, 37)]
EVERY_WAY = list(product(("kinematic", "dynamic"), (1, -1), (0, 90, 180, 37)))


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="every case of every sweep")


def pytest_collection_modifyitems(config, items):
    """Of a sweep, keep one case from each group of `every`: always the same, seeded, one."""
    kept, seen = [], Counter()
    for item in items:
        sweep = None if config.getoption("thorough") else item.get_closest_marker("sweep")
        every, test = sweep.kwargs["every"] if sweep else 1, item.nodeid.partition("[")[0]
        group, place = divmod(seen[test], every)
        seen[test] += 1
        kept += [item] * (place == Random(group).randrange(every) if sweep else True)
    items[:] = kept


def pytest_generate_tests(metafunc):
    if "set_up_way" in metafunc.fixturenames:
        ways = EVERY_WAY if metafunc.config.getoption("thorough") else WAYS
        metafunc.parametrize("set_up_way", ways, ids=lambda way: "{} {:+} {}°".format(*way))


@pytest.fixture
def any_way_up(rig, set_up_way):
    """A `stage` that is turned as well."""
    body, side, degrees = set_up_way
    return lambda *things, **more: rig(*things, body=body, side=side, degrees=degrees, **more)


def pytest_collection_finish():
    gc.freeze()  # Or every full collection searches all of pytest and the libraries again.
    gc.set_threshold(50_000)  # A test keeps every tick that it plays, so little is garbage.
