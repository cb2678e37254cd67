"""The motor as a guest: it survives what a host does, and leaves the host's process alone."""

import subprocess
import sys
import textwrap
from itertools import permutations

import pymunk
import pytest
from pytest import approx

from sandbox import Command, EmbeddedMotor

from support.programs import environment
from support.rig import CHECKOUT, make_workspace, module_text

KINDS = [{}, {"body.physics": "dynamic"}, {"body.physics": "dynamic", "body.assisted": False}]
RIGHT = Command((1, 0))


def build_level(space):
    floor = pymunk.Poly(space.static_body, [(-50, -1), (50, -1), (50, 0), (-50, 0)])
    crate = pymunk.Body(20, 10)
    crate.position = 1, 0.5
    space.add(floor, crate, pymunk.Poly.create_box(crate, (1, 1)))


def play(space, player, ticks, command=RIGHT):
    for _ in range(ticks):
        player.step(command)
        space.step(player.dt)


@pytest.fixture(params=KINDS, ids=["kinematic", "dynamic", "unassisted"])
def pushing(request, tmp_path):
    space = pymunk.Space()
    space.gravity, space.collision_slop = (0, -25), 0.003
    build_level(space)
    player = EmbeddedMotor(space, (0, 0), make_workspace(tmp_path), settings=request.param)
    play(space, player, 20)
    yield space, player
    player.close()


@pytest.mark.parametrize("mid_tick", [False, True])
@pytest.mark.parametrize("order", [*permutations(["level", "player", "respawn"])], ids=" ".join)
@pytest.mark.sweep(every=2)
def test_the_space_can_be_cleared_while_it_touches_a_crate(pushing, order, mid_tick):
    space, player = pushing
    if mid_tick:
        player.step(RIGHT)
    space.remove(*space.constraints, *space.shapes, *space.bodies)
    for part in order:
        {
            "level": lambda: build_level(space),
            "player": lambda: space.add(player.body, player.shape),
            "respawn": lambda: player.respawn((0, 0)),
        }[part]()
    play(space, player, 30)
    (crate,) = (body for body in space.bodies if body is not player.body)
    assert player.motor.grounded and crate.position.x == approx(player.position.x + 0.8, abs=0.1)


@pytest.mark.parametrize("how", ["respawn", "teleport"])
def test_a_handler_that_a_removal_fires_may_move_it(pushing, how):
    space, player = pushing
    coin = pymunk.Circle(space.static_body, 5)
    coin.sensor, coin.collision_type, player.shape.collision_type = True, 7, 8
    space.add(coin)
    space.on_collision(7, 8, separate=lambda *_: getattr(player, how)((-20, 0)))
    play(space, player, 2)
    space.remove(coin)
    play(space, player, 1, Command())
    assert player.position.x == approx(-20, abs=0.2)


def host(folder, program):
    """Run a host in a process of its own, and return what it prints."""
    start = """
        import gc, os, pathlib, signal, sys, threading, time, pymunk
        from sandbox import *
        space = pymunk.Space()
    """
    done = subprocess.run(
        [sys.executable, "-c", textwrap.dedent(start) + textwrap.dedent(program)],
        cwd=folder,
        env=environment(PYTHONPATH=str(CHECKOUT)),
        input="",
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.stderr == ""
    return done.returncode, done.stdout.split()


def test_many_motors_share_one_watcher_and_closing_the_last_leaves_nothing(tmp_path):
    make_workspace(tmp_path, shipped=["dash"])
    program = """
        motors = [EmbeddedMotor(space)]
        with_one = threading.active_count()
        motors += [EmbeddedMotor(space) for _ in range(29)]
        print(threading.active_count() - with_one)
        motors.pop(0).close()
        dash = pathlib.Path("modules/dash.py")
        dash.write_bytes(dash.read_bytes().replace(b"22.0", b"33.0"))
        while any(each.motor.module("dash").speed != 33 for each in motors):
            for each in motors:
                each.step()
            space.step(1 / 60)
        for each in motors:
            each.close()
        print(threading.active_count())
    """
    assert host(tmp_path, program) == (0, ["0", "1"])


def test_without_hot_reload_nothing_runs_and_the_overlay_changes_no_setting(tmp_path):
    program = """
        os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
        import pygame
        before = dict(os.environ)
        player = EmbeddedMotor(space, hot_reload=False)
        player.step()
        player.draw_overlay(pygame.Surface((640, 480)))
        print(threading.active_count(), dict(os.environ) == before)
    """
    assert host(make_workspace(tmp_path), program) == (0, ["1", "True"])


def test_a_rehearsal_that_is_dropped_leaves_no_thread(tmp_path):
    program = """
        Rehearsal().play("5")
        gc.collect()
        for thread in set(threading.enumerate()) - {threading.current_thread()}:
            thread.join(10)
        print(threading.active_count())
    """
    assert host(make_workspace(tmp_path), program) == (0, ["1"])


@pytest.mark.parametrize("hook", ["update", "wants_control", "enter", "tick"])
def test_the_hosts_signal_handler_can_exit_from_inside_any_hook(tmp_path, hook):
    hooks = {"update": "pass", "wants_control": "return True", "enter": "pass", "tick": "pass"}
    hooks[hook] = "signal.raise_signal(signal.SIGTERM)"
    text = "\n".join(f"def {name}(self, motor, dt=0): {line}" for name, line in hooks.items())
    make_workspace(tmp_path, modules={"m": module_text(text, top="import signal")})
    program = """
        def leave(*_):
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            sys.exit(7)
        signal.signal(signal.SIGTERM, leave)
        player = EmbeddedMotor(space)
        try:
            player.step()
        finally:
            print(len(player.problems))
    """
    assert host(tmp_path, program) == (7, ["0"])
