"""Cutting doorways and windows."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ...core.level.graph import Graph
from ...core.modelling.openings import Piercing, frame_at, placed_opening, sill_of
from ...core.modelling.orders import box_round, order_to_cut
from ...core.modelling.partitions import THROUGH
from ...core.modelling.passages import aperture_of
from ...core.problems.errors import HammeriteError
from ..doors.adding import add_doors, openings_of, style_for
from ..doors.fitting import SMALLEST
from ..names import name_portal
from ..objects import collection_for
from ..rebuild import rebuild
from ..sync.reader import keys_of, object_of
from ..units import metres_per_unit
from .brushes import make_brush
from .fitting import reline, write_opening
from .looks import dress
from .orders import brush_boxes
from .selecting import show_new


def cut_opening(
    context: Context,
    point: Sequence[float],
    normal: Sequence[float],
    size: Sequence[float],
    *,
    offset: Sequence[float] = (0, 0),
    on_floor: bool = True,
    arched: bool = False,
    door: bool = False,
    glass: bool = False,
    name: str = "",
    select: bool = False,
) -> Object:
    """Cut through the wall at a point, and rebuild. The normal points from the room into the wall.

    The size is a width and a height, and the offset is along and up the wall. All lengths are in scene units.
    With ``glass``, it gets a pane in place of any door.
    """
    graph, name = rebuild(context), name.strip()
    if name and name in graph.portals.name:
        raise HammeriteError(f'Another opening is already called "{name}"')
    at, extent, middle = (np.array(each) * metres_per_unit(context.scene) for each in (point, size, offset))
    piercing = placed_opening(graph, frame_at(graph, at, np.array(normal)), extent, middle, on_floor, arched)
    partition, (width, height) = piercing.partition, np.ptp(piercing.outline, axis=0)
    if (door or glass) and min(width, height) < SMALLEST:
        raise HammeriteError("That opening is too small for a door or a pane")
    label = "Doorway" if piercing.on_floor else "Window" if partition.frame.upright else "Hatch"
    parent = object_of(context.scene, int(partition.near.walls.source[partition.near.main]))
    order = order_to_cut(brush_boxes(context), box_round(piercing.vertices), partition.beneath)
    obj = make_passage(context, graph, piercing, label, parent, order)
    if select:
        show_new(context, [obj])  # now, since after the rebuild it would cost an update of its own
    graph = rebuild(context, thorough=False)
    if door or glass:
        add_doors(context, graph, openings_of(context, graph, [obj])[:1], "GLASS" if glass else style_for(width))
        graph = rebuild(context, thorough=False)
    rooms = np.flatnonzero(np.isin(graph.rooms.brush, keys_of(context.scene, obj)))
    if name and len(rooms) and (row := aperture_of(graph, rooms[0])) is not None:
        name_portal(context, int(graph.portals.id[row]), name)
    return obj


def make_passage(
    context: Context, graph: Graph, piercing: Piercing, name: str, parent: Object | None, order: int
) -> Object:
    scene, frame = context.scene, piercing.partition.frame
    obj = make_brush(name, [], [], collection=collection_for(context, parent))
    sill = frame.world(np.insert(sill_of(piercing.outline), THROUGH, 0))
    world = Matrix.Translation(sill / metres_per_unit(scene)) @ Matrix(frame.axes.T).to_4x4()
    if parent:
        obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_world.inverted_safe()
    # Setting the world matrix saves an update, which takes long on a big level once an object has been added.
    obj.matrix_world = world

    settings = obj.hammerite
    settings.passage, settings.order = True, order
    settings.modelling.opening.on_floor = piercing.on_floor
    dress(obj)
    write_opening(scene, obj, piercing.vertices, piercing.faces, piercing.outline)
    # Two empty slots, which follow the wall and the floor.
    for _ in range(2):
        obj.data.materials.append(None)
    for face in obj.data.polygons:
        face.material_index = int(piercing.on_floor and face.normal.z < -0.99)
    reline(obj, graph, piercing.partition, piercing.outline)
    return obj
