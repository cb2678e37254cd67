"""From an editor's file to a level: read it, decide what things are, merge, measure, build."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sandbox.files.images import image_size
from sandbox.files.problems import shorten
from sandbox.files.text import find_name
from sandbox.levels.art import Art, Frame
from sandbox.levels.model import Level, Sign, View
from sandbox.levels.toml_level import refuse_crowds
from sandbox.maps import notes
from sandbox.maps.building import Builder, fence
from sandbox.maps.gathering import Gathered, Marker, Piece, gather
from sandbox.maps.guessing import guess_view, likely_solids
from sandbox.maps.ldtk.choosing import NoSuchLevelError, project_of
from sandbox.maps.ldtk.reader import is_ldtk, read_ldtk
from sandbox.maps.meanings import Meanings
from sandbox.maps.roles import Role
from sandbox.maps.sidecar import Sidecar, read_sidecar
from sandbox.maps.sketch import Figure, Item, Sketch, extent_of
from sandbox.maps.sources import Sources
from sandbox.maps.survey import Survey
from sandbox.maps.tiled.reader import read_tiled
from sandbox.maps.tiled.syntax import parse_document

_FROM_SIDECAR = "as the sidecar says"


def import_map(path: Path, choice: str, sources: Sources) -> Level:
    if path.suffix.lower() == ".ldtkl":
        path, choice = project_of(path, sources)
    sidecar = read_sidecar(path, sources)
    sketch = _read_sketch(path, choice, sidecar, sources)
    if choice and not _is_sidecars_level(sketch, sidecar):
        sidecar = replace(sidecar, spawn=None, goal=None)
    view, why_view, found = _interpret(sketch, sidecar)
    found.pieces += _goal(sketch, sidecar)
    marker = _spawn_marker(sketch, sidecar, found)
    scale, spawn = Survey(sketch, view, found.pieces).scale_and_spawn(marker, sidecar.scale)

    metres_per_pixel = scale / sketch.tile[1]
    builder = Builder(metres_per_pixel, path)
    things = builder.things(found.pieces + (fence(sketch) if view is View.TOP_DOWN else []))
    refuse_crowds(len(things) + len(found.signs), 0, path)
    art, missing = _art(sketch, found, metres_per_pixel)

    in_tiles = [round(at / size, 3) for at, size in zip(spawn, sketch.tile, strict=True)]
    why_spawn = marker.name if marker else "there is no spawn, so this is a free place"
    remarks = [
        *found.complaints,
        *([f"Shapes left out for having no area: {builder.dropped}"] if builder.dropped else []),
        *([f"Images not found or not readable: {shorten(missing, 200)}"] if missing else []),
    ]
    lines = (
        *notes.heading(sketch),
        notes.setting("view", view, why_view),
        notes.setting(
            "scale", scale, f"metres a tile, {_FROM_SIDECAR if sidecar.scale else 'guessed'}"
        ),
        notes.remark(notes.setting("spawn", in_tiles, f"in tiles: {why_spawn}")),
        *notes.meanings(found),
        *notes.unused_overrides(sketch, sidecar),
        *map(notes.remark, remarks),
    )
    signs = tuple(_sign(item, builder) for item in found.signs)
    return Level(view, builder.point(spawn), sidecar.gravity, things, signs, art=art, notes=lines)


def _read_sketch(path: Path, choice: str, sidecar: Sidecar, sources: Sources) -> Sketch:
    document = parse_document(sources.text(path), path)
    try:
        if is_ldtk(document):
            return read_ldtk(document, path, choice or sidecar.level, sources)
        if choice or sidecar.level:
            raise NoSuchLevelError("is not an LDtk project, so it has no levels to choose", path)
    except NoSuchLevelError as error:
        if choice:
            raise
        raise sidecar.file.error(("level",), f"{path.name} {error.problem.cause}") from None
    return read_tiled(document, path, sources)


def _interpret(sketch: Sketch, sidecar: Sidecar) -> tuple[View, str, Gathered]:
    view, reason = (sidecar.view, _FROM_SIDECAR) if sidecar.view else guess_view(sketch, sidecar)
    found = gather(sketch, view, Meanings(view, sidecar))
    if not found.has_solids and (assumed := likely_solids(sketch, view, sidecar)):
        found = gather(sketch, view, Meanings(view, sidecar, assumed))
    if not found.has_solids and view is View.SIDE and not sidecar.view:
        view, reason = View.TOP_DOWN, "from the side there would be nothing to stand on"
        found = gather(sketch, view, Meanings(view, sidecar))
    return view, reason, found


def _is_sidecars_level(sketch: Sketch, sidecar: Sidecar) -> bool:
    place = sketch.choices.index(sketch.chosen) if sketch.chosen in sketch.choices else 0
    names = sketch.chosen, sketch.chosen.rpartition(".")[2], str(place)
    return bool(find_name(sidecar.level or "0", names))


def _goal(sketch: Sketch, sidecar: Sidecar) -> list[Piece]:
    """Return a zone two tiles square about the sidecar's goal, if it has one."""
    if sidecar.goal is None:
        return []
    (x, y), (width, height) = sidecar.goal, sketch.tile
    frame = Frame.upright((x - 1) * width, (y - 1) * height, 2 * width, 2 * height)
    return [Piece(Role("zone", frozenset({"goal"})), frame.corners)]


def _spawn_marker(sketch: Sketch, sidecar: Sidecar, found: Gathered) -> Marker | None:
    if sidecar.spawn:
        place = sidecar.spawn[0] * sketch.tile[0], sidecar.spawn[1] * sketch.tile[1]
        return Marker(Item(Figure("point", (place,))), _FROM_SIDECAR, rank=0)
    return min(found.spawns, key=lambda marker: marker.rank, default=None)


def _sign(item: Item, builder: Builder) -> Sign:
    left, top, right, bottom = extent_of(item.outline.points)
    return Sign(builder.point(((left + right) / 2, (top + bottom) / 2)), item.text)


def _art(sketch: Sketch, found: Gathered, metres_per_pixel: float) -> tuple[Art, str]:
    """Return the art, and the names of the images that it lacks."""
    groups = [*found.riders.values()]
    for layer in found.art:
        groups += layer.sprites, *layer.stamps.values()
    paths = {sprite.picture.path for sprites in groups for sprite in sprites}
    saved_at = {}
    for path in filter(image_size, paths):
        with suppress(OSError):
            saved_at[path] = path.stat().st_mtime_ns
    art = Art(tuple(found.art), found.riders, metres_per_pixel, sketch.background, saved_at)
    return art, ", ".join(sorted(path.name for path in paths - saved_at.keys()))
