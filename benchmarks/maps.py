"""How long a 500 by 500 map takes to open, and what a tick costs on it."""

import base64
import json
import random
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from itertools import product
from pathlib import Path
from statistics import median

from PIL import Image, ImageFilter
from tick import CHECKOUT, playing
from yardstick import compare, machine, write_workspace

from sandbox import Simulation

SIZE = 500
WALL, RISING, FALLING = 1, 2, 3
TILESET = """<tileset firstgid="1" name="rock" tilewidth="16" tileheight="16" columns="3">
<tile id="1"><objectgroup><object><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile>
<tile id="2"><objectgroup><object><polygon points="0,0 16,16 0,16"/></object></objectgroup></tile>
</tileset>"""


def noise(blur: float = 0) -> list[int]:
    """Half the cells are rock. Blurring gathers them into caves."""
    static = Image.frombytes("L", (SIZE, SIZE), random.Random(1).randbytes(SIZE * SIZE))
    return [
        WALL * (shade > 127) for shade in static.filter(ImageFilter.GaussianBlur(blur)).tobytes()
    ]


def with_slopes(cells: list[int]) -> list[int]:
    sloped = list(cells)
    for row, column in product(range(SIZE - 1), range(1, SIZE - 1)):
        at = row * SIZE + column
        if not cells[at] and cells[at + SIZE] and cells[at - 1] != cells[at + 1]:
            sloped[at] = RISING if cells[at + 1] else FALLING
    return sloped


def as_tmx(cells: list[int]) -> str:
    data = base64.b64encode(zlib.compress(struct.pack(f"<{len(cells)}I", *cells))).decode()
    return (
        f'<map width="{SIZE}" height="{SIZE}" tilewidth="16" tileheight="16">{TILESET}'
        f'<layer name="walls"><data encoding="base64" compression="zlib">{data}</data>'
        "</layer></map>"
    )


def as_ldtk(cells: list[int]) -> str:
    """Rules paint a tile on each cell of rock, as they do in most projects."""
    tiles = [
        {"px": [at % SIZE * 16, at // SIZE * 16], "src": [at % 7 * 16, 0], "t": at % 7, "d": [at]}
        for at, cell in enumerate(cells)
        if cell
    ]
    layer = {"__identifier": "Walls", "__cWid": SIZE, "__cHei": SIZE, "__gridSize": 16}
    layer |= {"__tilesetRelPath": "rock.png", "intGridCsv": cells, "autoLayerTiles": tiles}
    return json.dumps(
        {"levels": [{"pxWid": SIZE * 16, "pxHei": SIZE * 16, "layerInstances": [layer]}]}
    )


def seconds_to_open(workspace: Path, level: Path) -> float:
    """Time the whole command, from starting Python to the end of the first tick."""
    command = [sys.executable, str(CHECKOUT / "main.py"), "run", f"--workspace={workspace}"]
    start = time.perf_counter()
    subprocess.run([*command, "--level", level, "--ticks", "1"], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    cave = noise(blur=3)
    maps = {
        "cave.tmx": as_tmx(cave),
        "cave.ldtk": as_ldtk(cave),
        "cave_with_slopes.tmx": as_tmx(with_slopes(cave)),
        "noise.tmx": as_tmx(noise()),
        "noise_with_slopes.tmx": as_tmx(with_slopes(noise())),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_workspace(Path(scratch), solids=200)
        trials = {"a flat floor of 200 solids": playing(Simulation.load(folder))}
        for name, text in maps.items():
            (level := folder / name).write_text(text)
            opening = median(seconds_to_open(folder, level) for _ in range(3))
            trials[f"{name} (opens in {opening:.2f} s)"] = playing(Simulation.load(folder, level))
        print(machine())
        for name, (seconds, ratio) in compare(trials).items():
            print(f"{ratio:5.1f}x {seconds * 1e6:6.1f} µs  {name}")


if __name__ == "__main__":
    main()
