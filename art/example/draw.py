"""Draws the example sprite, a fox, in the format of Aseprite's export. Run it to redraw it."""

import json
import math
from pathlib import Path
from typing import Any, NamedTuple

from PIL import Image, ImageDraw, ImageFilter

SIZE, COLUMNS = 32, 10
FUR, SHADE, CREAM, INK = "#f08a3c", "#c4622a", "#fff1d8", "#2a1c26"
COAT, DARK_COAT, SCARF = "#3f8fb8", "#2b6488", "#ffd45a"

Spot = tuple[float, float]  # Pixels forwards and up, from the ground between the feet.


class Pose(NamedTuple):
    hip: float = 8
    lean: float = 0  # Pixels by which the head is ahead of the hip.
    feet: tuple[Spot, Spot] = (2, 0), (-2, 0)
    hands: tuple[Spot, Spot] = (1, -5), (-2, -5)  # From the shoulder.
    tail: float = 0
    back: float = 7  # The body's length.


def stride(step: int, reach: float) -> Pose:
    swing, lift = math.sin(step * math.tau / 6) * reach, math.cos(step * math.tau / 6) * reach / 2
    feet = (swing, max(lift, 0)), (-swing, max(-lift, 0))
    return Pose(
        7 + (step % 3 == 0), reach / 2 - 1, feet, ((-swing, -4), (swing, -4)), reach / 2 + step % 3
    )


def paddle(step: int) -> Pose:
    beat = 2 * math.sin(step * math.tau / 4)
    return Pose(10, 5, ((-6, 5 + beat), (-6, 5 - beat)), ((6, beat), (4, -3 - beat)), 2, 5)


def climb(step: int) -> Pose:
    return Pose(
        feet=((0, 3 * step), (0, 3 - 3 * step)), hands=((0, 7 - 4 * step), (0, 3 + 4 * step))
    )


# Each animation's poses, and the milliseconds for which each is shown.
FROM_EVERY_SIDE = {
    "Idle": ([Pose(), Pose(back=6, tail=1)], 420),
    "Walk": ([stride(step, 4) for step in range(6)], 75),
    "Run": ([stride(step, 6) for step in range(6)], 55),
    "Jump": ([Pose(9, 1, ((4, 4), (-3, 0)), ((5, 4), (-4, -3)), -3)], 100),
    "Fall": ([Pose(9, 0, ((3, 0), (-4, 2)), ((6, 1 + n), (-6, 2 - n)), 5) for n in (0, 1)], 90),
}
FROM_THE_SIDE = {
    "Land": ([Pose(5, 2, ((4, 0), (-4, 0)), ((4, -4), (-4, -3)), 3)], 110),
    "Dash": ([Pose(8, 6, ((-3, 3), (-8, 4)), ((-6, -2), (-7, 0)), 3, 5)], 100),
    "Crouch": ([Pose(3, 5, ((1, 0), (-3, 0)), ((2, -3), (0, -3)), -1, 1)], 100),
    "Glide": ([Pose(9, 0, ((-1, 1), (-3, 2)), ((7, 6), (-6, 6)), 3 + n) for n in (0, 2)], 120),
    "Swim": ([paddle(step) for step in range(4)], 140),
}


def draw(pose: Pose, view: str) -> Image.Image:
    """`view` is "" from the side, "Down" from the front, or "Up" from behind."""
    image = Image.new("RGBA", (SIZE, SIZE))
    pen = ImageDraw.Draw(image)

    def at(x: float, y: float) -> tuple[int, int]:
        return SIZE // 2 + round(x), SIZE - 3 - round(y)

    def limb(a: Spot, b: Spot, color: str, tip: str) -> None:
        pen.line((at(*a), at(*b)), color, 2)
        pen.rectangle((at(b[0] - 1, b[1]), at(b[0] + (not view), b[1] - 1)), tip)

    def blob(x: float, y: float, across: float, up: float, color: str) -> None:
        pen.ellipse(
            (at(round(x) - across, round(y) + up), at(round(x) + across, round(y) - up)), color
        )

    def tail() -> None:
        x = pose.tail - 2 if view else -7
        blob(x, pose.hip + pose.tail / 2, 2 if view else 4, 3 if view else 2, FUR)
        blob(x - 3 * (not view), pose.hip + pose.tail / 2 + (-2 if view else 1), 1, 1, CREAM)

    def arm_and_leg(near: bool) -> None:
        (fx, fy), (hx, hy), side = pose.feet[not near], pose.hands[not near], 1 if near else -1
        if view:
            limb((2 * side, pose.hip), (2 * side + near, fy), SHADE, INK)
            limb((4 * side, neck - 1), (5 * side + near, neck + hy + hx / 3), COAT, FUR)
        else:
            limb((0, pose.hip), (fx, fy), FUR if near else SHADE, INK)
            limb((x * 0.7, neck - 1), (x + hx, neck + hy), DARK_COAT, FUR if near else SHADE)

    x, neck = 0 if view else round(pose.lean), pose.hip + pose.back
    if view != "Up":
        tail()
    arm_and_leg(near=False)
    pen.polygon((at(-3, pose.hip - 1), at(3, pose.hip - 1), at(x + 3, neck), at(x - 3, neck)), COAT)
    arm_and_leg(near=True)
    for ear in (-4, 4) if view else (-3, 2):
        pen.polygon(
            (at(x + ear - 2, neck + 7), at(x + ear + 2, neck + 7), at(x + ear, neck + 12)), FUR
        )
        pen.line((at(x + ear, neck + 9), at(x + ear, neck + 10)), SHADE if view == "Up" else INK)
    blob(x, neck + 4, 5, 4, FUR)
    if view == "Up":
        tail()
    else:
        blob(x + (0 if view else 4), neck + 2, 3, 1, CREAM)
        pen.point(at(x + (0 if view else 7), neck + 3), INK)
        for eye in (-2, 2) if view else (2,):
            pen.line((at(x + eye, neck + 5), at(x + eye, neck + 4)), INK)
    pen.line((at(x - 3, neck), at(x + 3, neck)), SCARF)
    outlined = Image.new("RGBA", image.size)
    outlined.paste(INK, mask=image.getchannel("A").filter(ImageFilter.MaxFilter(3)))
    return Image.alpha_composite(outlined, image)


def make() -> tuple[Image.Image, dict[str, Any]]:
    wanted = [
        (name, view, *each) for name, each in FROM_EVERY_SIDE.items() for view in ("", "Up", "Down")
    ]
    wanted += [(name, "", *each) for name, each in FROM_THE_SIDE.items()]
    wanted += [("Climb", "Up", [climb(0), climb(1)], 170)]
    count = sum(len(poses) for _, _, poses, _ in wanted)
    sheet = Image.new("RGBA", (SIZE * COLUMNS, SIZE * math.ceil(count / COLUMNS)))
    frames, tags = list[dict[str, Any]](), []
    for name, view, poses, duration in wanted:
        span = {"from": len(frames), "to": len(frames) + len(poses) - 1}
        tags.append({"name": f"{name} {view}".strip(), **span, "direction": "forward"})
        for pose in poses:
            y, x = (SIZE * n for n in divmod(len(frames), COLUMNS))
            sheet.paste(draw(pose, view), (x, y))
            frames.append({"frame": {"x": x, "y": y, "w": SIZE, "h": SIZE}, "duration": duration})
    return sheet, {"frames": frames, "meta": {"image": "fox.png", "frameTags": tags}}


if __name__ == "__main__":
    picture, data = make()
    picture.save(Path(__file__).with_name("fox.png"), optimize=True)
    lines = json.dumps(data).replace('{"frame":', '\n{"frame":').replace('{"name":', '\n{"name":')
    Path(__file__).with_name("fox.json").write_text(lines + "\n", newline="\n")
