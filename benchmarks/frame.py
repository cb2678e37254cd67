"""The cost of a 1280x720 frame with the whole overlay, its tick included, before the flip."""

import os
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from tick import CHECKOUT, COMMANDS
from yardstick import bare_pymunk, machine, seconds_each, write_workspace

from sandbox.app.window import Window
from sandbox.simulation.recording import Step
from sandbox.simulation.session import Session


def measure(name: str, session: Session, zoom: int = 0, tuning: bool = False) -> None:
    script = [Step((), (command,)) for command in COMMANDS * 2]
    with Window(session, script) as window:
        window.screen.scene.camera.change_zoom(zoom)
        window.screen.tuning.is_open = tuning
        frames, yardstick, bases = [], bare_pymunk(), []
        for number in range(len(script)):
            start = time.perf_counter()
            window.frame(1 / 60)
            frames.append(time.perf_counter() - start)
            if number % 50 == 0:
                bases.append(seconds_each(yardstick))
    typical, slow = median(frames), quantiles(frames, n=100)[98]
    ratio = typical / median(bases)
    print(f"{typical * 1e3:5.2f} ms ({ratio:4.0f}x), 99th percentile {slow * 1e3:5.2f} ms  {name}")


def main() -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print(machine())
    measure("playground", Session(CHECKOUT))
    measure("arena", Session(CHECKOUT, "arena"))
    measure("playground, with the tuning panel and plots", Session(CHECKOUT), tuning=True)
    with tempfile.TemporaryDirectory() as scratch:
        for solids in (200, 20_000):
            folder = write_workspace(Path(scratch) / str(solids), solids, modules=10)
            measure(f"{solids:,} solids, 10 modules", Session(folder))
        measure("20,000 solids, zoomed right out", Session(folder), zoom=-9)


if __name__ == "__main__":
    main()
