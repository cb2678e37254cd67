"""Files as people save them: the same result, or a message that names the place and the cause."""

import math
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import Command, SandboxError, Simulation
from sandbox.levels.toml_level import parse_level
from sandbox.reloading.library import Library
from sandbox.simulation.script import parse_script
from sandbox.simulation.stage import Stage
from sandbox.workspace.character import Character

from support.rig import level_text, make_workspace

LEVEL = '# café\nview = "top-down"\n[[zone]]\nbox = [-9.0, -9, 18, 18]\ntags = ["water"]\n'
CHARACTER = (
    '# café\n[body]\nphysics = "dynamic"\n[jump]\nmax_jumps = 2\n[modules.swim]\nspeed = 2.0\n'
)


def shout(text):
    return (
        text.upper()
        .replace("TOP-DOWN", "Top_Down")
        .replace("= 2.0", "= 2")
        .replace("JUMPS = 2", "JUMPS = 2.0")
    )


SAVES = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "any case": lambda text: text.encode() if "import" in text else shout(text).encode(),
}


def outcome(folder, encode):
    make_workspace(folder, shipped=["swim"])
    swim = folder / "modules/swim.py"
    swim.write_bytes(encode("# café\n" + swim.read_text(encoding="utf-8")))
    (folder / "configs/levels/Été 1.toml").write_bytes(encode(LEVEL))
    (folder / "configs/characters/default.toml").write_bytes(encode(CHARACTER))
    sim = Simulation.load(folder, level="été 1", character="DEFAULT")
    for _ in range(30):
        sim.step(Command(move=(1, 0)))
    return sim.trace(), sim.problems, sim.warnings, vars(sim.players[0].config.jump)


@pytest.mark.parametrize("encode", SAVES.values(), ids=SAVES)
def test_every_way_of_saving_gives_the_same_result(tmp_path, encode):
    clean = outcome(tmp_path / "clean", str.encode)
    assert clean[0][0]["mode"] == "swim"
    assert outcome(tmp_path / "mes données", encode) == clean


BOX = "[[solid]]\nbox = [0, 0, 1, 1]\n"
BAD_LEVELS = {
    BOX
    + BOX
    + "frction = 1": ":5: solid 2.frction: unknown key 'frction'; did you mean 'friction'?",
    BOX + "friction = 0,5": ":3: write decimals with a point",
    BOX + "friction = -1": ":3: solid 1.friction: must be from 0 to 100, not -1",
    BOX + "friction = nan": "not nan",
    "spawn = [1,5, 2]": ":1: spawn: must be [x, y], not [1, 5, 2]; write decimals with a point",
    'view =\xa0"side"': "non-breaking space",
    "view = side": "words need quotes",
    'view = "above"': "choose from side, top-down",
    "[solid]\nbox = [0, 0, 1, 1]": "needs double brackets",
    "[[solid]]\nname = 'a'": ":1: solid 1: needs exactly one of box, polygon, circle",
    "[[solid]]\nbox = [0, 0, 0, 1]": "must be at least 0.001 m",
    "[[solid]]\npolygon = [[0, 0], [1, 1], [2, 2]]": ":2: solid 1.polygon: needs at least three",
    "[[solid]]\npolygon = [[0, 0], [1, 1], [1, 0], [0, 1]]": "crosses itself",
    "[[prop]]\ncircle = [0, 0, 1]\nmass = 0": "prop 1.mass: must be from 0.001",
    "[[prop]]\ncircle = [0, 0, 1]\nmass = inf": "not inf",
    "[[prop]]\ncircle = [0, 0, 1]\nname = 'a'\n" * 2: "two moving things are named 'a'",
    "x = " + "[" * 100_000: "nested deeper than the limit of 32",
    "x = " + "{a = " * 5000: "nested deeper",
    "a." * 100_000 + "a = 1": "nested deeper",
    "gravity = " + "9" * 5000: "too many digits",
    "[[solid]]\n" * 100_001: "limit of 100,000 things",
    "#" * (16 * 1024**2 + 1): "larger than the limit of 16 MB",
}
BAD_CHARACTERS = {
    "[walk]\n\nsped = 4": ":3: walk.sped: unknown key 'sped'; did you mean 'speed'?",
    "[wlak]\nspeed = 4": ":1: wlak: unknown key 'wlak'; did you mean 'walk'?",
    "walk.air_control = 2": ":1: walk.air_control: must be from 0 to 1, not 2",
    '[walk]\nspeed = "4,5"': "write decimals with a point",
    "[walk]\nspeed = 4\nSpeed = 5": "is given twice",
    "[body]\nmass = -1": "body.mass: must be from 0.1",
    '[body]\nphysics = "dinamic"': "did you mean 'dynamic'?",
    "[jump]\nenabled = 1": "must be true or false",
    "[jump]\nmax_jumps = 1.5": "whole number",
    "[modules.swim]\nsped = 1": ":2: modules.swim.sped: unknown key 'sped'",
    "walk = 3": "must be a table",
}


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        pytest.param(kind, text, message, id=message)
        for kind, cases in (("level", BAD_LEVELS), ("character", BAD_CHARACTERS))
        for text, message in cases.items()
    ],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(tmp_path, kind, text, message):
    make_workspace(tmp_path, shipped=["swim"])
    (tmp_path / "bad.toml").write_text(text, encoding="utf-8")
    with pytest.raises(SandboxError, match=f"bad.toml.*{re.escape(message)}"):
        Simulation.load(tmp_path, **{kind: tmp_path / "bad.toml"})


def test_a_script_is_read_in_any_case_and_spacing():
    (first, second) = parse_script(
        "1\tRIGHT Up Jump # hop\n\n1 move = 0.5, -0.2 aim=0,1 jump=0.25", ["jump"]
    )
    assert first == Command((1, 1), {"jump"})
    assert second == Command((0.5, -0.2), aim=(0, 1), values={"jump": 0.25})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("right 5", "whole number of ticks"),
        ("-5", "whole number of ticks"),
        ("5 rigth", "did you mean 'right'"),
        ("5 move=0,5,1", "write decimals with a point"),
        ("5 move=nan,0", "should look like"),
        ("9" * 400, "limit of 10,000,000 ticks"),
    ],
)
def test_a_bad_script_line_is_named(tmp_path, line, message):
    with pytest.raises(SandboxError, match=f"in.txt:2: .*{message}"):
        parse_script(f"1\n{line}", ["jump"], tmp_path / "in.txt")


fuzz = settings(derandomize=True, database=None, deadline=None, max_examples=300)
numbers = st.sampled_from([0, 1, -1, 2, 0.001, 0.5, 3, 1000, 1e6, -1e6, 1e300, math.inf, math.nan])
values = st.recursive(
    numbers | st.sampled_from(["", "side", "pit", True]),
    lambda v: st.lists(v, max_size=4),
    max_leaves=8,
)
shapes = st.one_of(
    st.fixed_dictionaries({"box": st.lists(numbers.filter(math.isfinite), min_size=4, max_size=4)}),
    st.fixed_dictionaries({"circle": st.lists(numbers, min_size=3, max_size=3)}),
    st.fixed_dictionaries(
        {
            "polygon": st.lists(
                st.lists(numbers.filter(lambda n: abs(n) <= 1e6), min_size=2, max_size=2),
                min_size=3,
                max_size=6,
            )
        }
    ),
)
extras = st.dictionaries(
    st.sampled_from(["friction", "mass", "top", "spin", "path", "conveyor", "tags"]),
    values,
    max_size=1,
)


@fuzz
@given(
    st.lists(st.tuples(st.sampled_from(["solid", "prop", "zone"]), shapes, extras), max_size=2),
    st.sampled_from(["side", "top-down"]),
)
def test_any_level_is_refused_or_plays(things, view):
    try:
        level = parse_level(
            level_text([{"kind": kind} | shape | extra for kind, shape, extra in things], view)
        )
    except SandboxError as error:
        assert error.problem.line
        return
    stage = Stage(level, {"body.physics": "dynamic"}, players=1, tick_rate=60, seed=0)
    for _ in range(10):
        stage.step([Command((1, 0))])
    assert all(map(math.isfinite, stage.players[0].motor.position))


def jumble(*words):
    return st.lists(st.sampled_from(words) | st.text(max_size=2), max_size=12).map("".join)


@fuzz
@given(jumble("1", "0", "\n", " ", "move", "=", ",", "jump", "left", "#", "-", ".", "e9", "inf"))
def test_any_script_is_refused_or_read(text):
    try:
        assert all(isinstance(command, Command) for _, command in parse_script(text, ["jump"]).runs)
    except SandboxError as error:
        assert error.problem.line


@fuzz
@given(
    jumble(
        "[walk]\n",
        "[modules",
        ".",
        "]",
        "\n",
        "speed",
        " = ",
        "4",
        ",",
        '"',
        "[",
        "{",
        "}",
        "inf",
        "modules",
        "x",
    )
)
def test_any_character_is_refused_or_read(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed.toml"
    path.write_bytes(text.encode(errors="surrogatepass"))
    try:
        assert all(
            map(math.isfinite, Character(path, Library(path.parent / "none")).values.values())
        )
    except SandboxError as error:
        assert error.problem.path == path
