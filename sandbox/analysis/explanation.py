"""One tick in words: each stage, with the values that it really had."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sandbox.motor.account import Account, Phase, Velocity
from sandbox.motor.arbitration import Verdict
from sandbox.motor.engine import Engine
from sandbox.motor.module import FEELS_GRAVITY
from sandbox.physics.things import Contact
from sandbox.simulation.timeline import Frame, Turn

_MOST_DECLINED = 3


class TickStage(NamedTuple):
    title: str
    lines: list[str]
    velocity: str = ""  # After this stage, if it changed it.


def explain(frame: Frame, engine: Engine) -> list[TickStage]:
    """`engine` must be as that frame left it."""
    turn = frame.turns[engine.player]
    account = turn.account
    if account is None or "gravity" not in account.after:
        return []
    speeds = _Speeds(account, engine.side_view)
    mode, changed = turn.outcome.mode, account.mode_before != turn.outcome.mode
    hand_over = [f"{account.mode_before} exits, and {mode} enters"] * changed
    return [
        TickStage("Take the command", [_command(frame, engine)], speeds.after("start")),
        TickStage(
            "Update every module",
            [*_modifiers(turn), *_requests(account, lambda owner: owner != mode)],
            speeds.after("update"),
        ),
        TickStage(
            "Arbitrate", [*_verdicts(turn.contenders), *hand_over], speeds.after("arbitrate")
        ),
        TickStage("Core jump", [_jump(frame, engine)], speeds.after("jump")),
        TickStage(
            f"Tick the mode: {mode}",
            [*_steering(engine), *_requests(account, lambda owner: owner == mode)],
            speeds.after("mode"),
        ),
        TickStage("Fall and move", _move(engine, speeds), speeds.after_collision(engine)),
        TickStage("Sense", _senses(engine)),
    ]


class _Speeds:
    def __init__(self, account: Account, side_view: bool) -> None:
        self._after, self._side_view, self._last = account.after, side_view, ""

    def after(self, phase: Phase) -> str:
        return self._if_changed(self.at(phase)) if phase in self._after else ""

    def at(self, phase: Phase) -> str:
        return self._words(self._after[phase])

    def now(self, engine: Engine) -> str:
        return self._words((engine.mover.vx, engine.mover.vy, engine.mover.vertical))

    def after_collision(self, engine: Engine) -> str:
        return self._if_changed(self.now(engine))

    def _words(self, velocity: Velocity) -> str:
        x, y, up = velocity
        return f"{_shown(x if self._side_view else (x, y))} along, {_shown(up)} up"

    def _if_changed(self, words: str) -> str:
        before, self._last = self._last, words
        return words if words != before else ""


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    return f"{round(value, 2) + 0.0:g}" if isinstance(value, float) else str(value)


def _command(frame: Frame, engine: Engine) -> str:
    command = frame.commands[engine.player]
    held = f"holding {', '.join(sorted(command.held))}" if command.held else "nothing held"
    taps = "".join(f", {action} tapped" for action in sorted(command.pressed - command.held))
    return f"stick {_shown(command.move)}, {held}{taps}"


def _modifiers(turn: Turn) -> list[str]:
    running = [verdict.name for verdict in turn.modifiers if verdict.verdict == "active"]
    return [f"modifiers: {', '.join(running) or 'none'}"]


def _verdicts(contenders: list[Verdict]) -> Iterator[str]:
    """With many modules, those that had no say are only counted."""
    quiet = [v for v in contenders if v.verdict in ("declined", "disabled", "unmet")]
    hidden = quiet if len(quiet) > _MOST_DECLINED else []
    for name, priority, verdict, reason in (v for v in contenders if v not in hidden):
        yield f"{priority:g}  {name}: {verdict}{f' ({reason})' if reason else ''}"
    if hidden:
        yield f"{len(hidden)} others declined or sat out"


def _jump(frame: Frame, engine: Engine) -> str:
    tick, footing = engine.jump.took_off or (-1, "")
    if tick == frame.tick - 1:
        ways = {"ground": "from the ground", "coyote": "in coyote time", "air": "in the air"}
        return f"jumps {ways[footing]}"
    if not engine.traits.allows_jump:
        return "this mode does not allow it"
    is_waiting = engine.input.buffered("jump", engine.config.jump.buffer_time)
    return "a press waits in the buffer" if is_waiting else "no press to answer"


def _steering(engine: Engine) -> list[str]:
    target = engine.target and (engine.target[0] if engine.side_view else engine.target)
    return [] if engine.target is None else [f"core walk steers towards {_shown(target)} m/s"]


def _requests(account: Account, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    for (owner, kind, about), value in (account.requests or {}).items():
        value = getattr(value, "length", value) if kind == "tether" else value
        arguments = ", ".join(_shown(part) for part in (about, value) if part is not None)
        if is_wanted(owner):
            yield f"{owner or 'the program'} has asked for {kind}({arguments})"


def _move(engine: Engine, speeds: _Speeds) -> list[str]:
    motor, wanted, left = engine.motor, speeds.at("gravity"), speeds.now(engine)
    weight = "feels gravity" if motor.category in FEELS_GRAVITY else "has no gravity"
    height = "" if engine.side_view else f", {_shown(motor.elevation)} m up"
    return [
        f"its category, {motor.category.name}, {weight}",
        f"before collision: {wanted}",
        f"after collision: {'the same' if left == wanted else left}",
        f"now at {_shown(motor.position)}{height}",
    ]


def _senses(engine: Engine) -> list[str]:
    def felt(name: str, contact: Contact) -> str:
        return f"{name} at {contact.angle:.0f}°" if engine.side_view else name

    motor = engine.motor
    contacts = {"ground": motor.ground, "wall": motor.wall, "ceiling": motor.ceiling}
    touching = [felt(name, contact) for name, contact in contacts.items() if contact]
    zones = [f"in {tag}" for zone in engine.mover.zones() for tag in sorted(zone.tags)]
    return [", ".join([*(touching or ["in the air"]), *zones])]
