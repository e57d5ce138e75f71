"""Putting doors into openings, and making doors of the user's own meshes."""

import math
from collections.abc import Iterable, Sequence

import bpy
import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix, Vector

from ...core.level.doors import door_openings, portals_at
from ...core.level.graph import Graph
from ...core.problems.errors import HammeriteError
from ..kinds import kind_of
from ..meshes import read_positions
from ..objects import collection_for, make_entity
from ..rebuild import rebuild
from ..sync.reader import keys_of, object_of
from ..units import metres_per_unit
from .fitting import Hole, fit_door, hole_of, is_as_made
from .leaves import door_of, leaf_size, leaves_of, make_leaf

STYLES = ("HINGED", "DOUBLE", "SLIDING", "GLASS")
_SWING = math.pi / 2
_SLID_AWAY = 0.94
"""Of a sliding leaf's width. Its edge stays in sight."""
_WIDEST_LEAF = 1.4
_GLASS_LOSS_DB = 15
_MARKER = 0.02
"""The size of the door's empty, in metres, which hides it within the shut leaf."""


def add_door(
    context: Context,
    opening: Object | int,
    style: str = "HINGED",
    *,
    hinge: str = "LEFT",
    outward: bool = False,
    model: Object | None = None,
) -> Object:
    """Put a shut door into an opening, given by its passage or the id of one of its portals, and return the door.

    It opens into the smaller room unless ``outward``. The hinge, LEFT or RIGHT, is as seen when pushing it open. With a
    model, the leaves are copies of that, stretched to fit. If the opening has a door already, that gets new leaves.
    """
    graph = rebuild(context)
    if isinstance(opening, int):
        rows = graph.portal_openings[graph.portals.id == opening].tolist()
    else:
        rows = openings_of(context, graph, [opening])
    if len(rows) != 1 or rows[0] < 0:
        what = f"Portal {opening}" if isinstance(opening, int) else f'"{opening.name}"'
        raise HammeriteError(f"{what} is not one opening between rooms, so it cannot take a door")
    return add_doors(context, graph, rows, style, hinge=hinge, outward=outward, model=model)[0]


def add_doors(
    context: Context,
    graph: Graph,
    openings: Sequence[int],
    style: str = "HINGED",
    *,
    hinge: str = "LEFT",
    outward: bool = False,
    model: Object | None = None,
) -> list[Object]:
    """The same for rows of the current graph's openings. If any cannot take a door, nothing is changed."""
    sides = _sides(style, hinge)
    if model:
        _check_model(model)
    holes = [hole_of(graph, row) for row in openings]
    holes = [
        hole_of(graph, row, way=-hole.axes[1]) if outward else hole for row, hole in zip(openings, holes, strict=True)
    ]
    if not all(hole.takes_a_leaf for hole in holes):
        raise HammeriteError("That opening is too small for a door")
    hung = door_openings(graph)
    present = [_replaceable(context, graph, np.flatnonzero(hung == row).tolist()) for row in openings]
    doors = []
    for row, hole, door in zip(openings, holes, present, strict=True):
        if door:
            _remove_leaves(door)
        doors.append(door or _new_door(context, graph, row))
        furnish(context, doors[-1], hole, style, sides, model)
    return doors


def style_for(width: float) -> str:
    """The usual one for an opening of so many metres."""
    return "DOUBLE" if width > _WIDEST_LEAF else "HINGED"


def openings_of(context: Context, graph: Graph, objects: Iterable[Object]) -> list[int]:
    """The rows of the openings that these objects point to: those of passages and doors, or else between rooms."""
    objects = list(objects)
    chosen = np.isin(graph.rooms.brush, [key for obj in objects for key in keys_of(context.scene, obj)])
    passages = graph.openings.passages
    names = {door.name for door in map(door_of, objects) if door}
    of_doors = door_openings(graph)[np.array([door.name in names for door in graph.entities.doors], bool)]
    found = np.concatenate([passages.owners[chosen[passages.values]], of_doors])
    found = found if len(found) else graph.portal_openings[chosen[graph.portal_rooms].all(axis=1)]
    return np.unique(found[found >= 0]).tolist()


def opening_at(context: Context, graph: Graph, point: Sequence[float]) -> int | None:
    """The row of the opening that a point, in scene units, is in or beside."""
    (portal,) = portals_at(graph, np.array([point], float) * metres_per_unit(context.scene))
    return int(graph.portal_openings[portal]) if portal >= 0 else None


def hang_mesh(
    context: Context, obj: Object, slide: Sequence[float] = (0, 0, 0), turn: float = 0, hinge: Sequence[float] = ()
) -> Object:
    """Make an object the leaf of a new door, just as it stands, which counts as shut. Return the door.

    Wide open, it has moved by ``slide`` and turned by ``turn`` radians about the vertical through ``hinge``, which is
    its own origin by default. Those are in the world's space, in scene units. Only the object's parent is changed.
    """
    _check_model(obj)
    if not obj.is_editable or door_of(obj):
        raise HammeriteError(f'"{obj.name}" is {"part of a door already" if door_of(obj) else "linked"}')
    world = _world_matrix(obj)
    points = np.array(obj.bound_box) if obj.modifiers else read_positions(obj.data)
    middle = world @ Vector((points.min(axis=0) + points.max(axis=0)) / 2)
    door, leaf = make_entity(context, "DOOR", obj), _new_leaf(context, obj, None)
    door.location, door.parent, door.hammerite.door.size = middle, obj.parent, leaf_size(points, np.array(world))
    door.matrix_parent_inverse = _world_matrix(obj.parent).inverted_safe() if obj.parent else Matrix()
    make_leaf(leaf, door)
    pivot = Vector(hinge) if len(hinge) else world.translation
    leaf.location, leaf.hammerite.leaf.slide, leaf.hammerite.leaf.turn = pivot - middle, slide, turn
    obj.parent, obj.matrix_parent_inverse = leaf, Matrix.Translation(-pivot) @ world @ obj.matrix_basis.inverted_safe()
    return door


def hang_mesh_as(context: Context, obj: Object, style: str, *, hinge: str = "LEFT", outward: bool = False) -> Object:
    """``hang_mesh``, with the motion of a style. The mesh is hinged at an upright edge, or slides by its own width."""
    if style == "DOUBLE":
        raise HammeriteError("One mesh makes one leaf. Hang each leaf of a pair as a hinged door of its own")
    _check_model(obj)
    (side,) = _sides(style, hinge)
    corners = np.array([obj.matrix_world @ Vector(corner) for corner in obj.bound_box])
    edges = (corners[[1, 3, 4]] - corners[0]) * (1, 1, 0)
    across = max(edges, key=np.linalg.norm) * (-1 if outward else 1)
    return hang_mesh(
        context,
        obj,
        slide=across * side * _SLID_AWAY * (style == "SLIDING"),
        turn=-side * _SWING * (style == "HINGED"),
        hinge=corners.mean(axis=0) + across * side / 2,
    )


def remove_door(door: Object) -> None:
    """With the leaves that were made for it. The user's own objects stay, where they are when it is shut."""
    world = door.matrix_world.copy()
    kept = [(child, child.matrix_world.copy()) for child in door.children if not child.hammerite.leaf.enabled]
    for leaf in leaves_of(door):
        if leaf.object.hammerite.leaf.look != "MODEL":
            kept += [(child, world @ leaf.shut @ child.matrix_local) for child in leaf.object.children]
    for child, matrix in kept:
        child.parent, child.matrix_world = door.parent, matrix
    _remove_leaves(door)
    bpy.data.objects.remove(door)


def _sides(style: str, hinge: str) -> tuple[int, ...]:
    """One for each leaf."""
    for what, choice, choices in (("style", style, STYLES), ("hinge", hinge, ("LEFT", "RIGHT"))):
        if choice not in choices:
            raise HammeriteError(f"A door has no {what} {choice!r}. Choose from {', '.join(choices)}.")
    return (-1, 1) if style == "DOUBLE" else (-1,) if hinge == "LEFT" else (1,)


def _check_model(obj: Object) -> None:
    if obj.type != "MESH" or kind_of(obj) != "NONE" or not obj.data.vertices:
        raise HammeriteError(f'"{obj.name}" cannot be a leaf: that takes an ordinary mesh')


def _world_matrix(obj: Object) -> Matrix:
    """An importer hangs many new objects, and updating the scene for each would be slow."""
    return obj.matrix_world.copy() if obj.parent or obj.constraints else obj.matrix_basis.copy()


def _replaceable(context: Context, graph: Graph, rows: list[int]) -> Object | None:
    """The object of an opening's doors, given by their rows, if it has any. Its leaves must be ours to replace."""
    if not rows:
        return None
    name = graph.entities.doors[rows[0]].name
    door = context.scene.objects.get(name)
    ours = door and door.type == "EMPTY" and door.is_editable and not door.override_library
    if len(rows) > 1 or not ours or not all(is_as_made(leaf.object) for leaf in leaves_of(door)):
        raise HammeriteError(f'"{name}" is in that opening already, and is your own work. Remove it first')
    return door


def _new_door(context: Context, graph: Graph, opening: int) -> Object:
    """It is a child of the opening's passage or smaller room, and goes where that goes."""
    passages, rooms = graph.openings.passages.row(opening), graph.portal_rooms[graph.openings.portals.row(opening)[0]]
    room = passages[0] if len(passages) else rooms[graph.priority[rooms].argmin()]
    parent = object_of(context.scene, int(graph.rooms.brush[room]))
    door = make_entity(context, "DOOR", parent)
    door.parent = parent
    return door


def furnish(
    context: Context, door: Object, hole: Hole, style: str, sides: Sequence[int] = (), model: Object | None = None
) -> None:
    """Give leaves to a door that has none, and move it into the hole."""
    leaves, sides = [], sides or _sides(style, "LEFT")
    door.empty_display_size = _MARKER / metres_per_unit(context.scene)
    for side in sides:
        leaf = _new_leaf(context, door, None if model else bpy.data.meshes.new("Door Leaf"))
        make_leaf(leaf, door)
        settings, width = leaf.hammerite.leaf, hole.measures[0] / metres_per_unit(context.scene)
        settings.look = "MODEL" if model else "GLAZED" if style == "GLASS" else "PANELLED"
        settings.side, settings.share = side, 1 / len(sides)
        settings.turn = -side * _SWING * (style in ("HINGED", "DOUBLE"))
        settings.slide.x = side * width * _SLID_AWAY * (style == "SLIDING")
        if model:
            copy = model.copy()
            copy.animation_data_clear()
            copy.parent, copy.matrix_parent_inverse, copy.hide_viewport, copy.hide_render = leaf, Matrix(), False, False
            leaf.users_collection[0].objects.link(copy)
        leaves.append(leaf)
    if style == "GLASS":
        door.hammerite.door.loss_db, door.hammerite.door.openness = _GLASS_LOSS_DB, 0
    elif door.hammerite.door.loss_db == _GLASS_LOSS_DB:
        door.hammerite.door.property_unset("loss_db")
    if model:
        context.view_layer.update()  # for the copies' bounds
    fit_door(context.scene, door, leaves, hole)


def _new_leaf(context: Context, companion: Object, mesh: bpy.types.Mesh | None) -> Object:
    leaf = bpy.data.objects.new("Door Leaf", mesh)
    leaf.empty_display_type, leaf.empty_display_size = "SINGLE_ARROW", 0.3 / metres_per_unit(context.scene)
    collection_for(context, companion).objects.link(leaf)
    return leaf


def _remove_leaves(door: Object) -> None:
    for obj, *_ in leaves_of(door):
        copies = obj.children if obj.hammerite.leaf.look == "MODEL" else ()
        bpy.data.batch_remove([obj, *copies, *([obj.data] if obj.data and obj.data.users == 1 else [])])
