"""Ghosts and memory, in the window's own loop on the shipped levels.

With `--hour`, it plays an hour as fast as it can and reports the memory in use.
"""

import gc
import os
import sys
import time
from itertools import chain, repeat
from pathlib import Path
from statistics import median

from tick import CHECKOUT, COMMANDS
from yardstick import bare_pymunk, machine, seconds_each

from sandbox import Command
from sandbox.app.window import Window
from sandbox.simulation.acts import Act
from sandbox.simulation.recording import Step
from sandbox.simulation.session import Session

FRAME = 1 / 60
STEPS = [Step((), (command,)) for command in COMMANDS]
PUSHING = [Step((), (Command((-1, 0)),))] * 600
RUNWAY = "solid = [{box = [-99, -1, 120, 1]}]\nprop = [{box = [-2, 0, 1, 1]}]"


def ghost(
    name: str, steps: list[Step], settings: dict[str, str] | None = None, level: str | None = None
) -> None:
    session, waits, frames = Session(CHECKOUT, settings=settings, level_text=level), [], []
    with Window(session, steps) as window:
        window.frame(len(steps) * FRAME)
        window.playback.mark_between(0, len(steps))
        window.playback.pause()
        for edit in range(21):
            edited_at = time.perf_counter()
            session.set("jump.height", 2 + edit / 20)
            while True:
                start = time.perf_counter()
                window.frame(FRAME)
                frames.append(time.perf_counter() - start)
                if not window.playback.is_redrawing:
                    break
                time.sleep(max(FRAME - frames[-1], 0))
            waits.append(time.perf_counter() - edited_at)
    late = sum(frame > FRAME for frame in frames[1:])
    wait = median(waits) * 1e3
    print(f"10 s, {name}: redrawn in {wait:.0f} ms; {late} of {len(frames)} frames late")


def hour() -> None:
    """Half is among the crates, where the solver leaves an old Pymunk space behind every second."""
    pauses, began = [], [0.0]

    def time_collection(phase: str, about: dict[str, int]) -> None:
        pauses.extend([time.perf_counter() - began[0]] if phase == "stop" else [])
        began[0] = time.perf_counter()

    shove = [Step((Act("respawn"),), (Command((-1, 0)),))] + [Step((), (Command((-1, 0)),))] * 599
    with Window(Session(CHECKOUT), chain.from_iterable(repeat(STEPS + shove))) as window:
        gc.callbacks.append(time_collection)
        for second in range(1, 3601):
            for _ in range(4):
                window.frame(0.25)
            if second in (120, 600, 1800, 3600):
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                print(
                    f"after {second // 60} min: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB"
                )
    stalls = [round(pause * 1e3) for pause in pauses if pause > FRAME]
    print(f"collections: median {median(pauses) * 1e3:.1f} ms; over a frame, in ms: {stalls}")


def main() -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print(f"{machine()}; a bare step takes {seconds_each(bare_pymunk()) * 1e6:.1f} µs")
    if "--hour" in sys.argv:
        hour()
        return
    ghost("running and jumping", STEPS)
    ghost("pushing crates", PUSHING)
    ghost("pushing crates, dynamic", PUSHING, {"body.physics": "dynamic"})
    ghost("a crate always moving", PUSHING, level=RUNWAY)


if __name__ == "__main__":
    main()
