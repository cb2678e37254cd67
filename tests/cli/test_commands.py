import subprocess
import sys

import pytest
from pytest import approx

from support.programs import PROGRAM, environment, rows_of, sandbox
from support.rig import CHECKOUT, FLOOR, make_workspace, modifier_text, module_text, prop


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.txt").write_text("30 right\n")
    return make_workspace(tmp_path, [FLOOR, prop(9, 0, 1, 1, name="crate")])


def test_run_traces_to_standard_output_and_moves_prints_aside(folder):
    (folder / "modules/a.py").write_text(
        'print("loaded")\n'
        + modifier_text('def update(self, m, dt): print("hi"); m.watch("t", m.time)')
    )
    flags = "--inputs in.txt --ticks 40 --set walk.speed=5 --body Dynamic --tick-rate 30 --trace -"
    done = sandbox("run", *flags.split(), cwd=folder)
    rows = rows_of(done.stdout)
    assert done.returncode == 0 and done.stderr == "loaded\n" + "hi\n" * 40
    assert [row["tick"] for row in rows] == list(range(1, 41))
    assert rows[-1] == {
        "tick": 40, "player": 0, "x": approx(5), "y": approx(0), "z": 0, "vx": 0, "vy": 0, "vz": 0,
        "grounded": True, "facing": [1, 0], "state": "idle", "mode": "walk", "category": "grounded",
        "up": [0, 1],
        "animator_id": 0, "watches": {"t": 1.3}, "events": [],
        "things": {"crate": approx([9.5, 0.5, 0], abs=0.01)},
        "contenders": [{"name": "walk", "priority": 0, "verdict": "active", "reason": None}],
        "modifiers": [{"name": "a", "priority": 0, "verdict": "active", "reason": None}],
    }  # fmt: skip


def test_play_and_run_give_the_same_bits_in_different_processes(tmp_path):
    (tmp_path / "in.txt").write_text("30 left\n20 left jump\n20 right crouch")
    flags = [
        "--workspace",
        CHECKOUT,
        "--inputs",
        "in.txt",
        "--ticks",
        80,
        "--body",
        "dynamic",
        "--trace",
        "-",
    ]
    played = sandbox(
        *flags,
        "--screenshot",
        "shot.png",
        cwd=tmp_path,
        SDL_VIDEODRIVER="dummy",
        PYTHONHASHSEED="1",
    )
    assert played.stdout == sandbox("run", *flags, cwd=tmp_path, PYTHONHASHSEED="2").stdout
    assert len(rows_of(played.stdout)) == 80 and (tmp_path / "shot.png").read_bytes().startswith(
        b"\x89PNG"
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--level playgrond", "did you mean 'playground'"),
        ("--character no/such.toml", "no such character file"),
        ("--set walk.sped=5", "did you mean 'walk.speed'"),
        ("--set walk.speed=4,5", "write decimals with a point"),
        ("--body ghost", "choose from kinematic, dynamic"),
        ("--tick-rate 29", "from 30 to 240"),
        ("--ticks -1", "whole number"),
        ("--inputs missing.txt", "missing.txt: cannot be read"),
        ("--inputs in.txt --trace in.txt", "would overwrite it"),
        ("--trace no/such/out.jsonl", "cannot be written"),
        ("--workspace nowhere", "is not a folder"),
    ],
)
def test_a_bad_argument_is_status_2_with_no_traceback(folder, flags, message):
    done = sandbox("run", *flags.split(), cwd=folder)
    assert done.returncode == 2 and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "text",
    [
        "while True: pass",
        modifier_text("def update(self, m, dt): __import__('time').sleep(999)"),
        modifier_text(
            "def update(self, m, dt):\n"
            "    while True:\n"
            "        try: __import__('time').sleep(1)\n"
            "        except BaseException: pass"
        ),
    ],
    ids=["at import", "asleep", "swallowing everything"],
)
def test_a_hung_module_is_status_1_and_the_run_goes_on(folder, text):
    if "sleep" in text and sys.platform == "win32":
        pytest.skip("only a signal breaks a sleep, and Windows has none; the manual says so")
    (folder / "modules/a.py").write_text(text)
    done = sandbox("run", "--inputs", "in.txt", cwd=folder)
    assert done.returncode == 1 and "endless loop" in done.stderr and "a.py:" in done.stderr
    assert done.stdout == "30 ticks: at (2, 0), walking, mode walk\n"


def test_a_breakpoint_may_wait_longer_than_a_hang(folder):
    (folder / "modules/a.py").write_text(
        modifier_text("def update(self, m, dt):\n    breakpoint()\n    pass")
    )
    done = sandbox(
        "run",
        "--ticks",
        1,
        cwd=folder,
        stdin="import time; time.sleep(1.5)\np m.grounded\ncontinue\n",
    )
    assert done.returncode == 0 and "(Pdb) True" in done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_play_without_a_display_points_to_run(folder):
    done = sandbox(cwd=folder)
    assert done.returncode == 2 and "no display" in done.stderr and "`run`" in done.stderr


def test_plain_pygame_gets_the_commands_that_repair_it(folder):
    record = folder / "site/pygame-2.6.1.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text("Name: pygame\nVersion: 2.6.1\n")
    done = sandbox(cwd=folder, PYTHONPATH=str(record.parent))
    assert done.returncode == 2 and "pip uninstall -y pygame pygame-ce" in done.stderr


def test_only_the_window_imports_pygame():
    code = (
        "import sys; "
        "from sandbox.cli import main; "
        "main(['run']); "
        "assert 'pygame' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, check=True)


def test_an_empty_folder_plays_the_bundled_content_and_says_how_to_init(tmp_path):
    done = sandbox("run", cwd=tmp_path)
    assert done.returncode == 0 and "init" in done.stderr
    assert sandbox("new", "dash", cwd=tmp_path).returncode == 2 and not list(tmp_path.iterdir())


def test_init_new_and_check(tmp_path):
    mine = tmp_path / "modules/swim.py"
    mine.parent.mkdir()
    mine.write_text(
        (CHECKOUT / "modules/swim.py").read_text(encoding="utf-8") + "# mine\n", encoding="utf-8"
    )
    assert "left 1 existing file alone" in sandbox("init", ".", cwd=tmp_path).stdout
    assert mine.read_text(encoding="utf-8").endswith("# mine\n")
    assert "key q" in sandbox("new", "Jet Pack", cwd=tmp_path).stdout
    assert "key 1" in sandbox("new", "motor", "--modifier", cwd=tmp_path).stdout
    for name in ("jet_pack", "walk", "../x", 'a"b'):
        assert sandbox("new", name, cwd=tmp_path).returncode == 2

    (tmp_path / "in.txt").write_text("60 jet_pack\n60\n30 right motor")
    rows = rows_of(
        sandbox(
            "run", "--inputs", "in.txt", "--trace", "-", "--character", "classic", cwd=tmp_path
        ).stdout
    )
    assert (rows[0]["mode"], rows[59]["y"], rows[130]["vx"]) == ("jet_pack", approx(1.5), 8)
    # `.ci/wheel` checks all that is shipped, which takes ten seconds.
    for path in (*tmp_path.glob("modules/*.py"), *tmp_path.glob("configs/characters/*")):
        if path.stem not in ("jet_pack", "motor", "swim", "default"):
            path.unlink()
    done = sandbox("check", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "") and "Never" not in done.stdout


def test_check_reports_failures_needs_and_clashes(folder):
    def write(name, extra, wants="False"):
        text = (
            "animator_id = 5\n"
            f'actions = {{"{name}": Binding(key="x")}}\n'
            f"def wants_control(self, m): return {wants}\n"
            "def tick(self, m, dt): pass\n"
            f"{extra}"
        )
        (folder / f"modules/{name}.py").write_text(module_text(text))

    write("needy", 'needs = ["ghost"]')
    write(
        "late",
        'enabled = False\ndef exit(self, m): assert m.config.body.physics != "dynamic"',
        'm.input.held("late")',
    )
    write("inky", "def draw(self, m, pen): pen.circle((0, 0), float('nan'))")
    done = sandbox("check", cwd=folder)
    assert done.returncode == 1
    for message in (
        "late.py:9: AssertionError in exit",
        "dynamic body",
        "in draw",
        "needs ghost",
        "share animator id 5",
        "key 'x'",
    ):
        assert message in done.stderr
    (folder / "configs/levels/bad.toml").write_text("view = 3")
    assert sandbox("check", cwd=folder).returncode == 2


def test_a_closed_pipe_is_a_quiet_exit(folder):
    command = [*PROGRAM, "run", "--ticks", "100000", "--trace", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, cwd=folder, env=environment(), **pipes) as program:
        program.stdout.readline()
        program.stdout.close()
        assert (program.stderr.read(), program.wait(60)) == (b"", 0)


@pytest.mark.parametrize("name", ["plain", "my game", "R&D (2)", "it's"])
def test_a_printed_command_can_be_pasted_into_this_systems_shell(tmp_path, name):
    printed = sandbox("init", name, cwd=tmp_path).stdout.splitlines()[-1]
    flags = printed.removeprefix("To play: movement-sandbox ")
    line = f'"{PROGRAM[0]}" "{PROGRAM[1]}" run {flags}'
    done = subprocess.run(line, shell=True, cwd=tmp_path, input=b"", capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
