"""The direction in an animation's name, as in "walk_up", "WalkNE" or "left idle"."""

import re
from collections.abc import Mapping
from typing import TypeVar

from pymunk import Vec2d

Way = tuple[int, int]  # On screen, with y up.
ANY_WAY: Way = 0, 0

_ACROSS = dict.fromkeys(("right", "east", "e", "r", "side"), 1)
_ACROSS |= dict.fromkeys(("left", "west", "w", "l"), -1)
_UP = dict.fromkeys(("up", "north", "n", "u", "back"), 1)
_UP |= dict.fromkeys(("down", "south", "s", "d", "front"), -1)
_WAYS: dict[str, Way] = {
    **{word: (x, 0) for word, x in _ACROSS.items()},
    **{word: (0, y) for word, y in _UP.items()},
    **{
        joined: (x, y)
        for across, x in _ACROSS.items()
        for up, y in _UP.items()
        for joined in (up + across, across + up)
        if (len(up) == 1) == (len(across) == 1)
    },
}

T = TypeVar("T")


def words_of(name: str) -> list[str]:
    """
    >>> words_of("HeroWalk_NE 2")
    ['hero', 'walk', 'ne', '2']
    """
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def split_way(words: list[str]) -> tuple[str, Way] | None:
    """Return the rest of a name, and the direction at its end or its start.

    >>> split_way(["walk", "up", "left"]), split_way(["s", "idle"]), split_way(["run"])
    (('walk', (-1, 1)), ('idle', (0, -1)), None)
    """
    for count in (2, 1):
        for rest, end in ((words[:-count], words[-count:]), (words[count:], words[:count])):
            if way := _WAYS.get("".join(end)):
                return "".join(rest), way
    return None


def nearest(drawn: Mapping[Way, T], facing: Vec2d) -> tuple[T, Way, bool]:
    """Return what was drawn for the nearest direction, that direction, and whether to mirror it.

    >>> nearest({(1, 0): "right", (0, 1): "up"}, Vec2d(-1, 0.2))
    ('right', (1, 0), True)
    """

    def likeness(choice: tuple[Way, bool]) -> float:
        (x, y), is_mirrored = choice
        way = Vec2d(-x if is_mirrored else x, y) if x or y else Vec2d(-1 if is_mirrored else 1, 0)
        # Ties go to art as it was drawn, and on a diagonal to the side view, which shows more.
        return (
            way.normalized().dot(facing) + 0.02 * abs(way.x) - 0.001 * is_mirrored + 0.002 * abs(x)
        )

    way, is_mirrored = max(((way, m) for way in drawn for m in (False, True)), key=likeness)
    return drawn[way], way, is_mirrored
