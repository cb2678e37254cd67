"""A character's own art: which frame shows now, and how a picture is put on the screen."""

from weakref import WeakKeyDictionary

import pygame
from pymunk import Vec2d

from sandbox.motor.traits import FEELS_GRAVITY
from sandbox.presentation.animations import Animations, Doing
from sandbox.presentation.directions import nearest
from sandbox.presentation.sheet import Area, Picture
from sandbox.simulation.player import Player

_LARGEST = 2048  # Pixels across. A slip of a slider must not ask for gigabytes.
_STATES = {"idle": "idle", "walking": "walk", "jumping": "jump", "falling": "fall"}
_surfaces: WeakKeyDictionary[Picture, pygame.Surface] = WeakKeyDictionary()


class Sprite:
    """Owns the animation that one player has in play. It keeps the game's time, not the clock's."""

    def __init__(self, player: Player, animations: Animations) -> None:
        self.animations = animations
        self.name = ""  # Of the tag.
        self.frame = animations.sheet.frames[0]
        self.is_mirrored = False
        self.is_the_modes_own = False
        self._player = player
        self._playing: object = None
        self._began_at = 0.0
        self._landed_at: float | None = None
        self._last_side = 1.0

    @property
    def pixels_per_metre(self) -> float:
        config, (feet, crown) = self._player.motor.config, self.animations.rows
        return config.look.pixels_per_metre or max(crown - feet, 1) / config.body.height

    def notice_tick(self) -> None:
        if "land" in self._player.motor.events:
            self._landed_at = self._player.clock.time

    def advance(self) -> None:
        player, record = self._player, self._player.record
        now, look = player.clock.time, player.motor.config.look
        modifiers = [each.name for each in player.modifiers if each.name in record.requesters]
        doing = Doing(self._state(), record.mode, record.animator_id, record.category, modifiers)
        animation = self.animations.choose(doing)
        self.is_the_modes_own = self.animations.of_mode(doing) is not None
        # A turn changes the tag but not the animation, which goes on from where it was.
        if (
            playing := [tag.name for tag in animation.values()]
        ) != self._playing or now < self._began_at:
            self._playing, self._began_at = playing, now
        tag, (across, up), self.is_mirrored = nearest(animation, self._facing())
        self.is_mirrored ^= look.faces_left and not (across or up)
        number, _ = self.animations.frame_at(tag, now - self._began_at, look.fps)
        self.name, self.frame = tag.name, self.animations.sheet.frames[number]

    def _state(self) -> str:
        motor = self._player.motor
        walk, state = motor.config.walk, _STATES[motor.state]
        if self._player.record.category not in FEELS_GRAVITY:
            return "walk" if motor.velocity.length > 0.5 else "idle"
        if motor.grounded and self._is_landing():
            return "land"
        has_sprint = walk.sprint_speed > walk.speed
        runs_from = (walk.speed + walk.sprint_speed) / 2 if has_sprint else 0.6 * walk.speed
        return "run" if state == "walk" and motor.planar_velocity.length > runs_from else state

    def _is_landing(self) -> bool:
        """Running out of a landing cuts it short, or the feet would be seen to slide."""
        motor, land = self._player.motor, self.animations.of_state("land")
        if self._landed_at is None or not land or motor.state != "idle":
            self._landed_at = None
            return False
        since = motor.time - self._landed_at
        tag = next(iter(land.values()))
        return since >= 0 and not self.animations.frame_at(tag, since, motor.config.look.fps)[1]

    def _facing(self) -> Vec2d:
        """Art with no view from the front or the back keeps to the side that it last faced."""
        motor = self._player.motor
        if motor.config.look.from_above and not self._player.side_view:
            return Vec2d(1, 0)
        self._last_side = motor.facing.x if abs(motor.facing.x) > 0.05 else self._last_side
        return motor.facing + Vec2d(0.01 if self._last_side > 0 else -0.01, 0)

    def center(self, stands: bool) -> Vec2d:
        """Return the middle of the art, in metres from its feet or else its frame's middle."""
        (_, _, width, height), (left, top), (whole_width, whole_height), _ = self.frame
        look, below = (
            self._player.motor.config.look,
            self.animations.rows[0] if stands else whole_height / 2,
        )
        pixels = Vec2d(left + (width - whole_width) / 2, whole_height - top - height / 2 - below)
        x, y = pixels / self.pixels_per_metre
        forward = -1 if self._facing().x < 0 else 1
        return Vec2d((-x if self.is_mirrored else x) + forward * look.offset_x, y + look.offset_y)


def transformed(
    picture: Picture, area: Area, scale: Vec2d, degrees: float, is_mirrored: bool
) -> pygame.Surface:
    """Growing and turning keep pixels crisp. Shrinking averages them, to keep thin lines."""
    if picture not in _surfaces:
        _surfaces[picture] = pygame.image.frombytes(
            picture.image.tobytes(), picture.image.size, "RGBA"
        )
    image = pygame.transform.flip(_surfaces[picture].subsurface(area), is_mirrored, False)
    if not (image.width and image.height):
        return image
    size = Vec2d(image.width * scale.x, image.height * scale.y)
    size *= min(_LARGEST / max(*size, 1), 1)
    resize = pygame.transform.smoothscale if max(scale) < 1 else pygame.transform.scale
    image = resize(image, (max(round(size.x), 1), max(round(size.y), 1)))
    return pygame.transform.rotate(image, degrees) if abs(degrees) > 0.5 else image
