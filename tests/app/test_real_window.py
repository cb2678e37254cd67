"""The whole promise, end to end: a real window, real keys, and a file dropped into modules/."""

import os
import shutil
import subprocess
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
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Xvfb and xdotool")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_a_dropped_file_takes_control_without_a_restart(display, tmp_path):
    create_workspace(tmp_path)
    trace, env = tmp_path / "trace.jsonl", environment(DISPLAY=display)
    game = subprocess.Popen(
        [*PROGRAM, "--trace", trace, "--screenshot", "last.png"], cwd=tmp_path, env=env
    )

    def xdotool(words):
        subprocess.run(["xdotool", *words.split()], env=env, check=True)

    def wait_for(condition):
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline and game.poll() is None:
            rows = rows_of(trace.read_text()) if trace.exists() else []
            if rows and condition(rows[-1]):
                return rows[-1]
            time.sleep(0.02)
        pytest.fail("it never happened")

    try:
        wait_for(lambda row: row["tick"] > 5)
        xdotool("mousemove 700 200 search --class . windowfocus --sync keydown Right")
        wait_for(lambda row: row["x"] > 1)
        xdotool("keyup Right")
        stood = wait_for(lambda row: row["state"] == "idle")
        (tmp_path / "modules/hover.py").write_text(HOVER)
        wait_for(lambda row: row["contenders"][0]["name"] == "hover")
        xdotool("keydown e")
        flying = wait_for(lambda row: row["mode"] == "hover" and row["y"] > stood["y"] + 1)
        assert flying["x"] == stood["x"] and flying["contenders"][-1]["verdict"] == "outranked"
        xdotool("keyup e key ctrl+q")
        assert game.wait(30) == 0 and (tmp_path / "last.png").exists()
    finally:
        game.kill()
        game.wait()
