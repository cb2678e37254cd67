"""The real program, in a process of its own."""

import json
import os
import subprocess
import sys

from support.rig import CHECKOUT

PROGRAM = [sys.executable, str(CHECKOUT / "main.py")]


def environment(**changes):
    """Return this environment with no display, unless `changes` gives it one."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR")
    hidden += ("PYTHONDONTWRITEBYTECODE",)  # Or every run would compile the whole program.
    kept = {key: value for key, value in os.environ.items() if key not in hidden}
    return kept | {"PYTHONIOENCODING": "utf-8"} | changes  # Windows would use its code page.


def sandbox(*arguments, cwd, stdin="", **variables):
    command = [*PROGRAM, *map(str, arguments)]
    # A time-out kills, which matters: SDL turns a polite SIGTERM into an event.
    return subprocess.run(
        command,
        cwd=cwd,
        env=environment(**variables),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        check=False,
    )


def rows_of(text):
    """Read a trace, less any last line that is still being written."""
    return [json.loads(line) for line in text.split("\n")[:-1]]
