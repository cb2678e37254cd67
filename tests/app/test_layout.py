"""The layout pass, as arithmetic alone, and the colours."""

import subprocess
import sys
from itertools import combinations, permutations, product

import pygame
import pytest

from sandbox.app.layout import lay_out
from sandbox.overlay import theme
from sandbox.overlay.theme import ModeColors

from support.programs import environment
from support.rig import CHECKOUT

SIZES = [(640, 480), (700, 800), (800, 600), (900, 1400), (1024, 768), (1280, 720), (1366, 768)]
SIZES += [(1920, 1080), (2560, 600), (3840, 2160)]
OPEN = [
    list(order)
    for tool in ("tuning", "monitor")
    for count in range(4)
    for order in permutations(("overlay", "card", tool), count)
] + [["source", "stages"]]


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_nothing_overlaps_and_the_stage_is_never_squeezed_out(size):
    window = pygame.Rect((0, 0), size)
    for text, panels, paused, rows in product((0.7, 1, 1.3, 2), OPEN, (False, True), (1, 2)):
        layout, case = lay_out(size, text, panels, paused, prompt_rows=rows), (text, panels, paused)
        for each in (layout, layout.with_strips(90, 120), layout.with_strips(9999, 9999)):
            parts = [each.stage, *each.covered]
            assert all(window.contains(rect) for rect in parts), case
            assert not any(a.colliderect(b) for a, b in combinations(parts, 2)), case
            assert sum(rect.w * rect.h for rect in parts) == window.w * window.h, case
            assert each.stage.height >= layout.stage.height // 2, case
        if "source" not in panels:
            assert layout.stage.width >= size[0] // 2 and layout.stage.height >= 150 * layout.scale
        assert not panels or panels[0] in layout.panels, case  # The one that was wanted last.
        assert set(layout.panels) == set(panels) or layout.tabs, case


def test_at_720p_play_leaves_three_quarters_of_the_width_and_tuning_half():
    assert lay_out((1280, 720), 1, ["overlay"]).stage.width >= 960
    tuning = lay_out((1280, 720), 1, ["tuning", "overlay"], paused=True)
    assert tuning.stage.width >= 640 and set(tuning.panels) == {"tuning", "overlay"}


def test_a_larger_window_shows_more_and_one_beside_an_editor_keeps_its_whole_width():
    usual, large = (lay_out(size, 1, ["overlay"]) for size in ((1280, 720), (1920, 1080)))
    assert large.stage.width / large.scale > 1.2 * usual.stage.width / usual.scale
    narrow = lay_out((700, 800), 1, ["tuning", "overlay"], paused=True)
    assert narrow.stage.width == 700 and len(narrow.panels) == 2


@pytest.mark.parametrize("size", [(640, 480), (700, 800)], ids=str)
def test_no_text_is_under_12_pixels(player, size, monkeypatch):
    sizes, real = set(), pygame.Font

    def font(file, size):
        sizes.add(size)
        return real(file, size)

    monkeypatch.setattr(pygame, "Font", font)
    theme.font.cache_clear()
    theme.text_image.cache_clear()
    player.resize(size)
    player.tap(*"-" * 5, mod=pygame.KMOD_LCTRL)
    player.tap("p", "space", "return", "tab", "i", "i", "h")
    assert min(sizes) == 12 and player.screen.tuning.buttons["Save"].font.get_point_size() >= 12


def contrast(a, b):
    """WCAG 2's ratio, in which 4.5 is the least for text."""

    def luminance(color):
        linear = [c / 3294.6 if c <= 10 else ((c / 255 + 0.055) / 1.055) ** 2.4 for c in color]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    dark, light = sorted(map(luminance, (a, b)))
    return (light + 0.05) / (dark + 0.05)


@pytest.fixture(params=["dark", "light"])
def each_theme(request):
    theme.use(request.param)
    yield
    theme.use("dark")


@pytest.mark.usefixtures("each_theme")
def test_every_ink_can_be_read():
    inks = "TEXT", "MUTED", "GOOD", "WARNING", "BAD", "ACCENT", "GHOST", "STICK", "IMPULSE"
    for ink, paper in product(inks, (theme.PANEL, theme.SKY)):
        assert contrast(getattr(theme, ink), paper) >= 4.5, ink
    for mode in ("walk", *(f"mode {number}" for number in range(500))):
        assert contrast(ModeColors()[mode], theme.PANEL) >= 4.5, mode


def test_a_mode_has_one_colour_in_every_run():
    names = sorted(path.stem for path in CHECKOUT.glob("modules/*.py"))
    code = f"from sandbox.overlay.theme import *; print([ModeColors()[n] for n in {names[::-1]}])"
    said = subprocess.check_output([sys.executable, "-c", code], env=environment(), text=True)
    assert said.splitlines()[-1] == str([ModeColors()[name] for name in names[::-1]])
