"""Random use of the window: it never breaks, and what it recorded always plays the same again."""

from random import Random

import pygame
import pytest

from sandbox.simulation.recording import read_recording

from support.rig import parting

MOVES = ["left", "left", "left", "right", "up", "down", "space", "left shift", "x", "e", "z", "c"]
TOOLS = ["return", "return", ",", ",", ".", "/", "m", "u", "k", "b", "n", "r", "v", "tab"]
TOOLS += ["pageup", "pagedown", "o", "p", "home", "end", "i", "i", "0"]
BUTTONS = ["a", "a", "x", "b", "dpleft", "dpleft", "dpright", "dpdown", "back", "rightshoulder"]


def fiddle(player, random, level, pads):
    roll, clock = random.random(), player.session.stage.clock
    if roll < 0.02:
        player.choose(random.choice(pads), "This player leaves")
    elif roll < 0.25:
        random.choice(pads).press(random.choice(BUTTONS), random.random() < 0.6)
    elif roll < 0.55:
        player.key(random.choice(MOVES), down=random.random() < 0.6)
    elif roll < 0.8:
        player.tap(random.choice(TOOLS))
    elif roll < 0.88:
        player.window.playback.seek(clock.tick - random.randint(-50, 200))
    elif roll < 0.94:
        key = random.choice(["walk.speed", "jump.height", "body.width", "body.height"])
        player.session.edit(key, random.choice([0.5, 1, 3]))
    elif roll < 0.97:
        with level.open("a") as file:
            file.write(f"[[{random.choice(['solid', 'prop'])}]]\n")
            file.write(f"box = [{random.uniform(-12, 3)}, 0, 0.7, 0.7]\n")
        player.session.reload()
    else:
        player.post(pygame.MOUSEBUTTONDOWN, pos=(random.randint(450, 880), 300), button=1)
    player.frames(1, dt=random.choice([0.004, 0.017, 0.1, 0.3]))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.sweep(every=3)
def test_whatever_is_done_the_recording_verifies(player, tmp_path, seed):
    random, pads = Random(seed), [player.plug() for _ in range(seed % 3 + 1)]
    for _ in range(150):
        fiddle(player, random, tmp_path / "configs/levels/playground.toml", pads)
    player.window.router.sheet = None
    player.tap("f12")
    recording = read_recording(next((tmp_path / "recordings").iterdir()))
    assert parting(recording, tmp_path) == ""
    assert not player.session.problems
