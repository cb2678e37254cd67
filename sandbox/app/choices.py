"""Everything in the window's menu, with its shortcuts.

A module may take any letter for an action, so shortcuts have a spare key, or else the menu.
"""

from collections.abc import Callable
from functools import partial

from sandbox.app.commands import Commands
from sandbox.app.panels.menu import BACK, Choice
from sandbox.app.playback import Playback
from sandbox.app.screen import Screen

Action = Callable[[], object]  # Text that it returns is shown as news.


def menu_choices(
    commands: Commands, screen: Screen, playback: Playback, open_controls: Action, quit_: Action
) -> list[list[Choice]]:
    """Return the menu's columns."""
    return [
        _playing(commands, screen, quit_),
        _tools(commands, screen, open_controls),
        _time(commands, screen, playback),
    ]


def _playing(commands: Commands, screen: Screen, quit_: Action) -> list[Choice]:
    def moving(action: Action) -> Action:
        """Wrap a command that puts the character somewhere else."""

        def act_and_cut() -> object:
            news = action()
            screen.scene.notice_jump_cut()
            screen.scene.camera.cut()
            return news

        return act_and_cut

    return [
        BACK._replace(label="Play"),
        Choice("Switch view", moving(commands.switch_view), ("v", "f2")),
        Choice("Switch body", commands.switch_body, ("b", "f3")),
        Choice("Next character", commands.next_character, ("n", "f4")),
        Choice("Next level", moving(commands.next_level), ("l", "f5")),
        Choice("Respawn", moving(commands.respawn), ("r", "backspace")),
        Choice("Restart the level", moving(commands.restart_level), ("0",)),
        Choice("Next station", moving(partial(commands.visit_station, 1)), ("pagedown", "]")),
        Choice("Previous station", moving(partial(commands.visit_station, -1)), ("pageup", "[")),
        Choice("Follow the next player", commands.follow_next, ("home",)),
        Choice("This player leaves", commands.leave),
        Choice("Quit", quit_),
    ]


def _tools(commands: Commands, screen: Screen, open_controls: Action) -> list[Choice]:
    def toggle(name: str) -> None:
        setattr(screen, name, not getattr(screen, name))

    zoom = screen.scene.camera.change_zoom
    return [
        Choice("Tuning panel", screen.tuning.toggle, ("tab", "f7")),
        Choice("Controls", open_controls, ("f11",)),
        Choice("Pad monitor", partial(toggle, "monitor_on"), ("end",)),
        Choice("Overlay", partial(toggle, "overlay_on"), ("o", "f6")),
        Choice("Plots", partial(toggle, "plots_on"), ("p", "f8")),
        Choice("Zoom in", partial(zoom, 1), ("=",)),
        Choice("Zoom out", partial(zoom, -1), ("-",)),
        Choice("Larger text", partial(screen.change_text_size, 1), ("ctrl+=",)),
        Choice("Smaller text", partial(screen.change_text_size, -1), ("ctrl+-",)),
        Choice("Save the character", commands.saving.save, ("ctrl+s",)),
        Choice("Undo tuning", commands.undo, ("ctrl+z",)),
    ]


def _time(commands: Commands, screen: Screen, playback: Playback) -> list[Choice]:
    save = partial(commands.saving.save_recording, playback.timeline.recorder)
    return [
        Choice("Pause and rewind", playback.toggle_pause, ("return", "f9")),
        Choice("Explain this tick", screen.explanation.toggle, ("i",)),
        Choice("Slow motion", playback.change_speed, ("/", "f10")),
        Choice("Mark a stretch", playback.mark, ("m",)),
        Choice("Loop the stretch", playback.toggle_loop, ("u",)),
        Choice("Compare with…", playback.next_rival, ("k",)),
        Choice("Save a recording", save, ("f12",)),
    ]
