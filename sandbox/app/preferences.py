"""What the window remembers from one run to the next. It is the user's own, not a workspace's."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from platformdirs import user_config_path

from sandbox.app import display
from sandbox.app.speaker import Speaker
from sandbox.files.problems import SandboxError
from sandbox.files.text import read_text, write_atomically
from sandbox.overlay import theme

_Length = Annotated[int, Meta(ge=1, le=display.LARGEST)]
_Offset = Annotated[int, Meta(ge=-100_000, le=100_000)]


class Preferences(Struct):
    version: Literal[1] = 1
    size: tuple[_Length, _Length] | None = None
    place: tuple[_Offset, _Offset] | None = None
    theme: Literal["dark", "light"] = "dark"
    first_steps: Annotated[int, Meta(ge=0)] = 0  # How many of a newcomer's hints are done with.
    muted: bool = False


def preferences_path() -> Path:
    folder = os.environ.get("MOVEMENT_SANDBOX_HOME") or user_config_path("movement-sandbox", False)
    return Path(folder) / "window.json"


@contextmanager
def remembered_window(
    size: tuple[int, int] | None, fullscreen: bool, theme_name: str | None
) -> Iterator[Preferences]:
    """Open the window as it was left, apart from what is asked for, and note how it is closed."""
    path, saved, may_save = preferences_path(), Preferences(), True
    try:
        saved = msgspec.json.decode(read_text(path), type=Preferences) if path.exists() else saved
    except (SandboxError, msgspec.DecodeError) as error:
        may_save = False  # It may be a later release's, so it is left as it is.
        print(f"warning: {path} is not in use: {error}", file=sys.stderr)
    theme.use(theme_name or saved.theme)
    Speaker.is_muted = saved.muted
    display.open_display(size, saved.size, saved.place)
    try:
        if fullscreen:
            display.toggle_fullscreen()
        yield saved
    finally:
        frame = display.windowed_frame()
        saved.size, saved.place = frame.size, frame.topleft
        saved.theme = "light" if theme.name == "light" else "dark"
        saved.muted, Speaker.is_muted = Speaker.is_muted, False
        display.close_display()
        theme.use("dark")
        if may_save:
            with suppress(SandboxError):  # A home that cannot be written only means no memory.
                write_atomically(path, msgspec.json.format(msgspec.json.encode(saved)) + b"\n")
