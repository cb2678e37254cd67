"""Guesses about a map as a whole: how it is seen, and what is solid when no name says."""

from sandbox.files.text import find_name
from sandbox.levels.model import View
from sandbox.maps.meanings import Meanings
from sandbox.maps.names import mentions, usual_meaning
from sandbox.maps.sidecar import Sidecar
from sandbox.maps.sketch import Layer, Sketch

_SIDE_WORDS = "platform ladder oneway semisolid slope sky cloud parallax"
_SURELY_TOP_DOWN_WORDS = "fringe canopy overhead aboveplayer belowplayer carpet furniture"
_TOP_DOWN_WORDS = "roof above below over bottom road"
_SOLID_IF_NOTHING_IS = "foreground fg main world level map stage"
_NEARLY_ALL = 0.85


def guess_view(sketch: Sketch, sidecar: Sidecar) -> tuple[View, str]:
    """Return the view and the reason for it. The surest signs come first."""
    if stated := find_name(str(sketch.label.values.get("view")), View):
        return View(stated), "the map's own view property"
    titles = sketch.path.stem, *sketch.label.names
    if mentions(titles, "topdown overworld rpg"):
        return View.TOP_DOWN, "from its name"
    if mentions(titles, "platformer sidescroller"):
        return View.SIDE, "from its name"
    meanings = Meanings(View.SIDE, sidecar)
    filled = [layer for layer in sketch.layers if layer.items]
    for layer in filled:
        if _coverage(layer, sketch) > _NEARLY_ALL and _is_floor(layer):
            return View.TOP_DOWN, f"{layer.name} covers the map like a floor"
    items = [item for layer in filled for item in layer.items]
    layer_names = [layer.name for layer in filled]
    labels = {label for item in items for label in (item.label, item.tile)}
    for name in (*layer_names, *sorted(name for label in labels for name in label.names)):
        if mentions([name], _SIDE_WORDS):
            return View.SIDE, f"it has {name}"
    for name in layer_names:
        if mentions([name], _SURELY_TOP_DOWN_WORDS):
            return View.TOP_DOWN, f"it has {name}"
    if any(_lies_low(layer, sketch) for layer in filled):
        return View.SIDE, "its tiles lie along the bottom"
    for name in layer_names:
        if mentions([name], _TOP_DOWN_WORDS):
            return View.TOP_DOWN, f"it has {name}"
    if any(_coverage(layer, sketch) > _NEARLY_ALL for layer in _unknown(filled, meanings)):
        return View.TOP_DOWN, "a layer covers the map like a floor"
    return View.SIDE, "nothing suggests top-down"


def likely_solids(sketch: Sketch, view: View, sidecar: Sidecar) -> set[str]:
    """Name the layers to take as solid in a map where nothing is."""
    unknown = _unknown(sketch.layers, Meanings(view, sidecar))
    partial = [layer for layer in unknown if layer.tiles and _coverage(layer, sketch) < 1]
    if grids := {layer.name for layer in partial if layer.is_int_grid}:
        return grids
    if view is View.SIDE and partial:
        return {max(partial, key=lambda layer: _likeness_to_ground(layer, sketch)).name}
    return {
        layer.name
        for layer in unknown
        if any(not (item.sprites or item.text or item.label.names) for item in layer.objects)
    }


def _likeness_to_ground(layer: Layer, sketch: Sketch) -> tuple[bool, bool, int]:
    return mentions([layer.name], _SOLID_IF_NOTHING_IS), _lies_low(layer, sketch), layer.cell_count


def _unknown(layers: list[Layer], meanings: Meanings) -> list[Layer]:
    def has_unknown(layer: Layer) -> bool:
        return any(meanings.of(item, layer).source == "nothing" for item in layer.items)

    return list(filter(has_unknown, layers))


def _is_floor(layer: Layer) -> bool:
    if layer.is_int_grid:
        return any(mentions(item.tile.names, "floor") for item in layer.items)
    named = usual_meaning([layer.name])
    return not layer.is_backdrop and named is not None and named[0] == "ground"


def _coverage(layer: Layer, sketch: Sketch) -> float:
    (width, height), (left, top, right, bottom) = layer.cells.size, sketch.extent
    return layer.cell_count * width * height / max((right - left) * (bottom - top), 1)


def _lies_low(layer: Layer, sketch: Sketch) -> bool:
    """Say whether a layer's last row is well filled and its first is not."""
    cells, (left, top, right, bottom) = layer.cells, sketch.extent
    first, last = (
        len(cells.rows.get(int((y - cells.origin[1]) // cells.size[1]), ())) * cells.size[0]
        for y in (top, bottom - 1)
    )
    return last > (right - left) / 2 and first < last / 4
