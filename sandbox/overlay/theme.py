"""Colours and type. Sizes are in pixels of a 1280x720 window, and scale with it."""

import re
from functools import lru_cache
from importlib.resources import files
from typing import Any

import pygame

from sandbox.files.problems import printable
from sandbox.motor.traits import WALK

Color = tuple[int, int, int]

SKY: Color = 22, 28, 42
GRID: Color = 30, 38, 56
GRID_BOLD: Color = 42, 52, 75
PANEL: Color = 12, 16, 26
RAISED: Color = 36, 45, 66
TEXT: Color = 238, 242, 250
MUTED: Color = 160, 172, 196
GOOD: Color = 110, 226, 160
WARNING: Color = 255, 205, 96
BAD: Color = 255, 122, 122
ACCENT: Color = 120, 190, 255
GHOST: Color = 130, 255, 236

_MODE_COLORS: tuple[Color, ...] = (
    (255, 176, 82), (88, 208, 255), (255, 128, 186), (160, 232, 104), (190, 156, 255),
    (255, 236, 110), (96, 232, 208), (255, 140, 112), (150, 176, 255), (224, 200, 168),
)  # fmt: skip

# pygame's own font has digits of uneven width. These come with pygame_gui.
FONT_FILES = {
    style: str(files("pygame_gui.data") / name)
    for style, name in (
        ("regular", "NotoSans-Regular.ttf"),
        ("bold", "NotoSans-Bold.ttf"),
        ("code", "FiraCode-Regular.ttf"),
    )
}


class ModeColors(dict[str, Color]):
    """Gives each mode the next colour when it is first seen, so that none ever changes."""

    def __init__(self, first: str = WALK) -> None:
        super().__init__({first: _MODE_COLORS[0]})

    def __missing__(self, name: str) -> Color:
        self[name] = _MODE_COLORS[len(self) % len(_MODE_COLORS)]
        return self[name]


class OneColor(ModeColors):
    """For a blind test, in which colour must not give the mode away."""

    def __missing__(self, name: str) -> Color:
        return _MODE_COLORS[0]


def mix(a: Color, b: Color, share: float) -> Color:
    red, green, blue = (round(x + (y - x) * share) for x, y in zip(a, b, strict=True))
    return red, green, blue


@lru_cache(maxsize=32)
def font(size: int, style: str) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_forget_fonts)
    return pygame.Font(FONT_FILES[style], max(size, 6))


@lru_cache(maxsize=1024)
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

    lettering = {"name": "sandbox", "size": str(text_size), "regular_path": FONT_FILES["regular"]}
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
