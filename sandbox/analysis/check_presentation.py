"""What `check` has to say about a character's art and sounds."""

import re
from collections.abc import Iterator

from sandbox.files.text import read_text
from sandbox.motor.config import Tuning
from sandbox.motor.module import MovementModule
from sandbox.motor.traits import WALK
from sandbox.presentation.animations import Doing
from sandbox.presentation.assets import Assets
from sandbox.presentation.sounds import misspelt_events
from sandbox.reloading.library import Library


def fallbacks(tuning: Tuning, library: Library, assets: Assets) -> Iterator[str]:
    if animations := assets.animations(tuning):
        yield from animations.fallbacks(
            Doing("idle", name, cls.animator_id, cls.category)
            for name, cls in library.classes.items()
            if issubclass(cls, MovementModule)
            and tuning.get(f"modules.{name}.enabled", cls.enabled)
        )


def doubtful_sounds(tuning: Tuning, library: Library) -> Iterator[str]:
    sources = "".join(
        read_text(code.path) for code in library.modules.values() if code.path and not code.problem
    )
    return misspelt_events(tuning, [WALK, *library.modules], re.findall(r"emit\(.(\w+)", sources))
