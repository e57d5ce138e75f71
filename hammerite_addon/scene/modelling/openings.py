"""Cutting doorways and windows."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Context, Object
from mathutils import Matrix

from ...core.level.graph import Graph, is_sky
from ...core.modelling.openings import Cut, partition_at, plan_cut, sill_of
from ...core.modelling.partitions import THROUGH, UP
from ...core.modelling.passages import aperture_of, order_above_solids
from ...core.modelling.picking import wall_on_ray
from ...core.problems.errors import HammeriteError
from ..meshes import materials_by_name
from ..names import name_portal
from ..rebuild import rebuild
from ..sync.reader import keys_of, object_of
from ..units import metres_per_unit
from .brushes import collection_for, make_brush
from .entities import hang_door
from .fitting import write_opening
from .looks import dress
from .materials import paint_faces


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
    name: str = "",
) -> Object:
    """Cut through the wall at a point, and rebuild. The normal points from the room into the wall.

    The size is a width and a height, and the offset is along and up the wall. All lengths are in scene units.
    """
    graph, name = rebuild(context), name.strip()
    if name and name in graph.portals.name:
        raise HammeriteError(f'Another opening is already called "{name}"')
    at, extent, middle = (np.array(each) * metres_per_unit(context.scene) for each in (point, size, offset))
    partition = partition_at(graph, at, np.array(normal), 2 * (extent.max() + np.abs(middle).max()))
    obj = _make_passage(context, graph, plan_cut(partition, extent, middle, on_floor, arched))
    if door:
        hang_door(context, obj)
    graph = rebuild(context)
    rooms = np.flatnonzero(np.isin(graph.rooms.brush, keys_of(context.scene, obj)))
    if name and len(rooms) and (row := aperture_of(graph, rooms[0])) is not None:
        name_portal(context, int(graph.portals.id[row]), name)
    return obj


def _make_passage(context: Context, graph: Graph, cut: Cut) -> Object:
    """It is a child of the brush whose wall it goes through."""
    scene, frame, near = context.scene, cut.partition.frame, cut.partition.near
    parent = object_of(scene, int(near.walls.source[near.main]))
    name = "Doorway" if cut.on_floor else "Window" if frame.upright else "Hatch"
    obj = make_brush(name, [], [], collection=collection_for(context, parent))
    sill = frame.world(np.insert(sill_of(cut.outline), THROUGH, 0))
    world = Matrix.Translation(sill / metres_per_unit(scene)) @ Matrix(frame.axes.T).to_4x4()
    if parent:
        obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_world.inverted_safe()
    # Setting the world matrix saves an update, which takes long on a big level once an object has been added.
    obj.matrix_world = world

    settings = obj.hammerite
    settings.passage, settings.order = True, order_above_solids(graph)
    settings.modelling.opening.on_floor = cut.on_floor
    dress(obj)
    write_opening(scene, obj, cut.vertices, cut.faces, cut.outline)
    _line(obj, graph, cut)
    return obj


def _line(obj: Object, graph: Graph, cut: Cut) -> None:
    """The reveal takes the wall's material, and a threshold the floor's."""
    near, frame, polygons = cut.partition.near, cut.partition.frame, obj.data.polygons
    linings: list[tuple[int, Sequence[int]]] = [(near.walls.material[near.main], range(len(polygons)))]
    beside_sill = frame.world(np.insert(sill_of(cut.outline), THROUGH, 0) + np.array([0, -0.01, 0.01]))
    if cut.on_floor and (floor := wall_on_ray(graph, beside_sill, -frame.axes[UP])):
        threshold = [face.index for face in polygons if face.normal.z < -0.99]
        linings.append((graph.rooms.walls.values.material[floor.wall], threshold))
    for number, faces in linings:
        name = graph.materials[number]
        paint_faces(obj, faces, None if is_sky(name) else materials_by_name().get(name))
