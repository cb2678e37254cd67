"""A complaint about a TOML file names the line of the value, however the file is laid out."""

from random import Random

import pytest

from sandbox import Rehearsal, SandboxError

from support.rig import CHECKOUT

NAMES = '"a]"', "'b{'", '"c = #"', '"""d\n[[solid]]\n"""', '"e\\""'


def level_with_a_fault(random):
    """Return a level in some layout, in which one box is `[1, 2]`."""
    boxes = ["[0, 0, 1, 1]", "[0, 0,\n 1, 1]"] * 3
    boxes[random.randrange(6)] = "[1, 2]"
    key = random.choice(["box", '"box"', "Box"])
    keys = [
        random.sample([f"{key} = {box}", f"tags = [{random.choice(NAMES)}]", "friction = +0.5"], 3)
        for box in boxes
    ]
    start = "spawn = [0, 1]  # [[solid]] box = {\nprop = [{box = [5, 5, 1, 1]}]\n"
    if random.random() < 0.5:
        return start + "".join("[[ solid ]]\n" + "\n".join(entry) + "\n" for entry in keys)
    gaps = ",", ",\n  ", ",  # }, [\n\n"
    entries = ("{" + ", ".join(entry) + "}" + random.choice(gaps) for entry in keys)
    return f"{start}solid = [\n{''.join(entries)}]\n"


@pytest.mark.parametrize("seed", range(40))
def test_a_bad_box_is_reported_on_its_own_line(seed):
    text = level_with_a_fault(Random(seed))
    with pytest.raises(SandboxError) as caught:
        Rehearsal(level=text, workspace=CHECKOUT)
    assert caught.value.problem.line == text[: text.index("[1, 2]")].count("\n") + 1
