"""Which sound an event makes, and how loud."""

from collections.abc import Iterable, Iterator

from sandbox.files.problems import did_you_mean
from sandbox.files.text import find_name
from sandbox.motor.section import Tuning
from sandbox.presentation.keys import SOUNDS, entries
from sandbox.presentation.synthesis import BUILT_IN

CORE_EVENTS = "jump", "land", "die", "checkpoint", "goal"
_SOFTEST, _HARDEST = 1.5, 24.0  # m/s. Any softer landing is silent, and any harder no louder.


def sounds_of(events: Iterable[tuple[str, object]], tuning: Tuning) -> dict[str, float]:
    """Return the volume of each sound that a tick makes, by its file or its built-in name."""
    table, volumes = entries(tuning, SOUNDS), {}
    for name, detail in events:
        # A mode's name alone is short for entering it.
        key = find_name(name, table) or find_name(name.removeprefix("enter:"), table)
        sound = table[key] if key else name if name in CORE_EVENTS else ""
        volume = landing_volume(detail) if name == "land" and isinstance(detail, float) else 1.0
        if sound and volume:
            volumes[sound] = volume
    return volumes


def landing_volume(speed: float) -> float:
    """
    >>> [round(landing_volume(speed), 2) for speed in (1, 6, 15, 40)]
    [0.0, 0.2, 0.6, 1.0]
    """
    return min(max((speed - _SOFTEST) / (_HARDEST - _SOFTEST), 0.0), 1.0)


def sound_files(tuning: Tuning) -> dict[str, str]:
    """Return the files that a character's sounds need, by key."""
    named = entries(tuning, SOUNDS).items()
    return {f"{SOUNDS}.{key}": file for key, file in named if file and file not in BUILT_IN}


def misspelt_events(tuning: Tuning, modes: Iterable[str], emitted: Iterable[str]) -> Iterator[str]:
    """A module can emit any name, so only one that is near a known name is doubted."""
    changes = [f"{change}{mode}" for mode in modes for change in ("", "enter:", "exit:")]
    known = [*CORE_EVENTS, *changes, *emitted]
    for key in entries(tuning, SOUNDS):
        if not find_name(key, known) and (hint := did_you_mean(key, known, cutoff=0.72)):
            yield f"{SOUNDS}.{key} is no event that is known{hint}"
