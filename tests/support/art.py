"""Sheets whose frames can be told apart on screen, and windows to show them in."""

import json
import wave
from contextlib import contextmanager

import pygame
from PIL import Image

from sandbox.app import display
from sandbox.app.window import Window
from sandbox.simulation.session import Session

from support.player import Player

NOSE = 255, 0, 255  # Marks each frame's top right corner.
FLAT = "spawn = [0, 0]\nsolid = [{box = [-200, -1, 400, 1]}]"
FIELD = 'view = "top-down"\nspawn = [0, 0]'


def color_of(frame):
    return 250, 3 + 5 * frame, 1


def write_sheet(folder, tags, as_hash=False, trimmed=False, duration=100, image="hero.png"):
    """Each frame is 16 by 32, with art 8 by 24 in it. A tag is a name, or a name and its fields."""
    listed, count = [], 0
    for tag in tags:
        name, fields = (tag, {}) if isinstance(tag, str) else tag
        last = count + fields.get("count", 1) - 1
        listed.append({"name": name, "from": count, "to": last, "direction": "forward", **fields})
        count = last + 1
    sheet, frames = Image.new("RGBA", (16 * count, 32)), {}
    for n in range(count):
        sheet.paste(color_of(n), (16 * n + 5, 6, 16 * n + 13, 30))
        sheet.paste(NOSE, (16 * n + 11, 6, 16 * n + 13, 8))
        x, y, w, h = (5, 6, 8, 24) if trimmed else (0, 0, 16, 32)
        frames[f"hero {n}.aseprite"] = {
            "frame": {"x": 16 * n + x, "y": y, "w": w, "h": h},
            "rotated": False,
            "trimmed": trimmed,
            "spriteSourceSize": {"x": x, "y": y, "w": w, "h": h},
            "sourceSize": {"w": 16, "h": 32},
            "duration": duration[n] if isinstance(duration, list) else duration,
        }
    if not as_hash:
        frames = [{"filename": name, **frame} for name, frame in frames.items()]
    folder.mkdir(parents=True, exist_ok=True)
    sheet.save(folder / "hero.png")
    meta = {"image": image, "scale": "1", "frameTags": listed}
    (folder / "hero.json").write_text(json.dumps({"frames": frames, "meta": meta}))


def write_wav(path, level=20000, seconds=0.2):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(level.to_bytes(2, "little") * int(8000 * seconds))


def write_workspace(folder, character, level=FLAT, **modules):
    files = {"configs/characters/default.toml": character, "configs/levels/playground.toml": level}
    for name, text in (files | {f"modules/{n}.py": text for n, text in modules.items()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@contextmanager
def playing(folder, character, level=FLAT, **modules):
    write_workspace(folder, character, level, **modules)
    with display.sdl_setting("SDL_VIDEODRIVER", "dummy"), Window(Session(folder)) as window:
        window.screen.overlay_on = False
        yield Player(window)


def patch_of(color):
    """Return where on the screen a colour is, exactly, and how many pixels have it."""
    mask = pygame.mask.from_threshold(display.surface(), color, (1, 1, 1, 255))
    rects = mask.get_bounding_rects()
    return rects[0].unionall(rects) if rects else None, mask.count()


def frame_shown(player):
    red, green, blue, _ = display.surface().get_at(player.screen.scene.character_rect.center)
    return (green - 3) / 5 if (red, blue) == (250, 1) else None
