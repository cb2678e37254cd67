"""A character's own art, judged by the pixels on the screen."""

import json
import runpy
from itertools import groupby

import pygame
import pytest
from PIL import Image
from pytest import approx

from sandbox import Rehearsal, SandboxError
from sandbox.app import display
from sandbox.cli import main

from support.art import (
    FIELD,
    NOSE,
    color_of,
    frame_shown,
    patch_of,
    playing,
    write_sheet,
    write_workspace,
)
from support.rig import CHECKOUT

LOOK = '[look]\nsheet = "art/hero.json"\npixels_per_metre = 16\nsquash = 0\ndust = 0\n'
HOVER = """
from sandbox import Binding, MovementModule
class Hover(MovementModule):
    animator_id, category, actions = 77, "flying", {"hover": Binding(key="q")}
    def wants_control(self, motor): return motor.input.held("hover")
    def tick(self, motor, dt): pass
"""


def modifier(**hooks):
    body = "".join(f"\n    def {name}(self, motor, pen): {line}" for name, line in hooks.items())
    return f"from sandbox import Modifier\nclass Extra(Modifier):{body}"


def shown_over(player, frames):
    return [player.frames(1) or frame_shown(player) for _ in range(frames)]


@pytest.mark.parametrize(
    "form", [{}, {"as_hash": True, "trimmed": True}, {"image": "C:\\Users\\me\\hero.png"}], ids=str
)
def test_every_form_of_export_stands_crisply_on_the_floor_and_flips(tmp_path, form):
    write_sheet(tmp_path / "art", ["Idle"], **form)
    with playing(tmp_path, LOOK) as player:
        camera = player.screen.scene.camera
        for key, ahead in (("right", 1), ("left", -1)):
            player.hold(key, 2)
            player.frames(3)
            (body, count), (nose, _) = patch_of(color_of(0)), patch_of(NOSE)
            x, y = camera.to_screen(player.motor.position)
            assert (body.size, count) == ((24, 72), 24 * 72 - 36)  # No pixel is blended or uneven.
            assert (body.centerx, body.bottom) == approx((x + 3 * ahead, y), abs=1)
            assert (nose.centerx - body.centerx) * ahead == 9


def test_with_no_scale_it_is_as_tall_as_the_body(tmp_path):
    write_sheet(tmp_path / "art", ["Idle"])
    with playing(tmp_path, 'look.sheet = "art/hero.json"') as player:
        assert patch_of(color_of(0))[0].height == approx(
            1.8 * player.screen.scene.camera.zoom, abs=1
        )


@pytest.mark.parametrize(
    "tags",
    [
        ["IDLE", "Walk", "run", "Jump", "fall", "HOVER"],
        ["hero_stand", "hero_walking", "hero_sprint", "hero_jumping", "hero_falling", "hero_fly"],
    ],
)
def test_usual_names_need_no_set_up_and_the_overlay_names_them(tmp_path, tags):
    write_sheet(tmp_path / "art", tags)
    with playing(tmp_path, LOOK, hover=HOVER) as player:
        player.screen.overlay_on, seen = True, shown_over(player, 2)
        for key, frames in (("right", 2), ("left shift", 2), ("space", 30), ("q", 2)):
            player.key(key)
            seen += shown_over(player, frames)
        assert [frame for frame, _ in groupby(seen)] == [0, 1, 2, 3, 4, 5]
        assert player.screen.contenders.animation == tags[5]


@pytest.mark.parametrize("entry", ['hover = "spin"', '77 = "Spin"', "Hover = [1]", "flying = 1"])
def test_a_mode_an_id_or_a_category_is_given_a_tag_or_frames(tmp_path, entry):
    write_sheet(tmp_path / "art", ["Idle", "Spin"])
    with playing(tmp_path, f"{LOOK}[look.animations]\n{entry}", hover=HOVER) as player:
        assert frame_shown(player) == 0
        player.hold("q", 2)
        assert frame_shown(player) == 1


def test_a_modifier_in_effect_has_its_animation_and_a_state_refines_it(tmp_path):
    write_sheet(tmp_path / "art", ["idle", "extra", "extra_walk"])
    with playing(tmp_path, LOOK, extra=modifier(update="motor.resize(1.0)")) as player:
        assert frame_shown(player) == 1
        player.hold("right", 2)
        assert frame_shown(player) == 2


@pytest.mark.parametrize(
    ("fields", "order"),
    [
        ({}, "0120120"),
        ({"direction": "reverse"}, "2102102"),
        ({"direction": "pingpong"}, "0121012"),
        ({"direction": "pingpong_reverse"}, "2101210"),
        ({"repeat": "1"}, "0122222"),
        ({"direction": "pingpong", "repeat": "2"}, "0121000"),
    ],
)
def test_a_tag_plays_in_its_direction_as_often_as_it_says(tmp_path, fields, order):
    write_sheet(tmp_path / "art", [("idle", {"count": 3, **fields})], duration=50)
    with playing(tmp_path, LOOK) as player:
        assert shown_over(player, 21)[::3] == [*map(int, order)]


def test_each_frame_has_its_own_duration_and_a_pause_stops_them(tmp_path):
    write_sheet(tmp_path / "art", [("idle", {"count": 2})], duration=[50, 200])
    with playing(tmp_path, LOOK) as player:
        assert [len(list(run)) for _, run in groupby(shown_over(player, 20))][1:3] == [12, 3]
        player.tap("return")
        assert len(set(shown_over(player, 16))) == 1


def test_a_grid_is_cut_by_rows_and_timed_by_fps(tmp_path):
    write_sheet(tmp_path / "art", [("x", {"count": 4})])
    look = LOOK.replace(".json", ".png") + "frame = [16, 32]\nfps = 30\n"
    with playing(tmp_path, f"{look}animations = {{idle = 0, walking = [3, 2]}}") as player:
        player.key("right")
        assert shown_over(player, 6) == [3, 3, 2, 2, 3, 3]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (["walk_up", "walk_down", "walk_left", "walk_right"], [0, 3, 3, 1, 2]),
        (["WalkN", "WalkNE", "WalkE", "WalkSE", "WalkS"], [0, 1, 2, 4, 2]),
        (["back walk", "side walk", "front walk"], [0, 1, 1, 2, 1]),
    ],
)
def test_top_down_it_has_four_or_eight_directions(tmp_path, tags, expected):
    write_sheet(tmp_path / "art", tags)
    with playing(tmp_path, LOOK, FIELD) as player:
        for keys, frame in zip(("up", "up right", "right", "down", "left"), expected, strict=True):
            for key in ("up", "down", "left", "right"):
                player.key(key, down=key in keys)
            assert shown_over(player, 2)[-1] == frame
        is_mirrored = patch_of(NOSE)[0].centerx < patch_of(color_of(frame))[0].centerx
        assert is_mirrored is ("walk_left" not in tags)


def test_it_turns_with_the_body(tmp_path):
    write_sheet(tmp_path / "art", ["idle"])
    turner = modifier(update="motor.orient((-1, 0))")
    with playing(tmp_path, f"fall.gravity = 0\n{LOOK}", "spawn = [0, 0]", extra=turner) as player:
        player.frames(25)
        (body, _), (nose, _) = patch_of(color_of(0)), patch_of(NOSE)
        assert body.size == (72, 24) and nose.topleft == body.topleft


def test_saving_the_image_or_the_json_reloads_it_and_damage_is_a_card(tmp_path):
    write_sheet(tmp_path / "art", ["idle", "other"])
    image = tmp_path / "art/hero.png"
    with playing(tmp_path, LOOK) as player:
        write_sheet(tmp_path / "art", ["other", "idle"])
        player.until(lambda: frame_shown(player) == 1)
        image.write_bytes(image.read_bytes()[:60])
        player.until(lambda: player.screen.notices.problems)
        (card,) = player.screen.notices.problems
        assert card.path == image and "damaged" in card.cause
        assert patch_of((240, 244, 252))[1] > 50  # The drawn figure's shell.
        Image.new("RGBA", (32, 32), color_of(7)).save(image)
        player.until(lambda: frame_shown(player) == 7 and not player.screen.notices.problems)


def with_json(change):
    def spoil(art):
        change(data := json.loads((art / "hero.json").read_text()))
        (art / "hero.json").write_text(json.dumps(data))

    return spoil


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda art: (art / "hero.json").rename(art / "heros.json"), "did you mean 'heros.json'"),
        (lambda art: (art / "hero.png").unlink(), "hero.png: there is no such file"),
        (lambda art: (art / "hero.png").write_text("hello"), "is not an image"),
        (lambda art: Image.new("1", (5000, 5000)).save(art / "hero.png"), "limit of 4096 by 4096"),
        (lambda art: (art / "hero.json").write_text('{"frames": ['), "is not valid JSON"),
        (lambda art: (art / "hero.json").write_text("{}"), 'no "frames"'),
        (with_json(lambda d: d["frames"][0]["frame"].update(x=9)), "frame 0 lies outside"),
        (with_json(lambda d: d["frames"][0]["frame"].update(w=-1)), "frames[0].frame.w"),
        (with_json(lambda d: d["meta"]["frameTags"][0].update(to=4)), "'idle' has frames 0 to 4"),
        (with_json(lambda d: d.update(frames=d["frames"] * 5000)), "limit of 4096 frames"),
    ],
)
def test_check_names_the_cause(tmp_path, capsys, spoil, cause):
    write_sheet(tmp_path / "art", ["idle"])
    write_workspace(tmp_path, LOOK)
    spoil(tmp_path / "art")
    assert main(["check", "--workspace", str(tmp_path)]) == 2
    assert cause in capsys.readouterr().err


def test_check_says_what_falls_back_and_what_is_misspelt(tmp_path, capsys):
    write_sheet(tmp_path / "art", ["Idle", "Run", "Jump"])
    tables = '[look.animations]\nhover = "Jmp"\n[sounds]\njmup = "thud"'
    write_workspace(tmp_path, LOOK + tables, hover=HOVER)
    assert main(["check", "--workspace", str(tmp_path)]) == 0
    out, err = capsys.readouterr()
    assert "walk has no animation, and uses 'Run'" in out and "their state's: hover" in out
    assert "fall has no animation, and uses 'Jump'" in out
    assert "unknown tag 'Jmp'; did you mean 'Jump'" in err and "did you mean 'jump'" in err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[look]\nshet = 'a'", "did you mean 'sheet'"),
        ("[look]\nframe = [16]", "width, height"),
        ('[look]\nsheet = "art\\new.png"', "write / between folders"),
        ("[look.animations]\nrun = [-1]", "list of frames from 0"),
        ("[sounds]\njump = false", "name in quotes"),
        ("[camera]\nzoom = 0", "from 0.1 to 10"),
    ],
)
def test_a_bad_key_is_refused_with_its_line(tmp_path, text, cause):
    write_workspace(tmp_path, text)
    with pytest.raises(SandboxError, match=f"default.toml:2: .*{cause}"):
        Rehearsal(workspace=tmp_path, character="default")


def test_a_module_draws_an_image_in_place_of_the_figure(tmp_path):
    write_sheet(tmp_path / "art", ["idle"])
    draw = "pen.hide_figure(); pen.image('art/hero.png', motor.center, width=2, angle=90)"
    with playing(tmp_path, "", extra=modifier(draw=draw)) as player:
        zoom = player.screen.scene.camera.zoom
        assert patch_of(color_of(0))[0].size == approx((3 * zoom, zoom), abs=2)
        (tmp_path / "art/hero.png").unlink()
        player.until(lambda: player.screen.notices.problems)
        assert patch_of((240, 244, 252))[1] == 0 and not player.session.problems
        (tmp_path / "modules/extra.py").write_text(modifier(draw="pass"))
        player.until(lambda: not player.screen.notices.problems)
        assert patch_of((240, 244, 252))[1] > 50


def test_squash_lean_and_trail_change_a_sprite(tmp_path):
    write_sheet(tmp_path / "art", ["idle"])
    with playing(tmp_path, LOOK) as player:
        player.session.set("look.squash", 2)
        player.hold("space", 2)
        assert patch_of(color_of(0))[0].height > 85
        player.session.set("look.squash", 0)
        player.session.set("look.lean", 3)
        player.hold("right", 70)
        assert patch_of(color_of(0))[0].width > 35
        behind = player.screen.scene.character_rect.move(-45, -5)
        plain = average(behind)
        player.session.set("look.trail", 0.5)
        player.hold("right", 30)
        assert average(behind) > plain + 15


def average(rect):
    return pygame.transform.average_color(display.surface(), rect)[0]


def test_the_example_is_what_its_script_draws():
    picture, data = runpy.run_path(str(CHECKOUT / "art/example/draw.py"))["make"]()
    assert data == json.loads((CHECKOUT / "art/example/fox.json").read_text())
    with Image.open(CHECKOUT / "art/example/fox.png") as shipped:
        assert shipped.size == picture.size and shipped.getbbox() == picture.getbbox()


def test_check_doubts_a_frame_size_that_does_not_divide_the_sheet(tmp_path, capsys):
    write_sheet(tmp_path / "art", [("x", {"count": 4})])
    write_workspace(tmp_path, LOOK.replace(".json", ".png") + "frame = [15, 30]")
    assert main(["check", "--workspace", str(tmp_path)]) == 0
    assert "look.frame does not divide evenly" in capsys.readouterr().err
