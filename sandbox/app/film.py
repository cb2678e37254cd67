"""Animated GIFs of the window."""

import io
from pathlib import Path

import pygame
from PIL import Image

from sandbox.app import display
from sandbox.files.text import write_atomically
from sandbox.overlay import theme

FRAME_SECONDS = 0.05
_SIZE = 854, 480


class Film:
    def __init__(self) -> None:
        self._frames: list[Image.Image] = []

    def shoot(self, progress: float) -> None:
        """Add the window as it is, with a bar along the top to show how far the film has got."""
        small = pygame.transform.smoothscale(display.surface(), _SIZE)
        small.fill(theme.ACCENT, (0, 0, _SIZE[0] * progress, 3))
        image = Image.frombytes("RGB", _SIZE, pygame.image.tobytes(small, "RGB"))
        self._frames.append(
            image.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        )

    def save(self, path: Path) -> None:
        data, (first, *rest) = io.BytesIO(), self._frames
        first.save(
            data, "GIF", save_all=True, append_images=rest, duration=FRAME_SECONDS * 1000, loop=0
        )
        write_atomically(path, data.getvalue())
