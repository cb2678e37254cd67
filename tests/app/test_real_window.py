"""The whole promise, end to end: a real window, real keys, and a file dropped into modules/."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from sandbox.workspace.folder import create_workspace

from support.programs import PROGRAM, environment, rows_of

HOVER = """
from sandbox import Binding, LocomotionCategory, MovementModule

class Hover(MovementModule):
    priority = 50
    category = LocomotionCategory.FLYING
    actions = {"hover": Binding(key="e")}

    def wants_control(self, motor):
        return motor.input.held("hover")

    def tick(self, motor, dt):
        motor.velocity = (0, 3)
"""


@pytest.fixture
def display():
    if sys.platform != "linux":
        pytest.skip("it works a window through X11")
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


class Game:
    def __init__(self, folder, display, *flags):
        create_workspace(folder)
        self.trace, self.env = folder / "trace.jsonl", environment(DISPLAY=display)
        command = [*PROGRAM, "--trace", self.trace, *flags]
        self.process = subprocess.Popen(command, cwd=folder, env=self.env)

    def __enter__(self):
        self.wait_for(lambda row: row["tick"] > 5)
        self.xdotool("mousemove 700 200 search --class . windowfocus --sync")
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def xdotool(self, words):
        subprocess.run(["xdotool", *words.split()], env=self.env, check=True)

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and self.process.poll() is None:
            rows = rows_of(self.trace.read_text()) if self.trace.exists() else []
            if rows and condition(rows[-1]):
                return rows[-1]
            time.sleep(0.02)
        self.__exit__()
        pytest.fail("it never happened")


def test_a_dropped_file_takes_control_without_a_restart(display, tmp_path):
    with Game(tmp_path, display, "--screenshot", "last.png") as game:
        game.xdotool("keydown Right")
        game.wait_for(lambda row: row["x"] > 1)
        game.xdotool("keyup Right")
        stood = game.wait_for(lambda row: row["state"] == "idle")
        (tmp_path / "modules/hover.py").write_text(HOVER)
        game.wait_for(lambda row: row["contenders"][0]["name"] == "hover")
        game.xdotool("keydown e")
        flying = game.wait_for(lambda row: row["mode"] == "hover" and row["y"] > stood["y"] + 1)
        assert flying["x"] == stood["x"] and flying["contenders"][-1]["verdict"] == "outranked"
        game.xdotool("keyup e key ctrl+q")
        assert game.process.wait(30) == 0 and (tmp_path / "last.png").exists()


@pytest.mark.parametrize(("layout", "q"), [("fr", 38), ("ru", 24)])
def test_the_keys_in_the_places_of_wasd_move_in_any_layout(display, tmp_path, layout, q):
    """The numbers are X's own for the places of W and A, and for the key that Ctrl+Q is on."""
    subprocess.run(["setxkbmap", "-display", display, layout], check=True)
    with Game(tmp_path, display, "--level", "arena") as game:
        game.xdotool("keydown 25")
        game.wait_for(lambda row: row["y"] > 1)
        game.xdotool("keyup 25 keydown 38")
        game.wait_for(lambda row: row["x"] < -1)
        game.xdotool(f"keyup 38 keydown 37 key {q}")
        assert game.process.wait(30) == 0
