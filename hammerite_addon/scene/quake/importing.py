"""Import Quake Map: its brushes and entities, and then its rooms and doors."""

from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import ID, Context, Material, Object

from ...core.problems.blame import about
from ...core.problems.errors import HammeriteError
from ...core.quake.doors import motion_of
from ...core.quake.maps import UNITS_PER_METRE, QuakeMap, read_map
from ...core.quake.outline import Outline, outline_of
from ...core.quake.roles import Role
from ...core.steps import Steps, between
from ..finding.finding import find_rooms
from ..kinds import kind_of
from .doors import give_leaf
from .materials import ImageFolder, image_of, material_for
from .objects import Builder

_LISTED = 5
_STEP = 18
"""In map units, what a player of these games walks up. Their stairs are too steep for a person."""


@dataclass(frozen=True)
class Imported:
    objects: list[Object]
    """The map's own."""
    rooms: list[Object]
    """The air brushes that were found."""
    notes: list[str]
    """What the user should know of what was left out."""


def import_map(
    context: Context, path: Path, units_per_metre: float = UNITS_PER_METRE, textures: Path | None = None
) -> Steps[Imported]:
    """Bring in a map at the world's origin. If it cannot be read, or the work is dropped, nothing is left of it."""
    folder = ImageFolder(textures) if textures else None
    found = yield from between(0, 0.05, read_map(path, units_per_metre))
    with about(path.name):
        outline = outline_of(found, path.stem)
    made: list[ID] = []
    try:
        materials = []
        for texture in found.textures:
            materials.append(material_for(texture, folder, made))
            yield 0.05
        objects = yield from between(0.05, 0.25, Builder(context, found, materials, made).objects(outline))
        notes = _left_out(found) + (_without_images(materials) if folder else [])
        try:
            rooms = yield from between(0.25, 1, _rooms_and_doors(context, found, outline, objects))
        except HammeriteError as error:
            rooms, notes = [], [*notes, f"No rooms were found. {error}"]
    except BaseException:
        bpy.data.batch_remove(made)
        raise
    if not context.scene.hammerite.is_property_set("highest_step"):
        context.scene.hammerite.highest_step = max(_STEP / units_per_metre, context.scene.hammerite.highest_step)
    return Imported(objects, rooms, notes)


def _rooms_and_doors(context: Context, found: QuakeMap, outline: Outline, objects: list[Object]) -> Steps[list[Object]]:
    rows = [row for row, thing in enumerate(outline.things) if not thing.group.omitted]
    walls = [objects[row] for row in rows if outline.things[row].role == Role.WALL]
    if not walls:
        raise HammeriteError("The map has no walls")
    doors = {objects[row]: row for row in rows if outline.things[row].role == Role.DOOR}
    markers = [objects[row] for row in rows if outline.things[row].stands_in_play(found)]
    rooms = yield from find_rooms(context, walls, doors=list(doors), markers=markers)
    for mesh, row in doors.items():
        if kind_of(mesh) == "DOOR":
            give_leaf(context, mesh, motion_of(found, found.solids.entity[outline.solids.row(row)[0]]))
    return rooms


def _left_out(found: QuakeMap) -> list[str]:
    notes = []
    if found.patches:
        notes.append(f"Curved patches are not imported. This map has {found.patches}")
    if lines := found.degenerate:
        where = _first_few([str(line) for line in lines])
        notes.append(
            f"Degenerate brushes enclose nothing, and are left out. This map has {len(lines)}, on line {where}"
        )
    return notes


def _without_images(materials: list[Material]) -> list[str]:
    names = [material.name for material in materials if not image_of(material)]
    return [f"Textures without an image: {len(names)} ({_first_few(names)})"] if names else []


def _first_few(names: list[str]) -> str:
    return ", ".join(names[:_LISTED]) + (", ..." if len(names) > _LISTED else "")
