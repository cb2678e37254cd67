"""A lesson's two windows: the learner's, and the demonstration with a workspace of its own."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from sandbox.app.panels.lesson_card import LessonCard
from sandbox.app.panels.menu import Choice
from sandbox.app.window import Window
from sandbox.files.problems import short_path
from sandbox.lessons.catalogue import LEVEL, Lesson
from sandbox.lessons.grading import grade
from sandbox.levels.model import Bounds
from sandbox.motor.command import IDLE, Command
from sandbox.simulation.recording import Step
from sandbox.simulation.script import parse_script
from sandbox.simulation.session import Session

_SECONDS_A_WORD = 0.45


def teach(lesson: Lesson, workspace: Path, demo: bool, text_size: float) -> None:
    """Go between the lesson and its demonstration, in one window, until it is closed."""
    while True:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch) / "demonstration" if demo else workspace
            with (DemoWindow if demo else LessonWindow)(lesson, folder) as window:
                window.screen.text_size = text_size
                window.run()
        if not window.wants_the_other:
            return
        demo, text_size = not demo, window.screen.text_size


class LessonWindow(Window):
    other = "Watch the demonstration"

    def __init__(self, lesson: Lesson, workspace: Path) -> None:
        lesson.set_up(workspace)
        super().__init__(Session(workspace, workspace / LEVEL))
        if lesson.exercise:
            x, y, width, height = lesson.exercise
            self.screen.scene.exercise = Bounds(x, y, x + width, y + height)
        self.lesson = lesson
        self.wants_the_other = False
        self.card = self.screen.card = LessonCard(f"{lesson.number}  {lesson.title}")
        leave = partial(self.router.ask_to_quit, "switch", self._switch)
        self.router.every_choice[-1].append(Choice(self.other, leave, ("j",), "Lesson"))
        self.watch(workspace)
        self._introduce(workspace)
        self.notice_saves()

    def _introduce(self, workspace: Path) -> None:
        self.card.text = self.lesson.task
        self.card.footer = f"Your files are in {short_path(workspace)}. J shows a demonstration."
        print(f"{self.card.heading}\n\n{self.card.text}\n\n{self.card.footer}", flush=True)

    def _switch(self) -> None:
        self.wants_the_other = True

    def notice_saves(self) -> None:
        was_done = self.card.is_done
        self.card.goals = grade(self.lesson, self.session.workspace.folder)
        if self.card.is_done and not was_done:
            self.screen.notices.say("Every goal is met", 5)


class DemoWindow(LessonWindow):
    other = "Back to the lesson"

    def _introduce(self, workspace: Path) -> None:
        self.card.footer = "Scripted play, on a copy of the starter. J goes back to your lesson."
        self._coming = self._play_scenes(workspace)
        self._played: dict[int, Command] = {}

    def scripted_step(self) -> Step | None:
        """After a step back to explain something, it plays on from there."""
        tick = self.session.stage.clock.tick
        if tick not in self._played and (command := next(self._coming, None)):
            self._played[tick] = command
        return Step((), (self._played[tick],)) if tick in self._played else None

    def _play_scenes(self, workspace: Path) -> Iterator[Command]:
        """Scenes really save their files, as a learner would."""
        session, clock, began_at = self.session, self.session.stage.clock, 0
        level = session.level_path
        for scene in self.lesson.scenes:
            self.card.text = scene.say
            self.lesson.apply(scene, workspace)
            session.reload()
            self.notice_saves()
            if not scene.stay or session.level_path != level:
                session.open_level(level)
                self.screen.scene.notice_jump_cut()
            if scene.compare:
                self.playback.compare_bodies(began_at, clock.tick)
            began_at, script = clock.tick, parse_script(scene.play, None)
            yield from script
            reading_time = clock.ticks(_SECONDS_A_WORD * len(scene.say.split())) - len(script)
            yield from repeat(IDLE, max(reading_time, clock.rate))
        self.card.text += "\n\nThat is the end. The controls are yours, and so is the timeline."
