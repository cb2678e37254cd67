"""A small pygame game whose player is the sandbox's motor: python docs/example_game.py

Collect the coins. Arrows move, Space jumps, X dashes, and Tab shows the overlay.
"""

import math
from pathlib import Path

import pygame
import pymunk
from pymunk.pygame_util import DrawOptions

from sandbox import Command, EmbeddedMotor

WORKSPACE = Path(__file__).resolve().parent.parent  # The folder with modules/ and configs/.
START, PLAYER, COIN = (420, 500), 1, 2


def add_box(space: pymunk.Space, body: pymunk.Body, *box: float) -> pymunk.Poly:
    left, top, right, bottom = box
    shape = pymunk.Poly(body, [(left, top), (right, top), (right, bottom), (left, bottom)])
    shape.friction = 0.8
    space.add(shape) if body.space else space.add(body, shape)
    return shape


def build_level(space: pymunk.Space) -> pymunk.Body:
    """Return the lift. The level is in pixels, with y down."""
    ground = space.static_body
    for box in ((0, 500, 700, 600), (700, 585, 880, 600), (880, 500, 1100, 600)):
        add_box(space, ground, *box)
    add_box(space, ground, 120, 250, 260, 258).tags = {"one_way"}
    water = add_box(space, ground, 700, 505, 880, 585)
    water.sensor, water.tags, water.color = True, {"water"}, (40, 80, 160, 255)
    crate = pymunk.Body(20, pymunk.moment_for_box(20, (32, 32)))
    crate.position = 560, 484
    add_box(space, crate, -16, -16, 16, 16)
    for place in ((190, 220), (490, 480), (790, 560), (1040, 470)):
        coin = pymunk.Circle(ground, 8, place)
        coin.sensor, coin.collision_type, coin.color = True, COIN, (255, 205, 96, 255)
        space.add(coin)
    lift = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    add_box(space, lift, 280, 488, 360, 500)
    return lift


def main() -> int:
    """Return how many coins were collected."""
    pygame.display.init()
    screen, clock = pygame.display.set_mode((1100, 600)), pygame.Clock()
    space = pymunk.Space()
    space.gravity = 0, 900
    lift, coins, keys, overlay = build_level(space), 0, set[str](), False
    player = EmbeddedMotor(space, START, WORKSPACE, units_per_metre=32, y_down=True)
    player.shape.collision_type = PLAYER

    def collect(arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        nonlocal coins
        coins += 1
        space.remove(arbiter.shapes[1])

    space.on_collision(PLAYER, COIN, begin=collect)
    drawing = DrawOptions(screen)
    drawing.flags = DrawOptions.DRAW_SHAPES
    while not pygame.event.peek(pygame.QUIT):
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                (keys.add if event.type == pygame.KEYDOWN else keys.discard)(
                    pygame.key.name(event.key)
                )
                overlay ^= event.type == pygame.KEYDOWN and event.key == pygame.K_TAB
        move = ("right" in keys) - ("left" in keys), ("up" in keys) - ("down" in keys)
        held = [action for action, binding in player.actions.items() if binding.key in keys]

        lift.velocity = 0, -110 * math.sin(player.motor.time)
        player.step(Command(move, held))
        space.step(player.dt)
        if player.hurt_by or player.position.y > 900:
            player.respawn(START)

        screen.fill((22, 28, 42))
        space.debug_draw(drawing)
        box = player.shape.bb
        figure = box.left, box.bottom, box.right - box.left, box.top - box.bottom
        pygame.draw.rect(screen, (255, 176, 82), figure, border_radius=10)
        if overlay:
            player.draw_overlay(screen)
        pygame.display.set_caption(f"{coins} of 4 coins")
        pygame.display.flip()
        clock.tick(60)
    player.close()
    pygame.quit()
    return coins


if __name__ == "__main__":
    main()
