"""The cost of a tick in a game's own space, with its step, by how finely the floor is tiled."""

from itertools import product

import pymunk
from tick import CHECKOUT
from yardstick import compare, machine

from sandbox import Command, EmbeddedMotor


def measure(name: str, width: float, height: float) -> None:
    space = pymunk.Space()
    for column, row in product(range(round(160 / width)), range(round(6.4 / height))):
        left, top = column * width - 80, -row * height
        box = pymunk.BB(left, top - height, left + width, top)
        space.add(pymunk.Poly.create_box_bb(space.static_body, box))
    player = EmbeddedMotor(space, workspace=CHECKOUT, hot_reload=False)

    def there_and_back() -> int:
        for way in [1] * 100 + [-1] * 100:
            player.step(Command((way, 0)))
            space.step(player.dt)
        return 200

    cost, ratio = compare({name: there_and_back}, rounds=9)[name]
    print(f"{cost * 1e3:.2f} ms ({ratio:.0f}x)  {name}")


if __name__ == "__main__":
    print(machine())
    measure("one box", 160, 6.4)
    measure("1 m tiles", 1, 1)
    measure("0.32 m tiles", 0.32, 0.32)
