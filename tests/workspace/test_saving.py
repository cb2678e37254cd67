import pytest

from sandbox import SandboxError
from sandbox.simulation.session import Session

from support.rig import make_workspace, modifier_text

TEXT = "# Mine, café.\n[JUMP]\nHeight = 3  # high\n\n[walk]\n# fast\nspeed = 5.0\n"


@pytest.fixture
def session(tmp_path):
    make_workspace(tmp_path, shipped=["swim"])
    (tmp_path / "configs/characters/default.toml").write_text(TEXT, encoding="utf-8")
    return Session(tmp_path)


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\n"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-16-le", "\n"),
        ("utf-16-be", "\n"),
        ("utf-32", "\n"),
        ("cp1252", "\r\n"),
    ],
)
def test_saving_keeps_comments_order_spelling_and_encoding(session, encoding, newline):
    path = session.character.path
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    session.edit("jump.height", 4.5)
    session.edit("modules.swim.speed", 2)
    session.character.save(path)
    expected = TEXT.replace("= 3 ", "= 4.5 ") + "\n[modules.swim]\nspeed = 2.0\n"
    assert path.read_bytes() == expected.replace("\n", newline).encode(encoding)
    assert not session.character.edits and [p.name for p in path.parent.iterdir()] == [path.name]


@pytest.mark.parametrize(
    "text",
    [
        "walk.speed = 5\n",
        "walk = {speed = 5}\n",
        "modules = {swim = {drag = 1}}\n",
        "[modules.swim]\ndrag = 1\n[walk]\n[modules.x]\n",
    ],
)
def test_any_layout_of_file_can_be_saved(session, text):
    session.character.path.write_text(text)
    wanted = {
        "walk.grip": 1,
        "walk.acceleration": 7,
        "modules.swim.speed": 2,
        "body.physics": "dynamic",
    }
    for key, value in wanted.items():
        session.edit(key, value)
    session.character.save(session.character.path)
    assert wanted.items() <= Session(session.workspace.root).tuning.items()


def test_an_edit_made_to_the_file_meanwhile_is_merged(session):
    path = session.character.path
    session.edit("walk.speed", 9)
    session.edit("jump.height", 1)
    path.write_text(TEXT.replace("= 3 ", "= 7 ") + "grip = 2 # new\n", encoding="utf-8")
    session.character.save(path)
    assert session.tuning == {"walk.speed": 9, "jump.height": 7, "walk.grip": 2}
    assert "# new" in path.read_text(encoding="utf-8")
    session.character.undo()
    assert session.tuning["jump.height"] == 1


def test_a_file_that_is_broken_on_disk_is_not_overwritten_and_no_edit_is_lost(session):
    path = session.character.path
    session.edit("walk.speed", 9)
    path.write_text("[walk")
    with pytest.raises(SandboxError, match="not valid TOML"):
        session.character.save(path)
    assert path.read_text() == "[walk" and session.character.edits == {"walk.speed": 9}


def test_a_reset_key_leaves_the_file_but_its_comment_stays(session):
    session.edit("jump.height", None)
    session.character.save(session.character.path)
    assert session.tuning == {"walk.speed": 5}
    assert "high" in session.character.path.read_text(encoding="utf-8")


def test_edits_wait_while_another_character_is_played(session, tmp_path):
    first, other = session.character.path, tmp_path / "other.toml"
    other.write_text("")
    session.edit("walk.speed", 9)
    session.open_character(other)
    assert session.tuning == {}
    session.open_character(first)
    assert session.stage.players[0].motor.config.walk.speed == 9


def test_undo_leaves_the_files_own_edits_alone(session):
    session.character.remember()
    session.edit("walk.speed", 9)
    session.character.path.write_text(TEXT.replace("= 3 ", "= 7 "), encoding="utf-8")
    session.reload()
    session.character.undo()
    assert session.tuning == {"jump.height": 7, "walk.speed": 5}


def test_a_parameter_that_left_the_code_neither_blocks_a_save_nor_spoils_it(session):
    swim, path = session.workspace.modules / "swim.py", session.character.path
    session.edit("modules.swim.buoyancy", 1)
    session.character.save(path)
    session.edit("modules.swim.drag", 1)
    session.edit("walk.speed", 9)
    text = swim.read_text(encoding="utf-8").replace("drag", "pull").replace("buoyancy", "lift")
    swim.write_text(text, encoding="utf-8")
    session.reload()
    session.character.save(path)
    saved = path.read_text(encoding="utf-8")
    assert "speed = 9" in saved and "buoyancy" in saved and "drag" not in saved


def test_save_as_rescues_edits_from_a_broken_file(session, tmp_path):
    session.edit("walk.speed", 9)
    session.character.path.write_text("[walk")
    session.character.save(tmp_path / "copy.toml")
    assert session.character.saved == {"jump.height": 3, "walk.speed": 9}


def test_a_setting_for_a_broken_module_takes_effect_once_it_is_mended(tmp_path):
    make_workspace(tmp_path, modules={"late": "broken("})
    session = Session(tmp_path, settings={"late.speed": "9"})
    (tmp_path / "modules/late.py").write_text(modifier_text("speed = param(1.0)"))
    session.reload()
    assert session.player.motor.module("late").speed == 9
