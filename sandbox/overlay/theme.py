"""Colours and type. Sizes are in pixels at a scale of 1."""

import colorsys
import re
from functools import lru_cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import pygame

from sandbox.files.problems import printable
from sandbox.motor.traits import WALK

Color = tuple[int, int, int]

SMALLEST_TEXT = 12  # Pixels.
_SALT = 9495  # Any number would do. This one keeps the shipped modes' colours well apart.

# Read these when drawing, and not before: `use` changes them.
name = "dark"
SKY: Color = 22, 28, 42
GRID: Color = 30, 38, 56
GRID_BOLD: Color = 42, 52, 75
ROCK: Color = 62, 75, 104
PANEL: Color = 12, 16, 26
RAISED: Color = 36, 45, 66
TEXT: Color = 238, 242, 250
MUTED: Color = 150, 163, 188
GOOD: Color = 110, 226, 160
WARNING: Color = 255, 205, 96
BAD: Color = 255, 122, 122
ACCENT: Color = 120, 190, 255
GHOST: Color = 130, 255, 236
STICK: Color = 255, 150, 210
IMPULSE: Color = 255, 122, 84
INK: Color = 14, 18, 30  # For outlines and shadows, in either theme.

# For a projector, which washes dark colours out.
_LIGHT: dict[str, Color] = {
    "SKY": (255, 255, 255),
    "GRID": (238, 240, 244),
    "GRID_BOLD": (214, 219, 228),
    "ROCK": (156, 168, 192),
    "PANEL": (240, 243, 248),
    "RAISED": (211, 218, 231),
    "TEXT": (8, 12, 20),
    "MUTED": (62, 72, 94),
    "GOOD": (0, 104, 52),
    "WARNING": (134, 76, 0),
    "BAD": (178, 16, 28),
    "ACCENT": (0, 78, 184),
    "GHOST": (0, 110, 118),
    "STICK": (170, 20, 112),
    "IMPULSE": (180, 56, 0),
}
_THEMES = {"dark": {key: globals()[key] for key in _LIGHT}, "light": _LIGHT}


def use(theme: str) -> None:
    globals().update(_THEMES[theme], name=theme)


# pygame's own font has digits of uneven width. These come with pygame_gui.
FONT_FILES = {
    style: str(files("pygame_gui.data") / name)
    for style, name in (
        ("regular", "NotoSans-Regular.ttf"),
        ("bold", "NotoSans-Bold.ttf"),
        ("code", "FiraCode-Regular.ttf"),
    )
}


class ModeColors:
    """Gives each mode a colour that depends on its name alone, so it is the same in every run."""

    def __getitem__(self, mode: str) -> Color:
        return _mode_color(mode, name)


class OneColor(ModeColors):
    """For a blind test, in which colour must not give the mode away."""

    def __getitem__(self, mode: str) -> Color:
        return super().__getitem__(WALK)


@lru_cache(maxsize=256)
def _mode_color(mode: str, theme: str) -> Color:
    """Orange is kept for walk, and turquoise for the ghost."""
    hues = [*range(55, 150), *range(195, 365)]
    digest = sha256(f"{_SALT}{mode}".encode(errors="replace")).digest()
    hue = 32 if mode == WALK else hues[int.from_bytes(digest[:2]) % len(hues)]
    return hue_color(hue, theme, is_pale=mode != WALK and digest[2] % 2 == 1)


def hue_color(hue: float, theme: str, is_pale: bool = False) -> Color:
    """Return a colour of this hue, in degrees, that can be read on a theme's panels."""
    if theme == "dark":
        lightness = (0.8 if is_pale else 0.64) + 0.08 * (215 < hue < 290)  # Blues look darker.
    else:
        lightness = (0.22 if 40 < hue < 200 else 0.32 if hue < 210 else 0.36) + 0.04 * is_pale
    red, green, blue = colorsys.hls_to_rgb(hue / 360, lightness, 0.7 if is_pale else 1.0)
    return round(255 * red), round(255 * green), round(255 * blue)


def mix(a: Color, b: Color, share: float) -> Color:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


@lru_cache(maxsize=32)
def font(size: int, style: str) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_forget_fonts)
    return pygame.Font(FONT_FILES[style], max(size, SMALLEST_TEXT))


@lru_cache(maxsize=4096)
def text_image(
    text: str, size: int, color: Color, style: str = "regular", width: int = 0, lines: int = 1
) -> pygame.Surface:
    """Render any text. With a `width`, it is cut short to fit that many `lines`."""
    face = font(size, style)
    text = printable(text[:600]) or " "
    if not face.size(text)[0]:
        text = " "
    if lines > 1:
        image = face.render(text, True, color, wraplength=max(width, 4 * size))
        height = min(image.get_height(), lines * face.get_linesize())
        return image.subsurface(0, 0, image.get_width(), height)
    if width and (full := face.size(text)[0]) > width:
        text = text[: len(text) * width // full + 2]
        while text and face.size(text + "…")[0] > width:
            text = text[:-1]
        text += "…"
    return _unjoined(text, face, color) if style == "code" else face.render(text, True, color)


def wrapped(text: str, size: int, width: int) -> list[str]:
    """Break text at its spaces, into lines that are no wider than `width` pixels."""
    lines, face = [""], font(size, "regular")
    for word in printable(text[:600]).split():
        if lines[-1] and face.size(f"{lines[-1]} {word}")[0] > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    return lines


def _unjoined(text: str, face: pygame.Font, color: Color) -> pygame.Surface:
    """The code font would join -> and != into signs that no one can type."""
    pieces = [face.render(p, True, color) for p in re.split(r"(?<=[^\w\s])(?=[^\w\s])", text)]
    size = sum(piece.get_width() for piece in pieces), face.get_height()
    image, x = pygame.Surface(size, pygame.SRCALPHA), 0
    for piece in pieces:
        x += image.blit(piece, (x, 0)).width
    return image


def _forget_fonts() -> None:
    """Fonts die with `pygame.quit`."""
    font.cache_clear()
    text_image.cache_clear()


def widget_theme(text_size: int) -> dict[str, Any]:
    """Return these colours and this type as a pygame_gui theme."""

    def colours(**named: Color) -> dict[str, str]:
        return {name: "#{:02x}{:02x}{:02x}".format(*color) for name, color in named.items()}

    lettering = {
        "name": "sandbox",
        "size": str(max(text_size, SMALLEST_TEXT)),
        "regular_path": FONT_FILES["regular"],
    }
    flat = {
        "shape": "rounded_rectangle",
        "shape_corner_radius": "4",
        "border_width": "0",
        "shadow_width": "0",
    }
    hover = mix(RAISED, TEXT, 0.15)
    return {
        "defaults": {
            "colours": colours(
                normal_bg=RAISED,
                hovered_bg=hover,
                active_bg=hover,
                selected_bg=ACCENT,
                dark_bg=RAISED,
                normal_text=TEXT,
                hovered_text=TEXT,
                selected_text=PANEL,
                text_cursor=TEXT,
            )
        },
        "button": {"font": lettering, "misc": flat | {"text_horiz_alignment_padding": "0"}},
        "text_entry_line": {"font": lettering, "misc": flat | {"padding": "6,2"}},
        "horizontal_slider": {
            "misc": flat | {"enable_arrow_buttons": "0", "sliding_button_width": str(text_size)}
        },
        "horizontal_slider.#sliding_button": {
            "colours": colours(normal_bg=ACCENT, hovered_bg=TEXT, active_bg=TEXT)
        },
    }
