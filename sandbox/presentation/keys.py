"""The keys of a character that name files, animations and sounds, and so have no slider.

Their values are all kept as text, which recordings and playtests can hold: a list as "[0, 1]".
"""

import json
from collections.abc import Callable
from typing import Any

from sandbox.files.text import find_name
from sandbox.files.toml import describe
from sandbox.motor.section import Tuning

SHEET, FRAME, ANIMATIONS, SOUNDS = "look.sheet", "look.frame", "look.animations", "sounds"
MOST_FRAMES = 4096

Check = Callable[[Any], str]  # It raises ValueError with the cause.


def text_key(written: str) -> tuple[str, Check] | None:
    """Return such a key's proper spelling and its check, or None if it is not one.

    >>> key, check = text_key("Look.Animations.Dash")
    >>> key, check([4, 5])
    ('look.animations.Dash', '[4, 5]')
    """
    if key := find_name(written, (SHEET, FRAME)):
        return key, _file if key == SHEET else _frame
    for table, check in ((ANIMATIONS, _animation), (SOUNDS, _file)):
        if written.lower().startswith(f"{table}."):
            return table + written[len(table) :], check
    return None


def entries(tuning: Tuning, table: str) -> dict[str, str]:
    """Return what a character has under `ANIMATIONS` or `SOUNDS`."""
    start = f"{table}."
    return {key[len(start) :]: value for key, value in tuning.items() if key.startswith(start)}


def numbers_in(value: object) -> list[int] | None:
    """Return a list of whole numbers, given as itself or as text; None for anything else.

    >>> numbers_in("[2, 3]"), numbers_in("Slide"), numbers_in([1.5])
    ([2, 3], None, None)
    """
    if isinstance(value, str) and value.startswith("["):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            return None
    is_whole = isinstance(value, list) and all(type(n) is int and 0 <= n < 10**6 for n in value)
    return value if isinstance(value, list) and is_whole else None


def _file(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f'must be a file\'s name in quotes, or "" for none, not {describe(value)}')
    if any(letter < " " for letter in value):  # As from "art\new.png".
        raise ValueError("has a \\ that TOML reads as an escape; write / between folders")
    return value.strip()


def _frame(value: object) -> str:
    if not (size := numbers_in(value)) or len(size) != 2 or 0 in size:
        raise ValueError(f"must be [width, height] in whole pixels, not {describe(value)}")
    return str(size)


def _animation(value: object) -> str:
    if (frames := numbers_in([value] if type(value) is int else value)) is not None:
        if not 0 < len(frames) <= MOST_FRAMES:
            raise ValueError(f"must list from 1 to {MOST_FRAMES} frames")
        return str(frames)
    if not isinstance(value, str):
        raise ValueError(f"must be a tag's name, or a list of frames from 0, not {describe(value)}")
    return value
