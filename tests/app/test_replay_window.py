"""A recording is shown as it was played, whatever has become of the code since."""

import io
import json
import shutil

import pytest
from pytest import approx

from sandbox.app.window import Window
from sandbox.cli import main
from sandbox.simulation.recording import read_recording
from sandbox.simulation.replay import Replay
from sandbox.simulation.session import Session

from support.player import Player
from support.programs import rows_of
from support.rig import CHECKOUT, FLOOR, make_workspace, prop, solid, zone

SCRIPT = "20 right\n30 right dash\n20 right crouch\n30 right jump\n40 right ball\n90 right"
FIELDS = ["x", "y", "z", "vx", "vy", "vz", "grounded", "mode", "category", "animator_id", "events"]


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture(params=["side", "top-down"])
def played(request, tmp_path, monkeypatch):
    """Record a run in a workspace, and return its trace."""
    things = [prop(5, -0.5 * (request.param != "side"), 1, 1, name="crate", mass=5)]
    things += [FLOOR, solid(polygon=[[9, 0], [20, 0], [20, 2]])] * (request.param == "side")
    things += [zone(16, -3, 1, 9, tags=["hazard"])]
    make_workspace(tmp_path, things, request.param, shipped=["dash", "crouch", "ball"])
    (tmp_path / "in.txt").write_text(SCRIPT)
    monkeypatch.chdir(tmp_path)
    flags = "--inputs in.txt --record take.jsonl --trace first --set walk.speed=6"
    assert main(["run", *flags.split()]) == 0
    return rows_of((tmp_path / "first").read_text())


def shown(path, workspace, **options):
    again, trace = Replay(read_recording(path), workspace, **options), io.StringIO()
    with Window(again.session, again.steps(), trace, replay=again) as window:
        window.pause_at = len(again.recording.steps)
        player = Player(window)
        player.frames(window.pause_at // 5 + 20, dt=5 / 60)
        yield player, rows_of(trace.getvalue())


def assert_alike(rows, played, fields):
    for row, then in zip(rows, played, strict=True):
        for field in fields:
            assert row[field] == approx(then[field], abs=1e-6), (row["tick"], field)


def test_with_its_modules_gone_it_is_shown_as_played_and_the_parting_is_marked(played, tmp_path):
    assert any("die" in row["events"] for row in played)
    shutil.rmtree(tmp_path / "modules")
    for player, rows in shown(tmp_path / "take.jsonl", tmp_path):
        assert_alike(rows, played, FIELDS)
        for row, then in zip(rows, played, strict=True):
            assert row["things"]["crate"] == approx(then["things"]["crate"], abs=0.3)
            assert row["things"]["crate"][:2] == approx(then["things"]["crate"][:2], abs=0.006)
        assert player.window.playback.parting.tick == 21
        notice = player.screen.notices.warnings[0]
        assert "from tick 21" in notice and "dash.py is gone" in notice
        player.window.playback.seek(25)
        assert player.session.player.record.mode == "dash"
        assert player.motor.position.x == approx(played[24]["x"])
        player.tap("return")
        player.frames(30)
        assert player.session.player.record.mode == "walk" and not player.screen.notices.warnings


def test_the_first_format_is_shown_as_played_too(played, tmp_path):
    lines = rows_of((tmp_path / "take.jsonl").read_text())
    later = "origin", "look", "events", "props"
    lines = [{key: line[key] for key in line if key not in later} for line in lines]
    lines[0]["version"] = 1
    (tmp_path / "old.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    shutil.rmtree(tmp_path / "modules")
    for _, rows in shown(tmp_path / "old.jsonl", tmp_path):
        assert_alike(rows, played, ["x", "y", "z", "mode"])


def test_with_another_tuning_todays_play_is_shown(played, tmp_path):
    for player, rows in shown(tmp_path / "take.jsonl", tmp_path, settings={"walk.speed": 3}):
        assert rows[10]["vx"] == 3 and player.window.playback.parting.tick == 1


@pytest.mark.parametrize("version", [1, 2])
def test_each_formats_sample_is_shown_to_its_end(tmp_path, version):
    path = CHECKOUT / f"tests/samples/recording-v{version}.jsonl"
    for _, rows in shown(path, make_workspace(tmp_path)):
        last = read_recording(path).steps[-1].outcomes[0]
        assert [row["x"] for row in rows if row["player"] == 0][-1] == approx(last.x, abs=1e-6)


class FullDisk(io.BytesIO):
    def write(self, data):
        if self.tell() > 2000:
            raise OSError(28, "No space left on device")
        return super().write(data)


@pytest.mark.parametrize("temp", ["full", "missing"])
def test_with_nowhere_to_record_play_goes_on_with_a_warning(tmp_path, monkeypatch, temp):
    if temp == "missing":
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "gone"))
    record = FullDisk() if temp == "full" else None
    with Window(Session(make_workspace(tmp_path)), record=record) as window:
        player = Player(window)
        player.key("right")
        player.frames(90)
        player.tap("f12")
        assert player.motor.position.x > 5 and not (tmp_path / "recordings").exists()
        assert "no longer being recorded" in player.screen.notices.warnings[0]
        assert "no longer being recorded" in player.screen.notices.toast
