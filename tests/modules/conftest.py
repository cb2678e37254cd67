import pytest

from sandbox import Rehearsal

from support.rig import CHECKOUT, SCENARIO, level_text


@pytest.fixture
def rig():
    """The shipped modules are tested as anyone's would be: with the public `Rehearsal`."""

    def build(*things, shipped, body=None, side=1, tune=None, **level):
        return Rehearsal(
            *shipped,
            level=level_text(things, **level),
            workspace=CHECKOUT,
            body=body,
            settings=SCENARIO | (tune or {}),
            mirrored=side < 0,
        )

    return build
