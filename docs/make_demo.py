"""Makes the README's GIF from scripted play: miss a jump, pause, and tune it until it lands.

Run it from the checkout: python docs/make_demo.py
"""

import os
from pathlib import Path

from sandbox import Command
from sandbox.app.film import FRAME_SECONDS, Film
from sandbox.app.window import Window
from sandbox.simulation.acts import Act
from sandbox.simulation.recording import Step
from sandbox.simulation.session import Session

DOCS = Path(__file__).resolve().parent
FRAMES = 190


def main() -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    session, film = Session(DOCS.parent), Film()
    session.act(Act("place", (57.0, 0.0)))
    run, leap = Command((1, 0)), Command((1, 0), {"jump"})
    attempt = [Command()] * 20 + [run] * 36 + [leap] * 60 + [run] * 30
    with Window(session, [Step((), (command,)) for command in attempt]) as window:
        playback, screen = window.playback, window.screen
        screen.scene.camera.change_zoom(-1)
        for frame in range(FRAMES):
            if frame == 36:
                playback.mark_between(20, session.stage.clock.tick)
                playback.pause()
                screen.notices.say("Missed. Pause, and go back")
            elif 44 < frame < 54:
                playback.seek(session.stage.clock.tick - 2)
            elif frame == 58:
                screen.tuning.show("jump")
                screen.notices.say("Tune it: the same attempt redraws", 99)
            elif 68 < frame < 130:
                session.edit("jump.height", round(2.4 + (frame - 68) * 0.035, 2))
            elif frame == 140:
                playback.seek(20)
                playback.toggle_loop()
            window.frame(FRAME_SECONDS)
            while playback.is_redrawing:
                window.frame(0)
            film.shoot((frame + 1) / FRAMES)
        window.router.finished = True
    film.save(DOCS / "demo.gif")


if __name__ == "__main__":
    main()
