"""The shape and the label of a Tiled object, whether it is on a map or on a tile."""

from sandbox.levels.art import Frame
from sandbox.maps.sketch import Figure, Label, ellipse, label
from sandbox.maps.tiled import schema


def label_of(thing: schema.Object) -> Label:
    return label(thing.class_name or thing.type, thing.name, properties=thing.values)


def figure_of(thing: schema.Object) -> Figure:
    place, turn = (thing.x, thing.y), thing.rotation or 0.0
    if points := thing.polygon or thing.polyline:
        axes = Frame.upright(0, 0, 1, 1).moved(place, turn)
        placed = tuple(axes.at(point.x, point.y) for point in points)
        return Figure("polygon" if thing.polygon else "line", placed)
    if thing.point or not (thing.width or thing.height):
        return Figure("point", (place,))
    frame = Frame.upright(0, 0, thing.width or 0, thing.height or 0).moved(place, turn)
    if not (thing.width and thing.height):
        return Figure("line", (frame.at(0, 0), frame.at(1, 1)))
    return ellipse(frame) if thing.ellipse else Figure("polygon", frame.corners)
