"""From a save to the new code acting, in the window's own loop; and what 1,000 reloads keep."""

import gc
import os
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median

from yardstick import machine, write_workspace

from sandbox import Simulation
from sandbox.app.window import Window
from sandbox.simulation.session import Session

SAVES = 60
FRAME = 1 / 60


def module(version: int) -> str:
    """Return a file of about 100 lines that notes when it first acts."""
    helpers = "".join(f"def helper_{n}(x):\n    y = x * {n}\n    return y + 1\n" for n in range(30))
    return f"""import time
from sandbox import MovementModule
{helpers}
class Probe(MovementModule):
    version = 0
    def wants_control(self, motor):
        return True
    def tick(self, motor, dt):
        if self.version != {version}:
            self.acted_at, self.version = time.perf_counter(), {version}
"""


def by_rename(path: Path, text: str) -> None:
    scratch = path.with_suffix(".tmp")
    scratch.write_text(text)
    scratch.replace(path)


def latency(folder: Path, name: str, save: Callable[[Path, str], object]) -> None:
    path, delays, random = folder / "modules/probe.py", list[float](), Random(0)
    path.write_text(module(0))
    session = Session(folder)
    probe = session.stage.players[0].motor.module("probe")

    def edit() -> None:
        for version in range(1, SAVES + 1):
            time.sleep(0.1 + random.uniform(0, FRAME))  # At any moment within a frame.
            saved_at = time.perf_counter()
            save(path, module(version))
            while getattr(probe, "version", None) != version:
                time.sleep(0.02)
            delays.append(probe.acted_at - saved_at)
        window.router.finished = True

    with Window(session) as window:
        threading.Thread(target=edit, daemon=True).start()
        window.run()
    typical = median(delays)
    frames = f"{typical / FRAME:.2f} frames"
    print(f"{name}: median {typical * 1e3:.1f} ms ({frames}), worst {max(delays) * 1e3:.1f} ms")


def memory(folder: Path) -> None:
    sim, sizes = Simulation.load(folder), []
    tracemalloc.start()
    for version in range(1, 1011):
        (folder / "modules/probe.py").write_text(module(-version))
        sim.reload()
        sim.step()
        if version in (10, 1010):
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
    peak = tracemalloc.get_traced_memory()[1]
    print(f"1,000 reloads keep {(sizes[1] - sizes[0]) / 1e6:.2f} MB; peak {peak / 1e6:.1f} MB")


def main() -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    print(machine())
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_workspace(Path(scratch) / "workspace", solids=200, modules=10)
        latency(folder, "saved in place", Path.write_text)
        latency(folder, "saved by renaming", by_rename)
        memory(folder)


if __name__ == "__main__":
    main()
