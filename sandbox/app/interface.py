"""Sends each event where it belongs: a menu, a panel, a shortcut or the character."""

from collections.abc import Callable
from functools import partial

import pygame

from sandbox.app.commands import Commands, complain
from sandbox.app.input.devices import Devices, button_name, pad_label
from sandbox.app.panels.menu import Choice, Menu
from sandbox.app.screen import Screen
from sandbox.app.transport import Transport
from sandbox.files.problems import SandboxError
from sandbox.simulation.session import Session


class Interface:
    def __init__(
        self,
        session: Session,
        devices: Devices,
        commands: Commands,
        screen: Screen,
        transport: Transport,
    ) -> None:
        self._transport = transport
        self.menu: Menu | None = None
        self.finished = False
        self._session = session
        self._devices = devices
        self._commands = commands
        self._screen = screen
        zoom, moving = screen.scene.camera.change_zoom, self._moving
        # A module may take any letter for an action, so each shortcut has a spare key.
        self._choices = [
            Choice("Play", lambda: None),
            Choice("Switch view", moving(commands.switch_view), ("v", "f2")),
            Choice("Switch body", commands.switch_body, ("b", "f3")),
            Choice("Next character", commands.next_character, ("n", "f4")),
            Choice("Next level", moving(commands.next_level), ("l", "f5")),
            Choice("Overlay on or off", partial(self._toggle, "overlay_on"), ("o", "f6")),
            Choice("Tuning panel", screen.tuning.toggle, ("tab", "f7")),
            Choice("Plots", partial(self._toggle, "plots_on"), ("p", "f8")),
            Choice("Respawn", moving(commands.respawn), ("r", "backspace")),
            Choice("Next station", moving(partial(commands.visit_station, 1)), ("pagedown", "]")),
            Choice(
                "Previous station", moving(partial(commands.visit_station, -1)), ("pageup", "[")
            ),
            Choice("Zoom in", partial(zoom, 1), ("=",)),
            Choice("Zoom out", partial(zoom, -1), ("-",)),
            Choice("Pause and rewind", transport.toggle_pause, ("return", "f9")),
            Choice("Slow motion", transport.change_speed, ("/", "f10")),
            Choice("Mark a stretch", transport.mark, ("m",)),
            Choice("Loop the stretch", transport.toggle_loop, ("u",)),
            Choice("Compare with…", transport.next_rival, ("k",)),
            Choice(
                "Save a recording",
                partial(commands.save_recording, transport.timeline.recorder),
                ("f12",),
            ),
            Choice("Quit", self._ask_to_quit),
        ]
        self._shortcuts = {pygame.key.key_code(key): c.act for c in self._choices for key in c.keys}
        self._shortcuts |= dict.fromkeys(
            (pygame.K_h, pygame.K_F1, pygame.K_ESCAPE), self._open_help
        )
        self._paused_buttons: dict[str, Callable[[], object]] = {
            "a": transport.toggle_pause, "y": transport.mark, "x": transport.toggle_loop,
            "leftshoulder": transport.change_speed, "rightshoulder": transport.next_rival,
        }  # fmt: skip
        self._chords = {
            pygame.K_s: commands.save,
            pygame.K_z: commands.undo,
            pygame.K_q: self._ask_to_quit,
        }

    def handle(self, event: pygame.Event) -> None:
        screen = self._screen
        is_key = event.type == pygame.KEYDOWN
        typing = is_key and screen.tuning.is_typing
        chord = None
        if is_key and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            chord = self._chords.get(event.key)
        # Ctrl can be an action's key, and then Ctrl with S is play, not Save.
        if self._devices.uses_key(pygame.K_LCTRL) and not screen.tuning.is_open:
            chord = None
        # Keys stay live while paused, to hold through single steps. The pad's work the timeline.
        on_timeline = self._transport.paused and event.type == pygame.CONTROLLERBUTTONDOWN
        if news := self._devices.handle(
            event, playing=not (self.menu or typing or chord or on_timeline)
        ):
            screen.notices.say(news)
        if event.type == pygame.QUIT or chord:
            screen.tuning.commit_typing()
            self._do(chord or self._ask_to_quit)
        elif self.menu:
            if choice := self.menu.handle(event):
                self.menu = None
                self._do(choice.act)
        elif screen.tuning.handle(event) or screen.contenders.handle(
            event, self._devices.pointer or (-1, -1)
        ):
            pass
        elif act := screen.timeline.handle(event) or self._timeline_control(event):
            self._do(act)
        elif is_key and event.key in self._shortcuts and not self._devices.uses_key(event.key):
            self._do(self._shortcuts[event.key])
        elif event.type == pygame.CONTROLLERBUTTONDOWN:
            if button_name(event) == "start":
                self._open_help()
            elif button_name(event) == "back" and not self._devices.uses_button("back"):
                self._transport.toggle_pause()
        elif event.type == pygame.MOUSEWHEEL:
            screen.scene.camera.change_zoom(event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click(event.pos)

    def _timeline_control(self, event: pygame.Event) -> Callable[[], object] | None:
        transport, way = self._transport, None
        if event.type in (pygame.KEYDOWN, pygame.KEYUP) and not self._devices.uses_key(event.key):
            way = {pygame.K_COMMA: -1, pygame.K_PERIOD: 1}.get(event.key)
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
            way = {"dpleft": -1, "dpright": 1}.get(button_name(event))
            if event.type == pygame.CONTROLLERBUTTONDOWN and not (way and transport.paused):
                return self._paused_buttons.get(button_name(event)) if transport.paused else None
        pressed = event.type in (pygame.KEYDOWN, pygame.CONTROLLERBUTTONDOWN)
        return partial(transport.hold, way if pressed else 0) if way else None

    def _click(self, pixel: tuple[int, int]) -> None:
        if not any(rect.collidepoint(pixel) for rect in self._screen.covered):
            self._commands.teleport(self._screen.scene.camera.to_world(pixel))
            self._screen.scene.notice_jump_cut()

    def _do(self, act: Callable[[], object]) -> None:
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

    def _open_help(self) -> None:
        legend = [("move", "Arrows or WASD", "Stick or d-pad")]
        legend += [
            (action, (binding.key or "").title(), pad_label(binding.pad or ""))
            for action, binding in self._devices.actions.items()
        ]
        legend += [
            ("drop through", "Down and jump", "Down and A"),
            ("aim", "Mouse", "Right stick"),
            ("step, or hold to scrub", ", and .", "D-pad, paused"),
            ("teleport", "Click", ""),
            ("zoom", "Wheel", ""),
            ("save the character", "Ctrl+S", ""),
            ("undo tuning", "Ctrl+Z", ""),
            ("this sheet", "H, F1 or Esc", "Start"),
            ("quit", "Ctrl+Q", ""),
        ]
        self.menu = Menu(
            "Save a Python file in modules/ and it joins the game", self._choices, legend
        )

    def _ask_to_quit(self) -> None:
        unsaved = [character for character in self._session.characters if character.edits]
        if not unsaved:
            self.finished = True
            return

        def save_and_quit() -> None:
            for character in unsaved:
                print(self._commands.save(character))
            self.finished = True

        choices = [
            Choice("Save and quit", save_and_quit),
            Choice("Quit without saving", partial(setattr, self, "finished", True)),
            Choice("Keep playing", lambda: None),
        ]
        self.menu = Menu(f"Unsaved changes to {', '.join(c.name for c in unsaved)}", choices)
