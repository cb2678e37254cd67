"""The manual's examples run, and its tables match the declarations."""

import re

import pytest

import sandbox
from sandbox import EmbeddedMotor, Motor, Rehearsal, Simulation
from sandbox.motor.config import CORE_KEYS
from sandbox.simulation.script import parse_script
from sandbox.workspace.controls import PAD_KEYS
from sandbox.workspace.folder import create_workspace

from support.rig import CHECKOUT, FLOOR


def page(name):
    return (CHECKOUT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_the_readmes_module_dives(rig):
    run = rig(FLOOR, modules={"dive": blocks("README.md", "python")[0]})
    row = run.play("20 jump", "3 down")[-1]
    assert row.mode == "dive" and row.vy < -15 and not run.simulation.warnings


@pytest.mark.parametrize("name", ["commands", "embedding", "modules"])
def test_the_python_examples_run_and_their_assertions_hold(monkeypatch, name, body):
    monkeypatch.chdir(CHECKOUT)
    (example,), names = blocks(f"docs/{name}.md", "python"), {}
    assert "assert" in example
    exec(example, names)
    for test in (value for key, value in names.items() if key.startswith("test_")):
        test(body)


def test_the_example_files_load(tmp_path):
    create_workspace(tmp_path)
    for name, text in zip(("c.toml", "l.toml"), blocks("docs/files.md", "toml"), strict=True):
        (tmp_path / name).write_text(text)
    sim = Simulation.load(tmp_path, level="l.toml", character="c.toml")
    assert sim.players[0].module("skid").minimum_speed == 4 and not sim.warnings
    assert len(parse_script(blocks("docs/files.md", "text")[0], ["jump", "sprint"])) == 112


DECLARED = CORE_KEYS | {f"pad.{key}": declared for key, declared in PAD_KEYS.items()}


@pytest.mark.parametrize("key", DECLARED)
def test_the_tables_of_keys_match_the_declarations(key):
    declared, pages = DECLARED[key], page("docs/files.md") + page("docs/controls.md")
    (row,) = re.findall(rf"^\| `{key}` \| (.*) \|$", pages, re.MULTILINE)
    default, span, meaning = row.split(" | ")
    assert meaning == declared.help
    if declared.is_number:
        assert float(default) == declared.default
        assert span == f"{declared.min:g} to {declared.max:g} {declared.unit}".strip()
    else:
        assert default.strip('"') == str(declared.default).lower()


def test_every_public_name_is_in_the_manual():
    manual = "".join(path.read_text(encoding="utf-8") for path in CHECKOUT.glob("docs/*.md"))
    members = [
        name
        for cls in (Motor, Simulation, EmbeddedMotor, Rehearsal)
        for name in vars(cls)
        if name[0] != "_"
    ]
    assert [name for name in (*sandbox.__all__, *members) if f"`{name}" not in manual] == []
