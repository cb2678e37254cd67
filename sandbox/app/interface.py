"""Sends each event where it belongs: a sheet, a panel, a shortcut or a character."""

from collections.abc import Callable
from functools import partial

import pygame

from sandbox.app.commands import Commands, complain
from sandbox.app.input.devices import Devices
from sandbox.app.input.pad_events import PAD_DOWN, PAD_PLUGGED, PAD_UNPLUGGED, PAD_UP
from sandbox.app.input.pads import Pad
from sandbox.app.panels.controls_sheet import ControlsSheet
from sandbox.app.panels.menu import BACK, Choice, Menu, Sheet
from sandbox.app.screen import Screen
from sandbox.app.transport import Transport
from sandbox.files.problems import SandboxError
from sandbox.simulation.session import Session

Act = Callable[[], object]  # Text that it returns is shown as news.

_SCRUBS = {
    pygame.K_COMMA: -1, "dpleft": -1, "lefttrigger": -1,
    pygame.K_PERIOD: 1, "dpright": 1, "righttrigger": 1,
}  # fmt: skip
_NOTES = (
    "Down with jump drops through. The mouse or the right stick aims. A click teleports.",
    "Comma and full stop step through time. Another pad joins with any button.",
)


class Interface:
    def __init__(
        self,
        session: Session,
        devices: Devices,
        commands: Commands,
        screen: Screen,
        transport: Transport,
    ) -> None:
        self.sheet: Sheet | None = None
        self.finished = False
        self._session = session
        self._devices = devices
        self._commands = commands
        self._screen = screen
        self._transport = transport
        self._scrubbing_by: int | str | None = None
        self.choices = self._play_choices(), self._tool_choices(), self._time_choices()
        self._paused_buttons: dict[str, Act] = {
            "a": transport.toggle_pause, "b": screen.explanation.toggle,
            "y": transport.mark, "x": transport.toggle_loop,
            "leftshoulder": transport.change_speed, "rightshoulder": transport.next_rival,
        }  # fmt: skip
        self._chords: dict[int, Act] = {
            pygame.K_s: commands.save,
            pygame.K_z: commands.undo,
            pygame.K_q: self.ask_to_quit,
            pygame.K_EQUALS: partial(screen.change_text_size, 1),
            pygame.K_PLUS: partial(screen.change_text_size, 1),
            pygame.K_MINUS: partial(screen.change_text_size, -1),
        }

    # A module may take any letter for an action, so shortcuts have a spare key, or else the menu.

    def _play_choices(self) -> list[Choice]:
        commands, moving = self._commands, self._moving
        return [
            BACK._replace(label="Play"),
            Choice("Switch view", moving(commands.switch_view), ("v", "f2")),
            Choice("Switch body", commands.switch_body, ("b", "f3")),
            Choice("Next character", commands.next_character, ("n", "f4")),
            Choice("Next level", moving(commands.next_level), ("l", "f5")),
            Choice("Respawn", moving(commands.respawn), ("r", "backspace")),
            Choice("Restart the level", moving(commands.restart_level), ("0",)),
            Choice("Next station", moving(partial(commands.visit_station, 1)), ("pagedown", "]")),
            Choice(
                "Previous station", moving(partial(commands.visit_station, -1)), ("pageup", "[")
            ),
            Choice("Follow the next player", commands.follow_next, ("home",)),
            Choice("This player leaves", commands.leave),
            Choice("Quit", self.ask_to_quit),
        ]

    def _tool_choices(self) -> list[Choice]:
        zoom = self._screen.scene.camera.change_zoom
        return [
            Choice("Tuning panel", self._screen.tuning.toggle, ("tab", "f7")),
            Choice("Controls", self._open_controls, ("f11",)),
            Choice("Pad monitor", partial(self._toggle, "monitor_on"), ("end",)),
            Choice("Overlay", partial(self._toggle, "overlay_on"), ("o", "f6")),
            Choice("Plots", partial(self._toggle, "plots_on"), ("p", "f8")),
            Choice("Zoom in", partial(zoom, 1), ("=",)),
            Choice("Zoom out", partial(zoom, -1), ("-",)),
            Choice("Larger text", partial(self._screen.change_text_size, 1), ("ctrl+=",)),
            Choice("Smaller text", partial(self._screen.change_text_size, -1), ("ctrl+-",)),
            Choice("Save the character", self._commands.save, ("ctrl+s",)),
            Choice("Undo tuning", self._commands.undo, ("ctrl+z",)),
        ]

    def _time_choices(self) -> list[Choice]:
        transport = self._transport
        save = partial(self._commands.save_recording, transport.timeline.recorder)
        return [
            Choice("Pause and rewind", transport.toggle_pause, ("return", "f9")),
            Choice("Explain this tick", self._screen.explanation.toggle, ("i",)),
            Choice("Slow motion", transport.change_speed, ("/", "f10")),
            Choice("Mark a stretch", transport.mark, ("m",)),
            Choice("Loop the stretch", transport.toggle_loop, ("u",)),
            Choice("Compare with…", transport.next_rival, ("k",)),
            Choice("Save a recording", save, ("f12",)),
        ]

    def handle(self, event: pygame.Event) -> None:
        screen, devices = self._screen, self._devices
        joined, chord = self._seat_pad(event), self._chord(event)
        may_steer = self._may_steer(event)
        tuning = (
            may_steer
            and not (self.sheet or screen.explanation.is_open)
            and screen.cursor.wants(event)
        )
        typing = event.type == pygame.KEYDOWN and screen.tuning.is_typing
        # Keys stay live while paused, to hold through single steps. The pad's work the timeline.
        on_timeline = self._transport.paused and event.type == PAD_DOWN
        is_play = not (self.sheet or joined or chord or tuning or typing or on_timeline)
        if news := devices.take(event, is_play):
            screen.notices.say(news)
        if event.type in (pygame.KEYUP, PAD_UP, PAD_UNPLUGGED):
            self._stop_scrubbing(event)
        if joined:
            return
        if event.type == pygame.QUIT or chord:
            screen.tuning.commit_typing()
            self._do(chord or self.ask_to_quit)
        elif self.sheet:
            if may_steer and (choice := self.sheet.handle(event)):
                self.sheet = None
                self._do(choice.act)
        elif screen.explanation.handle(event):
            pass
        elif tuning:
            self._do(partial(screen.cursor.handle, event))
        elif not screen.explanation.is_open and (
            screen.tuning.handle(event) or screen.contenders.handle(event, devices.pointer)
        ):
            pass
        elif act := screen.timeline.handle(event) or self._shortcut(event):
            self._do(act)

    def _seat_pad(self, event: pygame.Event) -> bool:
        """Find a player for a new pad. Return whether the event has made one join."""
        if event.type not in (PAD_PLUGGED, PAD_DOWN):
            return False
        session, pad, pressed = self._session, event.pad, event.type == PAD_DOWN
        # All sorts of devices pose as joysticks, so an unknown one waits to be pressed.
        may_join = pressed and not (self.sheet or self._transport.paused)
        if pad.player is not None and not session.stage.is_playing(pad.player) and may_join:
            pad.player = None
        if pad.player is None and (pressed or pad.is_known):
            self._devices.seat(pad, session.stage.is_playing, may_join)
        if may_join and pad.player is None:
            self._screen.notices.say("Four can play, and four are playing")
        elif may_join and not session.stage.is_playing(pad.player):
            session.join(pad.player)
            self._screen.notices.say(f"Player {pad.player + 1} joined")
            return True
        return False

    def _chord(self, event: pygame.Event) -> Act | None:
        if event.type != pygame.KEYDOWN or not event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            return None
        # Ctrl can be an action's key, and then Ctrl with S is play, not Save.
        ctrl = pygame.K_LCTRL if event.mod & pygame.KMOD_LCTRL else pygame.K_RCTRL
        is_play = (
            all(map(self._devices.uses, (ctrl, event.key))) and not self._screen.tuning.is_open
        )
        return None if is_play else self._chords.get(event.key)

    def _may_steer(self, event: pygame.Event) -> bool:
        """Menus and panels are about the followed player, so no one else's pad works them."""
        owner = self._devices.pad_of(self._session.engine.player)
        return owner is None or getattr(event, "pad", owner) is owner or event.pad.player is None

    def _shortcut(self, event: pygame.Event) -> Act | None:
        if event.type == pygame.KEYDOWN and not self._devices.uses(event.key):
            return self._key_shortcut(event.key)
        if event.type == PAD_DOWN:
            return self._pad_shortcut(event.pad, event.control)
        if event.type == pygame.MOUSEWHEEL:
            return partial(self._screen.scene.camera.change_zoom, event.y)
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            return partial(self._click, event.pos)
        return None

    def _key_shortcut(self, key: int) -> Act | None:
        if key in (pygame.K_h, pygame.K_F1, pygame.K_ESCAPE):
            return self._open_menu
        if key in _SCRUBS:
            return partial(self._scrub, key)
        name = pygame.key.name(key, use_compat=False).lower()
        return next((c.act for column in self.choices for c in column if name in c.keys), None)

    def _pad_shortcut(self, pad: Pad, control: str) -> Act | None:
        paused = self._transport.paused
        if control == "start":
            return partial(self._open_menu, pad.player)
        if control == "back" and (paused or not self._devices.uses("back")):
            return self._transport.toggle_pause
        if paused and control in _SCRUBS:
            return partial(self._scrub, control)
        return self._paused_buttons.get(control) if paused else None

    def _scrub(self, control: int | str) -> None:
        self._scrubbing_by = control
        self._transport.hold(_SCRUBS[control])

    def _stop_scrubbing(self, event: pygame.Event) -> None:
        released = getattr(event, "key", None) or getattr(event, "control", self._scrubbing_by)
        if released == self._scrubbing_by:
            self._transport.hold(0)

    def _click(self, pixel: tuple[int, int]) -> None:
        if not any(rect.collidepoint(pixel) for rect in self._screen.covered):
            self._commands.teleport(self._screen.scene.camera.to_world(pixel))
            self._screen.scene.notice_jump_cut()

    def _do(self, act: Act) -> None:
        try:
            if isinstance(news := act(), str):
                self._screen.notices.say(news)
        except SandboxError as error:
            self._screen.notices.say(complain(error), 8)

    def _moving(self, act: Callable[[], str]) -> Callable[[], str]:
        """Wrap a command that puts the character somewhere else."""

        def act_and_cut() -> str:
            news = act()
            self._screen.scene.notice_jump_cut()
            self._screen.scene.camera.cut()
            return news

        return act_and_cut

    def _toggle(self, name: str) -> None:
        setattr(self._screen, name, not getattr(self._screen, name))

    def _open_menu(self, player: int | None = None) -> None:
        """Whoever opens it from a pad is followed, so that its choices are about them."""
        session, title = self._session, "Save a Python file in modules/ and it joins the game"
        session.followed = session.followed if player is None else player
        if len(session.stage.playing) > 1:
            title = f"Player {session.engine.player + 1}"
        self.sheet = Menu(self._devices, title, *self.choices, notes=_NOTES)

    def _open_controls(self) -> None:
        self.sheet = ControlsSheet(self._devices, self._commands)

    def ask_to_quit(self, then: Act = lambda: None) -> None:
        def finish() -> None:
            self.finished = True
            then()

        unsaved = [character for character in self._session.characters if character.edits]
        if not unsaved:
            finish()
            return

        def save_and_quit() -> None:
            for character in unsaved:
                print(self._commands.save(character))
            finish()

        choices = [
            Choice("Save and quit", save_and_quit),
            Choice("Quit without saving", finish),
            BACK._replace(label="Keep playing"),
        ]
        title = f"Unsaved changes to {', '.join(character.name for character in unsaved)}"
        self.sheet = Menu(self._devices, title, choices)
