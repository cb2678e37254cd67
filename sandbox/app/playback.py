"""The passing of time in the window: pause, slow motion, scrubbing, and the ghost of a stretch."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from sandbox.analysis.attempt import last_attempt
from sandbox.analysis.ghost import Ghost, GhostRunner, Stretch
from sandbox.analysis.unobserved import unobserved, work_until
from sandbox.files.problems import SandboxError
from sandbox.motor.config import Tuning, other_body
from sandbox.simulation.player import Player
from sandbox.simulation.replay import Parting
from sandbox.simulation.session import Session
from sandbox.simulation.timeline import Timeline
from sandbox.workspace.character import Character

MARKED_EVENTS = "jump", "land", "die", "goal"
SPEEDS = (1.0, 0.5, 0.25, 0.1)
_HOLD_DELAY = 0.3  # s before a held step becomes a scrub.
_MY_EDITS, _OTHER_BODY = "my edits", "the other body"


class Playback:
    def __init__(self, session: Session, timeline: Timeline) -> None:
        self.timeline = timeline
        self.paused = self.looping = False
        self.speed = 1.0
        self.stretch: Stretch | None = None
        self.ghost: Ghost | None = None
        self.parting: Parting | None = None  # From a recording that is being shown.
        self.rival = _MY_EDITS  # What the ghost plays as.
        self.mark_start: int | None = None
        self.steps_wanted = 0  # New ticks to run while paused.
        self._session = session
        self._clock = session.stage.clock
        self._runner = GhostRunner(session)
        self._marked_by_user = False
        self._rival_tuning: Tuning = {}
        self._ghost_of: object = None
        self._redrawing: tuple[Ghost, Iterator[None]] | None = None
        self._held_way, self._held_for, self._owed = 0, 0.0, 0.0

    def toggle_pause(self) -> None:
        if not self.paused:
            self.pause()
            return
        self.paused = self.looping = False
        self.mark_start = None
        self.timeline.take_over()
        if not self._marked_by_user:
            self.stretch = self.ghost = None

    def pause(self) -> None:
        self.paused = True
        if self.stretch is None:
            self._mark_recent()

    def change_speed(self) -> str:
        self.speed = SPEEDS[(SPEEDS.index(self.speed) + 1) % len(SPEEDS)]
        return f"Speed {self.speed:g}×"

    def seek(self, tick: int) -> None:
        self.pause()
        self.looping = False
        self.timeline.show(tick)

    def step(self, way: int) -> None:
        """Go one tick back or forward. Forward from the present runs a new tick."""
        frames = self.timeline.frames
        if way > 0 and self.paused and (not frames or self._clock.tick >= frames[-1].tick):
            self.steps_wanted += 1
        else:
            self.seek(self._clock.tick + way)

    def marked_events(self) -> list[tuple[int, str]]:
        """Return the followed player's jumps, landings, deaths and goals, with their ticks."""
        number = self._session.player.number
        turns = ((f.tick, f.turns[number]) for f in self.timeline.frames if number in f.turns)
        return [(at, e) for at, turn in turns for e in turn.events if e in MARKED_EVENTS]

    def step_to_event(self, way: int) -> str:
        """For a death, stop on the tick before: on its own, the player is already elsewhere."""
        stops = {tick - (event == "die"): event for tick, event in self.marked_events()}
        ahead = sorted(tick for tick in stops if (tick - self._clock.tick) * way > 0)[::way]
        if not ahead:
            return f"No {'later' if way > 0 else 'earlier'} jump, landing or death"
        self.seek(ahead[0])
        return ""

    def hold(self, way: int) -> None:
        """Step, and scrub for as long as the control is held: until this is called with 0."""
        self._held_way, self._held_for, self._owed = way, 0.0, 0.0
        if way:
            self.step(way)

    def mark(self) -> str:
        """Mark where a stretch starts, then where it ends, and then clear it."""
        if self._marked_by_user:
            self._marked_by_user = self.looping = False
            self.stretch = self.ghost = None
            if self.paused:
                self._mark_recent()
            return "Mark cleared"
        if self.mark_start is None:
            self.mark_start = self._clock.tick
            return "Start marked. Mark again at the end"
        self.mark_between(self.mark_start, self._clock.tick)
        return "Stretch marked. Edit anything, and watch it redraw"

    def mark_between(self, a: int, b: int) -> None:
        self.mark_start = None
        self._marked_by_user = self._set_stretch(min(a, b), max(a, b))

    def _mark_recent(self) -> None:
        so_far = self.timeline.between(0, self._clock.tick)
        if attempt := last_attempt(so_far, self._session.player.number, self._clock.rate):
            self._set_stretch(attempt[0].tick, attempt[-1].tick)

    def forget_attempt(self) -> None:
        """The player has gone elsewhere, so what they did last is no longer what they look at."""
        if not self._marked_by_user:
            self.stretch = self.ghost = None

    @property
    def ghost_is_mine(self) -> bool:
        """Whether the ghost plays with the tuning that is being edited."""
        return self.rival == _MY_EDITS

    def _set_stretch(self, first: int, last: int) -> bool:
        number, frames = self._session.player.number, self.timeline.between(first, last)
        # Of a player who came and went, take the last stay.
        stays = [list(run) for there, run in groupby(frames, lambda f: number in f.turns) if there]
        frames = stays[-1] if stays else []
        if len(frames) < 2:
            return False
        self.stretch, self.ghost = Stretch(frames, number), None
        return True

    def toggle_loop(self) -> None:
        self.pause()
        self.looping = not self.looping

    def next_rival(self) -> str:
        """Let the ghost play as the other body, then as each other character."""
        self.pause()
        session = self._session
        others = session.workspace.listing("character")
        rivals = [
            _MY_EDITS,
            _OTHER_BODY,
            *(name for name in others if name != session.character.name),
        ]
        after = rivals.index(self.rival) + 1 if self.rival in rivals else 0
        for rival in (*rivals[after:], _MY_EDITS):
            with suppress(SandboxError):
                if rival in others:
                    self._rival_tuning = Character(others[rival], session.library).values
                self.rival = rival
                break
        return f"Comparing with {self.rival}"

    def compare_bodies(self, first: int, last: int) -> None:
        self.rival = _OTHER_BODY
        self.mark_between(first, last)

    def advance(self, dt: float) -> None:
        """Scrub or loop, while paused."""
        if self._held_way:
            self._held_for += dt
            pace = min(max(self._held_for - _HOLD_DELAY, 0) * 3, 6) * self._held_way
        else:
            pace = self.speed if self.looping else 0
        ticks, self._owed = divmod(self._owed + abs(pace) * dt * self._clock.rate, 1)
        if ticks and self._held_way:
            self.seek(self._clock.tick + int(ticks) * self._held_way)
        elif ticks and self.stretch:
            first, last = self.stretch.frames[0].tick, self.stretch.frames[-1].tick
            tick = self._clock.tick + int(ticks)
            self.timeline.show(tick if first <= tick <= last else first)

    @property
    def is_redrawing(self) -> bool:
        return self._redrawing is not None

    def redraw_ghost(self, budget: float) -> None:
        """Work on the ghost for `budget` seconds. A path is finished before the next is begun."""
        session, deadline = self._session, time.perf_counter() + budget
        level, frames = session.stage.world.level, self.timeline.frames
        if self.stretch and not (
            frames
            and self.stretch.frames[-1].tick >= self.timeline.began_at
            and self.stretch.frames[0].snapshot.world.level.view is level.view
        ):
            self.stretch, self.ghost, self._marked_by_user = None, None, False
        if self.stretch is None:
            self._redrawing = self._ghost_of = None
            return
        if self.stretch.player != session.player.number:
            self._set_stretch(self.stretch.frames[0].tick, self.stretch.frames[-1].tick)
        tunings = [player.tuning for player in session.stage.players]
        tunings[self.stretch.player] = self._ghost_tuning(
            session.stage.players[self.stretch.player]
        )
        subject = id(self.stretch), id(level), tunings, session.library.classes
        with unobserved():
            if subject != self._ghost_of and (self._redrawing is None or self.ghost is None):
                self._ghost_of, ghost = subject, Ghost()
                self._redrawing = ghost, self._runner.simulate(self.stretch, tunings, ghost)
            if self._redrawing and work_until(deadline, self._redrawing[1]):
                self.ghost, self._redrawing = self._redrawing[0], None

    def _ghost_tuning(self, player: Player) -> Tuning:
        if self.rival == _OTHER_BODY:
            return {**player.tuning, "body.physics": other_body(player.motor.config)}
        return player.tuning if self.rival == _MY_EDITS else self._rival_tuning
