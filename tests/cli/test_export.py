import json
import math
import re
from types import SimpleNamespace

import pytest
from pytest import approx

from sandbox.cli import main
from sandbox.motor.config import CORE_KEYS

from support.programs import rows_of, sandbox
from support.rig import CHECKOUT, make_workspace, modifier_text

AWKWARD_TEXT = 'a"b\\\nINJECTED\r*/ </summary>\u2028INJECTED\x85INJECTED\u202e\0\ud800 😀\\'
AWKWARD_NAMES = ("My Dash (2)", "my_dash_2", "class", "2d", "modules", "speed", "跳", "!")
AWKWARD_MODULE = modifier_text(f"""
    speed = param(3, unit="m/s", help={AWKWARD_TEXT!a})
    Speed = param(float("-inf"), unit={AWKWARD_TEXT!a})
    to_string = param({AWKWARD_TEXT!a}, choices=[{AWKWARD_TEXT!a}, None])
    huge = param(10**60)
""")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return make_workspace(tmp_path, shipped=["dash"])


def refuse(word):
    raise AssertionError(f"{word} is not JSON")


def export(folder, *flags, status=0):
    """Return the files written, by suffix."""
    assert main(["export", *map(str, flags)]) == status
    files = {p.suffix[1:]: p.read_bytes().decode() for p in (folder / "exports").iterdir()}
    if "json" in files:
        files["json"] = json.loads(files["json"], parse_constant=refuse)
    return SimpleNamespace(**files)


def values(group):
    infinities = {"Infinity": math.inf, "-Infinity": -math.inf}
    return {key: infinities.get(entry["value"], entry["value"]) for key, entry in group.items()}


def trace(document, name):
    reference = document["reference"]
    rows = reference["traces"][name]["rows"]
    return [dict(zip(reference["columns"], row, strict=True)) for row in rows]


class Port:
    """The exported formulas, as someone with only the JSON would write them."""

    def __init__(self, document):
        groups = document["core"] | {"derived": document["derived"]}
        for name, group in groups.items():
            setattr(self, name, SimpleNamespace(**values(group)))
        self.dt, self.touch = 1 / document["tick_rate"], 4e-6 * (document["pixels_per_metre"] or 1)
        self.x = self.height = self.vx = self.rise = self.air_jumps = self.jump_age = 0
        self.grounded, self.held, self.let_go, self.press_age = True, False, False, math.inf

    def step(self, row):
        self.press_age = 0 if row["jump"] and not self.held else self.press_age + 1
        self.held, self.jump_age = row["jump"], self.jump_age + 1
        if (
            self.jump.enabled
            and self.jump.max_jumps
            and self.press_age <= self.derived.buffer_ticks
        ):
            self.try_jump(row["move"])
        self.steer(row["move"], row["sprint"])
        self.x += self.vx * self.dt
        if not self.grounded:
            self.fly()
        if self.rise <= 0 and self.height <= self.touch:
            self.grounded, self.height, self.rise, self.air_jumps = True, 0, 0, 0
        up = self.derived.up
        motion = {"x": self.x, "y": self.height * up, "vx": self.vx, "vy": self.rise * up}
        return row | motion | {"grounded": self.grounded}

    def try_jump(self, move):
        if self.grounded or self.air_jumps < self.jump.max_jumps - 1:
            self.air_jumps += not self.grounded
            bonus = self.jump.run_bonus * max(abs(self.vx) - self.jump.run_bonus_from, 0)
            self.rise = self.derived.jump_velocity * self.derived.up + bonus
            self.vx += move * self.jump.forward_boost
            self.grounded, self.let_go, self.jump_age, self.press_age = False, False, 0, math.inf

    def steer(self, move, sprint):
        walk, derived, dt = self.walk, self.derived, self.dt
        if self.grounded:
            target = move * (walk.sprint_speed if sprint else walk.speed)
            idle, fast = walk.deceleration, walk.overspeed_deceleration
            against, usual = walk.deceleration * walk.reverse_braking, walk.acceleration
        else:
            target = move * (derived.air_sprint_speed if sprint else derived.air_speed)
            against = usual = walk.air_acceleration
            idle, fast = min(usual, walk.air_deceleration), min(usual, walk.overspeed_deceleration)
        if not target:
            most = (fast if idle == math.inf else idle) * dt
        elif self.vx * move > abs(target) + 1e-7:
            most = fast * dt
        elif self.vx * move >= 0:
            most = usual * dt
        elif against * dt <= abs(self.vx):
            most = against * dt
        else:
            most = abs(self.vx) + usual * (dt - abs(self.vx) / against)
        self.vx += max(-most, min((target - self.vx) * derived.smoothing, most))

    def fly(self):
        derived, fall, left = self.derived, self.fall, self.dt
        self.let_go |= not self.held and self.jump_age > 0
        weightless = self.rise > 0 and not self.let_go and self.jump_age < derived.hold_ticks
        if not (self.held or weightless):
            self.rise = min(self.rise, derived.release_velocity * derived.up)
        slowest = derived.max_fall_velocity * derived.up
        while left > 0 and not weightless and self.rise > slowest:
            rising = derived.gravity if self.held else derived.released_gravity
            g = (rising if self.rise > 0 else derived.falling_gravity) * derived.up
            if self.held and -fall.apex_speed < self.rise <= fall.apex_speed:
                g *= fall.apex_gravity
            change = max(
                v for v in (fall.apex_speed, 0, -fall.apex_speed, slowest) if v < self.rise
            )
            time = min(left, (change - self.rise) / g)
            self.height += self.rise * time + g * time * time / 2
            self.rise, left = change if time < left else self.rise + g * time, left - time
        self.height += self.rise * left


@pytest.mark.parametrize(
    "flags",
    [
        "",
        "--pixels-per-metre 16 --y down --tick-rate 144 --body dynamic",
        "--set jump.max_jumps=3 --set walk.accel_lerp=0.3 --set jump.release_speed=2",
        "--tick-rate 30 --set fall.max_speed=5 --set walk.air_deceleration=3",
    ],
)
@pytest.mark.parametrize(
    "character",
    ["classic", "default", "precision", "momentum", "retro_platformer", "modern_platformer"],
)
@pytest.mark.sweep(every=5)
def test_a_port_fed_only_by_the_json_gives_the_core_trace(folder, character, flags):
    document = export(folder, character, "--workspace", CHECKOUT, *flags.split()).json
    port, rows = Port(document), trace(document, "core")
    assert max(row["y"] * port.derived.up for row in rows) > 0.98 * port.jump.height
    for row in rows:
        assert port.step(row) == approx(row, abs=2e-5)


def test_the_script_gives_the_trace_with_modules_in_run(folder):
    make_workspace(folder, shipped=["heading_walk", "skid", "side_flip"])
    document = export(folder, "skidder").json
    (folder / "in.txt").write_text("\n".join(document["reference"]["script"]))
    done = sandbox(
        "run", "--character", "skidder", "--inputs", "in.txt", "--trace", "-", cwd=folder
    )
    rows, keys = trace(document, "with_modules"), ("tick", "x", "y", "vx", "vy", "grounded", "mode")
    for ran, row in zip(rows_of(done.stdout), rows, strict=True):
        assert [ran[key] for key in keys] == approx([row[key] for key in keys], abs=1e-5)
    assert "skid" in {row["mode"] for row in rows}
    assert {row["mode"] for row in trace(document, "core")} == {"walk"}


def test_each_format_has_its_engines_frame_and_says_so(folder, capsys):
    files = export(folder)
    assert (files.json["version"], files.json["length_unit"], files.json["y"]) == (1, "m", "up")
    assert values(files.json["derived"])["jump_velocity"] == 10
    assert "pixels, 100 to the metre, with y down" in files.gd
    for line in (
        "class_name DefaultMovement",
        "const DERIVED_JUMP_VELOCITY: float = -1000.0",
        "const DERIVED_GRAVITY: float = 2500.0",
        "const DERIVED_RELEASE_VELOCITY: float = -INF",
        "const WALK_ACCELERATION: float = INF",
        "const JUMP_HEIGHT: float = 200.0",
        "const JUMP_MAX_JUMPS: int = 1",
        "const JUMP_ENABLED: bool = true",
        "const FEEL_HELD_JUMP_HEIGHT: float = 200.0",
        "const MODULES_DASH_SPEED: float = 2200.0",
        '\t[7, 1.0, false, false, 6.666667, 0.0, 400.0, 0.0, true, "walk"],',
    ):
        assert line in files.gd.split("\n")
    assert "metres, with y up" in files.cs
    for line in (
        "public const float JumpVelocity = 10.0f;",
        "public const float Gravity = -25.0f;",
        "public const float Acceleration = float.PositiveInfinity;",
        "public const float Speed = 22.0f;",
        'new Row(7, 1.0f, false, false, 0.066667f, 0.0f, 4.0f, 0.0f, true, "walk"),',
    ):
        assert line in map(str.strip, files.cs.split("\n"))
    for text in (files.gd, files.cs, " ".join(files.json["notes"]), capsys.readouterr().out):
        assert "Modules' logic is not ported" in text


def test_each_value_is_converted_by_its_unit(folder, capsys):
    (folder / "modules/own.py").write_text(
        modifier_text("""
            thrust = param(2, unit="m/s^2")
            reach = param(1, choices=(1, 2), unit="m")
            bend = param(8.0, unit="1/m")
            pace = param(9.0, unit="km/h")
        """)
    )
    document = export(folder, "--pixels-per-meter", 16, "--y", "DOWN").json
    core = {f"{s}.{key}": e for s, group in document["core"].items() for key, e in group.items()}
    assert core.keys() == CORE_KEYS.keys()
    entries = core | document["modules"]["own"] | document["feel"]
    expected = {
        "body.width": (9.6, "px"),
        "body.mass": (70, "kg"),
        "body.push_force": (24000, "kg·px/s²"),
        "body.max_slope": (46, "°"),
        "walk.acceleration": ("Infinity", "px/s²"),
        "jump.coyote_time": (0.1, "s"),
        "fall.gravity": (400, "px/s²"),
        "top_speed": (64, "px/s"),
        "thrust": (32, "px/s²"),
        "reach": (16, "px"),
        "bend": (0.5, "1/px"),
        "pace": (9, "km/h"),
    }
    assert {key: (entries[key]["value"], entries[key]["unit"]) for key in expected} == expected
    assert entries["reach"]["choices"] == [16, 32]
    assert [key for key, entry in entries.items() if entry.get("unconverted")] == ["pace"]
    assert "modules.own.pace is not converted" in capsys.readouterr().err


def test_no_shipped_unit_is_unknown_and_the_feel_is_measures(folder, capsys):
    enable = [f"--set={path.stem}.enabled=true" for path in CHECKOUT.glob("modules/*.py")]
    flags = [*enable, "--set=thruster.thrust=0", "--tick-rate=30"]  # Or its trials never end.
    document = export(folder, "--workspace", CHECKOUT, *flags).json
    assert len(document["modules"]) == len(enable) and not capsys.readouterr().err
    main(["measure", "--json", "--workspace", str(CHECKOUT), *flags])
    (measured,) = json.loads(capsys.readouterr().out)
    del measured["character"], measured["body"]
    assert values(document["feel"]) == approx(measured, abs=1e-5)


def test_settings_apply_and_disabled_modules_are_left_out(folder):
    flags = "--set dash.enabled=false --set walk.deceleration=0 --body Dynamic --character default"
    files = export(folder, *flags.split())
    assert files.json["modules"] == {} and "DASH" not in files.gd
    assert values(files.json["core"]["body"])["physics"] == "dynamic"
    assert values(files.json["feel"])["stopping_distance"] is None
    assert "const FEEL_STOPPING_DISTANCE: float = INF\n" in files.gd


def test_formats_are_chosen_and_exporting_again_gives_the_same_bytes(folder):
    first = export(folder, "--format", "Godot", "--format", "unity", "--format", "godot")
    assert vars(first).keys() == {"gd", "cs"}
    again = export(folder, "--format", "all")
    assert (again.gd, again.cs, again.json["character"]) == (first.gd, first.cs, "default")


def test_users_text_stays_text_and_names_stay_distinct(folder):
    make_workspace(folder, modules=dict.fromkeys(AWKWARD_NAMES, AWKWARD_MODULE))
    (folder / "2 héros; x.toml").write_text("")
    files = export(folder, "2 héros; x.toml")
    assert files.json["modules"].keys() == {*AWKWARD_NAMES, "dash"}
    assert files.json["modules"]["2d"]["speed"]["help"] == AWKWARD_TEXT.replace("\ud800", "\ufffd")

    string = r'"(?:[^"\\]|\\.)*"'
    for text, comment in ((files.gd, "#"), (files.cs, "//")):
        code = "\n".join(s for s in text.splitlines() if not s.lstrip().startswith(comment))
        assert code.isascii() and "INJECTED" not in re.sub(string, "", code)
        assert re.sub("[\n\t]", "", text).isprintable()
        assert re.sub("[\0\ud800]", "\ufffd", AWKWARD_TEXT) in map(
            json.loads, re.findall(string, code)
        )
    assert "class_name _2HerosXMovement\n" in files.gd
    constants = re.findall(r"^const (.*?):", files.gd, re.MULTILINE)
    assert len(set(constants)) == len(constants) and all(map(str.isidentifier, constants))
    assert "const MODULES_MY_DASH_2_SPEED_4: float = -INF\n" in files.gd
    assert re.findall(r"^ {8}public static class (.*)", files.cs, re.MULTILINE) == [
        "Unnamed", "_2d", "MyDash2", "Class", "Dash", "Modules_2", "MyDash2_2", "Speed", "U8df3"
    ]  # fmt: skip
    speed = files.cs.partition("class Speed\n")[2].partition("}")[0]
    assert re.findall(r"const \w+ (\w+)", speed) == [
        "Priority", "Speed_2", "Speed_3", "ToString_2", "Huge"
    ]  # fmt: skip
    assert "Huge = float.PositiveInfinity;" in speed
    assert len(re.findall("/// <summary>[^<]*</summary>\n", speed)) == 5


@pytest.mark.parametrize(
    "text", ["1 / 0", modifier_text("def update(self, motor, dt): 1 / 0")], ids=["load", "run"]
)
def test_a_failing_module_gives_status_1_and_is_named_in_the_files(folder, capsys, text):
    (folder / "modules/broken.py").write_text(text)
    files = export(folder, status=1)
    assert capsys.readouterr().err.count("error: modules") == 1
    for written in (files.gd, files.cs, " ".join(files.json["notes"])):
        assert "broken.py failed" in written and str(folder) not in written


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--format godoot", "did you mean 'godot'"),
        ("--y sideways", "choose from up, down"),
        *((f"--pixels-per-metre={n}", "from 0.01 to") for n in (0, -16, "nan", "inf", "1,5", "")),
        ("nobody", "unknown character"),
        ("default --character classic", "one character"),
        ("--set walk.speed=-1", "walk.speed: must be"),
        ("--body both", "body.physics"),
        ("--tick-rate 5", "from 30 to 240"),
        ("--out modules/dash.py", "--out takes a folder"),
        ("--out modules/dash.py/below", "cannot be written"),
    ],
)
def test_a_bad_argument_gives_status_2_and_no_files(folder, capsys, flags, cause):
    before = set(folder.rglob("*"))
    assert main(["export", *flags.split()]) == 2
    assert cause in capsys.readouterr().err and set(folder.rglob("*")) == before


def test_an_input_is_never_overwritten(folder, capsys):
    (folder / "hero.json").write_text("[walk]\nspeed = 5")
    assert main(["export", "hero.json", "--out", "."]) == 2
    assert "would overwrite it" in capsys.readouterr().err
    assert (folder / "hero.json").read_text() == "[walk]\nspeed = 5"
    assert not list(folder.glob("*.gd"))


def test_it_runs_without_pygame_and_moves_prints_aside(folder):
    (folder / "modules/a.py").write_text('print("loaded")\n' + modifier_text("pass"))
    done = sandbox("export", "--format", "json", cwd=folder, PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0 and done.stdout.startswith("wrote exports")
    assert "loaded\n" in done.stderr and "pymunk" in done.stderr
    assert not re.search(r"\| +pygame", done.stderr)
