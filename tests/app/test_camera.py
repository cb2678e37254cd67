"""The camera's numbers do what they say, and nothing that is seen or heard changes the play."""

import io
import json
import math

import pytest
from pytest import approx

from sandbox.app.playtest.window import PlaytestWindow
from sandbox.app.window import Window
from sandbox.cli import main
from sandbox.files.problems import SandboxError
from sandbox.motor.presentation import PRESENTATION_KEYS
from sandbox.overlay import theme
from sandbox.playtests.plan import Rules, draft, open_frozen
from sandbox.simulation.recording import Step, read_recording
from sandbox.simulation.replay import Replay
from sandbox.simulation.script import parse_script
from sandbox.simulation.session import Session
from sandbox.workspace.folder import Workspace

from support.art import FIELD, FLAT, patch_of, playing, write_sheet, write_wav, write_workspace
from support.rig import CHECKOUT

LOCKED = {"look_ahead": 0, "damping_x": 0, "damping_y": 0, "headroom": 0}
PIXEL = 1 / 44  # m


def camera(**keys):
    return "".join(
        f"camera.{key} = {json.dumps(value)}\n" for key, value in (LOCKED | keys).items()
    )


def lead(player):
    """How far the middle of the view is from the character as drawn."""
    return player.screen.scene.camera.focus - player.screen.scene.actors[0].middle


@pytest.mark.parametrize(
    ("keys", "ahead"),
    [({}, 0), ({"look_ahead": 0.5}, 2), ({"damping_x": 0.25}, -1), ({"dead_zone": 1.5}, -1.5)],
    ids=str,
)
def test_at_a_steady_4_m_s_it_leads_or_lags_by_what_arithmetic_says(tmp_path, keys, ahead):
    with playing(tmp_path, camera(**keys)) as player:
        player.hold("right", 80)
        assert lead(player) == approx((ahead, 0), abs=2 * PIXEL)


def test_inside_the_dead_zone_it_keeps_still(tmp_path):
    with playing(tmp_path, camera(dead_zone=1, dead_zone_aspect=0), FIELD) as player:
        origin = player.screen.scene.camera.origin
        player.hold("right", 12)
        player.hold("left", 24)
        assert player.screen.scene.camera.origin == origin
        player.hold("up", 5)
        assert player.screen.scene.camera.origin[1] > origin[1]


@pytest.mark.parametrize("level", [FLAT, FIELD], ids=["side", "top-down"])
@pytest.mark.parametrize("ignores", [True, False])
def test_a_jump_can_be_ignored(tmp_path, ignores, level):
    with playing(tmp_path, camera(ignore_jumps=ignores), level) as player:
        origin = player.screen.scene.camera.origin
        player.hold("space", 20)
        assert (player.screen.scene.camera.origin == origin) is ignores


def test_a_landing_higher_up_and_a_fall_are_followed_all_the_same(tmp_path):
    level = (
        "spawn = [0, 0]\nsolid = [{box = [-1, -1, 2, 1]}, {box = [-1, 1, 2, 0.1], one_way = true}]"
    )
    with playing(tmp_path, camera(ignore_jumps=True), level) as player:
        player.hold("space", 55)
        assert player.motor.position.y > 1 and lead(player).y == approx(0, abs=PIXEL)
        player.hold("right", 50)
        assert not player.motor.grounded and lead(player).y == approx(0, abs=PIXEL)


def test_however_it_lags_the_character_stays_in_view(tmp_path):
    with playing(tmp_path, camera(damping_x=10, dead_zone=100) + "walk.speed = 90") as player:
        player.hold("right", 30)
        assert player.screen.layout.stage.contains(player.screen.scene.character_rect)


def test_a_module_can_zoom_and_a_hard_landing_shakes(tmp_path):
    module = """
from sandbox import Modifier
class Far(Modifier):
    def update(self, motor, dt): motor.scale("camera.zoom", 1 if motor.grounded else 0.5)
"""
    with playing(tmp_path, camera(zoom=2, shake=2), far=module) as player:
        assert player.screen.scene.camera.zoom == 88
        player.motor.teleport((0, 12))
        player.frames(9, dt=0.1)
        assert player.screen.scene.camera.zoom == 44
        offsets = [player.frames(1) or lead(player).length for _ in range(60)]
        assert max(offsets) > 0.2 and offsets[-1] < PIXEL


def test_every_number_is_a_row_and_the_zones_show_while_they_are_tuned(tmp_path):
    with playing(tmp_path, camera(dead_zone=2)) as player:
        panel, rows = player.screen.tuning, set()
        in_play = player.screen.scene.camera.zoom
        player.tap("tab")
        for group in ("look", "camera"):
            player.click(panel.buttons[group].rect.center)
            player.click(panel.buttons["more"].rect.center)
            rows |= set(panel.group_keys)
        assert rows == PRESENTATION_KEYS.keys() and player.screen.scene.camera.zoom == in_play
        player.type_into(next(r for r in panel.rows if r.key == "camera.dead_zone").entry, "3")
        player.frames(40)
        zone = patch_of(theme.GHOST)[0]
        assert (zone.right, zone.bottom) == approx(
            player.screen.scene.camera.to_screen(player.motor.center - (-3, 3)),
            abs=2,
        )


def test_none_of_it_changes_a_trace(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    script = parse_script("20 right\n20 right jump\n5 left dash\n40 left sprint\n15 crouch", None)
    loud = {
        key: min(declared.max, 2)
        for key, declared in PRESENTATION_KEYS.items()
        if declared.is_number
    }
    traces = []
    for character, settings in (("default", {}), ("fox", {}), ("fox", loud)):
        steps, trace = [Step((), (command,)) for command in script], io.StringIO()
        with Window(
            Session(CHECKOUT, character=character, settings=settings), steps, trace
        ) as window:
            for _ in range(math.ceil(len(steps) / 3)):
                window.frame(1 / 20, last_tick=len(steps))
            assert not window.screen.notices.problems and not window.screen.notices.warnings
        traces.append(trace.getvalue())
    assert traces[0].count("\n") == 100 and len(set(traces)) == 1


def test_a_recording_keeps_the_look_and_the_camera(tmp_path):
    file = tmp_path / "take.jsonl"
    flags = (
        "--workspace",
        str(CHECKOUT),
        "--character",
        "fox",
        "--set",
        "look.animations.run=[1, 2]",
    )
    assert main(["run", *flags, "--ticks", "3", "--record", str(file)]) == 0
    tuning = Replay(read_recording(file), CHECKOUT).session.player.tuning
    assert tuning["camera.dead_zone"] == 0.6 and tuning["look.animations.run"] == "[1, 2]"


def test_export_has_the_camera_in_each_engines_units(tmp_path):
    write_workspace(tmp_path, camera(dead_zone=1.5))
    assert main(["export", "--workspace", str(tmp_path), "--out", str(tmp_path)]) == 0
    assert (
        json.loads((tmp_path / "default.json").read_text("utf-8"))["camera"]["dead_zone"]["value"]
        == 1.5
    )
    assert "CAMERA_DEAD_ZONE: float = 150.0" in (tmp_path / "default_movement.gd").read_text(
        "utf-8"
    )
    assert "DeadZone = 1.5f" in (tmp_path / "DefaultMovement.cs").read_text("utf-8")


def test_a_playtest_freezes_and_hashes_art_and_sound_wherever_they_are(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    home, level = tmp_path / "home", FLAT + '\nzone = [{box = [5, 0, 1, 1], tags = ["goal"]}]'
    write_sheet(tmp_path / "game", ["idle"], image=str(tmp_path / "game/hero.png"))
    write_sheet(home / "art", ["idle"])
    write_wav(home / "audio/hop.wav")
    module = """
from sandbox import Modifier
class Hat(Modifier):
    def draw(self, motor, pen): pen.image(f"art/{chr(104)}ero.png", motor.center)
"""
    character = 'look.sheet = "../game/hero.json"\nsounds.jump = "audio/hop.wav"\n'
    write_workspace(home, character, level, hat=module)
    (home / "configs/characters/near.toml").write_text(character + "camera.zoom = 2")

    def drafted():
        return draft(Workspace(home), ["default", "near"], "playground", Rules())

    results = drafted().freeze(tmp_path / "test")
    assert drafted().is_same_as(results.folder) and len(results.plan.assets) == 4
    write_wav(home / "audio/hop.wav", level=5)
    assert not drafted().is_same_as(results.folder)
    (tmp_path / "game/hero.png").unlink()
    with pytest.raises(SandboxError, match=r"mend this before a playtest.*hero\.png"):
        drafted()

    with PlaytestWindow(results, home) as window:
        while not window.playing:
            window.sheet.selected.act()
        window.frame(1 / 60)
        assets = window.playing.lap.session.files.assets
        assert not assets.problems and len(assets.files) == 4
        assert all(path.is_relative_to(results.frozen) for path in assets.files)
    write_wav(results.frozen / "audio/hop.wav", level=5)
    with pytest.raises(SandboxError, match=r"not as it was frozen: audio/hop\.wav has changed"):
        open_frozen(results, "near")
