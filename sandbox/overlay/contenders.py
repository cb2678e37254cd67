"""The overlay's panel: who is in control, and what became of everyone else who might be."""

from collections.abc import Callable
from functools import partial

import pygame

from sandbox.motor.verdict import Verdict
from sandbox.overlay import theme
from sandbox.overlay.canvas import Canvas
from sandbox.overlay.theme import ModeColors
from sandbox.simulation.player import Player
from sandbox.simulation.timeline import Turn

WIDTH = 430
_ROW = 23

_VERDICT_COLORS = {
    "active": theme.GOOD, "outranked": theme.ACCENT, "refused": theme.WARNING,
    "failed": theme.BAD,
}  # fmt: skip


class ContendersPanel:
    """A box switches a module on or off, - and + change its priority, and its name tunes it."""

    def __init__(
        self, colors: ModeColors, tune: Callable[[str], None], edit: Callable[[str, object], None]
    ) -> None:
        self.rect = pygame.Rect()
        self._edit = edit
        self._colors = colors
        self._tune = tune
        self._buttons: list[tuple[pygame.Rect, Callable[[], None]]] = []
        self._scroll = 0
        self._image = pygame.Surface((0, 0))
        self._shown: object = None
        self._mode = ""

    def handle(self, event: pygame.Event, pointer: tuple[float, float] | None) -> bool:
        if not self.rect.collidepoint(getattr(event, "pos", pointer or (-1, -1))):
            return False
        if event.type == pygame.MOUSEWHEEL:
            self._scroll = max(self._scroll - event.y, 0)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            inside = event.pos[0] - self.rect.x, event.pos[1] - self.rect.y
            next((act for rect, act in self._buttons if rect.collidepoint(inside)), lambda: None)()
        return event.type in (pygame.MOUSEWHEEL, pygame.MOUSEBUTTONDOWN)

    def draw(
        self,
        canvas: Canvas,
        area: pygame.Rect,
        player: Player,
        editing: bool = False,
        past: Turn | None = None,
        numbered: bool = False,
    ) -> None:
        self._player = player
        motor, px = player.motor, canvas.px
        self._mode = past.outcome.mode if past else player.record.mode
        contenders, modifiers = motor.contenders, player.modifiers
        if past:  # As they were, whatever has been edited since.
            contenders, modifiers = past.contenders, past.modifiers
        watches = list(player.record.watches.items())[:6]
        room = area.height - px(36 + 22 * len(watches))
        shown = (
            self._mode,
            contenders,
            modifiers,
            player.record.category,
            player.record.animator_id,
            editing,
            self._scroll,
            room,
            canvas.scale,
        )
        if shown != self._shown:  # Most frames it says the same.
            self._shown = shown
            self._image = self._render(canvas.scale, room, contenders, modifiers, editing)
        self.rect = pygame.Rect(
            area.topleft, (px(WIDTH), self._image.get_height() + px(36 + 22 * len(watches)))
        )
        canvas.box(self.rect, theme.PANEL, theme.RAISED, radius=10)
        canvas.surface.blit(self._image, self.rect)
        if numbered:
            who, at = f"P{player.number + 1}", self.rect.move(-px(14), px(8)).topright
            canvas.text(who, at, 24, theme.ACCENT, "bold", "topright")
        left, right, y = (
            self.rect.x + px(14),
            self.rect.right - px(14),
            self.rect.y + self._image.get_height() + px(16),
        )
        vertical = f"{motor.vertical_speed:+.1f}".replace("-0.0", "+0.0")
        canvas.text(motor.state, (left, y), 16, style="bold")
        speeds = f"{motor.planar_velocity.length:.1f} along   {vertical} up   m/s"
        canvas.text(speeds, (right, y), 16, theme.MUTED, anchor="midright")
        for label, value in watches:
            y += px(22)
            canvas.text(label, (left, y), 15, theme.MUTED, width=px(150))
            canvas.text(_watched(value), (right, y), 15, anchor="midright", width=px(160))

    def _render(
        self,
        scale: float,
        room: int,
        contenders: list[Verdict],
        modifiers: list[Verdict],
        editing: bool,
    ) -> pygame.Surface:
        image = pygame.Surface((round(WIDTH * scale), max(room, 1)), pygame.SRCALPHA)
        canvas, look = Canvas(image, scale), self._player.look()
        px = canvas.px
        self._buttons = []
        canvas.text(
            self._mode,
            (px(14), px(28)),
            28,
            self._colors[self._mode],
            "bold",
            width=px(WIDTH - 28),
        )
        canvas.text(
            f"category {look.category.value}  ·  animator {look.animator_id}",
            (px(14), px(58)),
            16,
            theme.MUTED,
        )
        rows: list[Verdict | str] = ["CONTENDERS, BY PRIORITY", *contenders]
        rows += ["MODIFIERS", *modifiers] if modifiers else []
        y = px(76)
        height = min(px(_ROW), max((room - y - px(6)) // len(rows), px(19)))
        fitting = max((room - y) // height, 2)
        hidden = max(len(rows) - fitting + 1, 0) if len(rows) > fitting else 0
        self._scroll = min(self._scroll, hidden)
        if hidden:
            rows = [*rows[self._scroll :][: fitting - 1], f"{hidden} MORE: SCROLL"]
        for row in rows:
            if isinstance(row, str):
                canvas.text(row, (px(14), y + px(13)), 12, theme.MUTED, "bold")
            else:
                rect = pygame.Rect(px(6), y, px(WIDTH - 12), height)
                self._draw_row(canvas, rect, row, editing, row.name == self._mode)
            y += height
        canvas.line((px(14), y + px(4)), (px(WIDTH - 14), y + px(4)), theme.RAISED, 1)
        return image.subsurface(0, 0, image.get_width(), min(y + px(6), image.get_height()))

    def _draw_row(
        self,
        canvas: Canvas,
        rect: pygame.Rect,
        row: Verdict,
        editing: bool,
        in_control: bool,
    ) -> None:
        px, y = canvas.px, rect.centery
        module = self._player.modules.get(row.name)
        if in_control:
            canvas.box(
                rect,
                theme.mix(theme.PANEL, self._colors[row.name], 0.25),
                radius=6,
            )
        if module:
            box = pygame.Rect(rect.x + px(8), y - px(7), px(15), px(15))
            canvas.box(box, theme.RAISED, theme.MUTED, radius=3)
            if module.enabled:
                dip = box.x + px(6), box.y + px(11)
                canvas.line((box.x + px(3), box.y + px(7)), dip, theme.TEXT)
                canvas.line(dip, (box.x + px(12), box.y + px(3)), theme.TEXT)
            self._buttons.append(
                (
                    box.inflate(px(8), px(8)),
                    partial(self._set, row.name, "enabled", not module.enabled),
                )
            )
            for sign, x, change in (("\u2212", 33, -1), ("+", 73, 1)) if editing else ():
                button = canvas.text(sign, (rect.x + px(x), y), 18, theme.ACCENT, "bold", "center")
                self._buttons.append(
                    (
                        button.inflate(px(10), 0),
                        partial(self._set, row.name, "priority", row.priority + change),
                    )
                )
            self._buttons.append((rect, partial(self._tune, f"modules.{row.name}")))
        name_x, verdict_x, reason_x = (rect.x + px(x) for x in (84, 204, 286))
        sitting_out = row.verdict in ("disabled", "unmet")
        canvas.text(
            f"{row.priority:g}",
            (rect.x + px(53), y),
            15,
            theme.MUTED,
            anchor="center",
            width=px(32),
        )
        color = theme.MUTED if sitting_out else theme.TEXT
        canvas.text(row.name, (name_x, y), 15, color, "bold", width=verdict_x - name_x - px(4))
        color = _VERDICT_COLORS.get(row.verdict, theme.MUTED)
        canvas.text(row.verdict, (verdict_x, y), 15, color, "bold" if in_control else "regular")
        canvas.text(row.reason or "", (reason_x, y), 14, theme.MUTED, width=rect.right - reason_x)

    def _set(self, name: str, key: str, value: object) -> None:
        self._edit(f"modules.{name}.{key}", value)


def _watched(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_watched, value[:4]))
    return f"{value:.2f}" if isinstance(value, float) else str(value)
