"""Which of a sheet's animations plays, given what the character is doing."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from sandbox.files.problems import unknown
from sandbox.motor.traits import WALK, LocomotionCategory
from sandbox.presentation.directions import ANY_WAY, Way, split_way, words_of
from sandbox.presentation.keys import ANIMATIONS, numbers_in
from sandbox.presentation.sheet import Sheet, Tag

Animation = dict[Way, Tag]  # A tag for each direction that it was drawn in.

# Each state, with the names that artists give it.
_NAMES = {
    "idle": ("idle", "stand", "standing", "rest", "default"),
    "walk": ("walk", "walking", "move", "moving"),
    "run": ("run", "running", "sprint"),
    "jump": ("jump", "jumping", "rise"),
    "fall": ("fall", "falling"),
    "land": ("land", "landing"),
}
_STAND_INS = {
    "idle": (),
    "walk": ("run", "idle"),
    "run": ("walk", "idle"),
    "jump": ("fall", "idle"),
    "fall": ("jump", "idle"),
}
_BY_CATEGORY = {
    LocomotionCategory.SWIMMING: ("swimming",),
    LocomotionCategory.CLIMBING: ("climbing", "climb"),
    LocomotionCategory.FLYING: ("flying", "fly"),
}
_PLAYED_ONCE = "jump", "land"


class Doing(NamedTuple):
    state: str  # One of `_NAMES`.
    mode: str = WALK
    animator_id: int = 0
    category: LocomotionCategory = LocomotionCategory.GROUNDED
    modifiers: Sequence[str] = ()  # Those that are asking something of the motor.


class Animations:
    """Owns a sheet's tags by name, with a character's `[look.animations]` over them."""

    def __init__(self, sheet: Sheet, table: Mapping[str, str]) -> None:
        self.sheet = sheet
        self.warnings = list(sheet.warnings)
        self._tagged = _by_name(_without_title(sheet.tags))
        chosen = {key: found for key, text in table.items() if (found := self._find(key, text))}
        self._chosen = _by_name(
            (words_of(key), found[ANY_WAY]) for key, found in chosen.items() if ANY_WAY in found
        )
        self._chosen |= {
            _plain(key): found
            for key, found in chosen.items()
            if len(found) > 1 or ANY_WAY not in found
        }
        self.rows = sheet.rows_in_use(next(iter(self.choose(Doing("idle")).values())).frames[0])

    def _find(self, key: str, text: str) -> Animation | None:
        count, frames = len(self.sheet.frames), numbers_in(text)
        if frames and max(frames) < count:
            return {ANY_WAY: Tag(key, frames)}
        whole = [{ANY_WAY: tag} for tag in self.sheet.tags if _plain(tag.name) == _plain(text)]
        if not frames and (found := self._tagged.get(_plain(text)) or next(iter(whole), None)):
            return found
        tags = (tag.name for tag in self.sheet.tags)
        cause = f"the frames are 0 to {count - 1}" if frames else unknown("tag", text, tags)
        self.warnings.append(f"{ANIMATIONS}.{key}: {cause}")
        return None

    def _named(self, names: Iterable[str]) -> Animation | None:
        """What the character asks for, under any of the names, comes before the sheet's tags."""
        names = [*map(_plain, names)]
        found = (table.get(name) for table in (self._chosen, self._tagged) for name in names)
        return next(filter(None, found), None)

    def of_state(self, state: str) -> Animation | None:
        found = self._named(_NAMES[state])
        if found and state in _PLAYED_ONCE:
            return {
                w: tag._replace(length=tag.length or len(tag.frames)) for w, tag in found.items()
            }
        return found

    def of_mode(self, doing: Doing) -> Animation | None:
        """Return the mode's own animation, or a modifier's. "hop_walk" comes before "hop"."""
        states = [*_NAMES[doing.state], *_NAMES["walk"] * (doing.state == "run")]

        def names(module: str) -> list[str]:
            return [*(f"{module} {state}" for state in states), module]

        choices = [names(modifier) for modifier in doing.modifiers]
        if doing.mode != WALK:
            own = [*names(doing.mode), str(doing.animator_id)]
            choices = [own, [*_BY_CATEGORY.get(doing.category, ())], *choices]
        return next(filter(None, map(self._named, choices)), None)

    def choose(self, doing: Doing) -> Animation:
        states = doing.state, *_STAND_INS.get(doing.state, ("idle",))
        found = self.of_mode(doing) or next(filter(None, map(self.of_state, states)), None)
        if found:
            return found
        # With nothing to stand still in, it holds the first frame of whatever it moves in.
        anything = [*self._chosen.values(), *self._tagged.values()]
        every_frame = {ANY_WAY: Tag("all frames", range(len(self.sheet.frames)))}
        moving = self.of_state("walk") or self.of_state("run") or [*anything, every_frame][0]
        if doing.state != "idle":
            return moving
        return {way: tag._replace(length=1) for way, tag in moving.items()}

    def fallbacks(self, modes: Iterable[Doing]) -> Iterator[str]:
        """Say what has no animation of its own, and what plays in its place."""
        for state in _STAND_INS:
            if not self.of_state(state):
                tag = next(iter(self.choose(Doing(state)).values()))
                start = "the first frame of " * (state == "idle")
                yield f"{state} has no animation, and uses {start}{tag.name!r}"
        if missing := [doing.mode for doing in modes if not self.of_mode(doing)]:
            yield f"these modes have no animation, and use their state's: {', '.join(missing)}"

    def frame_at(self, tag: Tag, seconds: float, fps: float) -> tuple[int, bool]:
        """Return the frame that shows so long into a tag, and whether the tag has ended."""
        ends = [*accumulate(self.sheet.frames[n].seconds or 1 / fps for n in tag.frames)]
        cycles, within = divmod(seconds + 1e-9, ends[-1])
        played = int(cycles) * len(ends) + bisect_right(ends, within)
        shown = min(played, tag.length - 1) if tag.length else played
        return tag.frames[shown % len(ends)], shown < played


def _plain(name: str) -> str:
    return "".join(words_of(name))


def _without_title(tags: Iterable[Tag]) -> list[tuple[list[str], Tag]]:
    """An export may start every tag with the file's title, as in "hero_idle"."""
    named = [(words_of(tag.name), tag) for tag in tags]
    columns = zip(*(words for words, _ in named), strict=False)
    title = list(takewhile(lambda column: len(set(column)) == 1, columns))
    return [*named, *((words[len(title) :], tag) for words, tag in named if title)]


def _by_name(named: Iterable[tuple[list[str], Tag]]) -> dict[str, Animation]:
    """File each under its whole name too, since the "up" of "pick_up" is no direction."""
    found: dict[str, Animation] = {}
    for words, tag in named:
        for name, way in filter(None, [("".join(words), ANY_WAY), split_way(words)]):
            if name:
                found.setdefault(name, {}).setdefault(way, tag)
    return found
