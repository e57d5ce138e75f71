"""Adding brushes that work where they are put."""

import numpy as np
from bpy.types import Context, Material, Object
from mathutils import Matrix, Vector

from ...core.level.graph import Graph
from ...core.modelling.openings import stairwell_over
from ...core.modelling.orders import BrushBoxes, box_round
from ...core.modelling.partitions import HEADROOM
from ...core.modelling.shapes import Shape
from ...core.problems.errors import HammeriteError
from ..rebuild import rebuild
from ..sync.reader import keys_of
from ..units import metres_per_unit
from .brushes import make_brush
from .editing import base_brush
from .openings import make_passage
from .orders import brush_boxes, order_for


def add_brush(
    context: Context,
    name: str,
    shape: Shape,
    kind: str = "AIR",
    matrix: Matrix | None = None,
    material: Material | None = None,
) -> Object:
    """Make a brush of one of ``core.modelling.shapes``, in scene units, with the order that it needs there."""
    matrix = matrix or Matrix.Identity(4)
    points = np.array([matrix @ Vector(vertex) for vertex in shape[0]]) * metres_per_unit(context.scene)
    order = order_for(context, kind, points)
    obj = make_brush(name, *shape, kind)
    obj.matrix_world, obj.hammerite.order = matrix, order
    if material:
        obj.data.materials.append(material)
    return obj


def add_stairs(
    context: Context, shape: Shape, matrix: Matrix, headroom: float | None = None, material: Material | None = None
) -> Object:
    """Make a solid flight and, if it reaches a ceiling that has a room over it, cut its well."""
    # Blender is slow to update a big scene once an object has been added, so all that needs an update comes first.
    graph = rebuild(context)
    boxes = brush_boxes(context)
    stairs = add_brush(context, "Stairs", shape, "SOLID", matrix, material)
    _cut_well(context, graph, boxes, stairs, headroom)
    return stairs


def cut_well(context: Context, stairs: Object, headroom: float | None = None) -> Object:
    """Cut a hatch over solid stairs or a ramp, as far as they have less than this headroom, in scene units."""
    graph = rebuild(context)
    if (well := _cut_well(context, graph, brush_boxes(context), stairs, headroom)) is None:
        raise HammeriteError(f'"{stairs.name}" reaches no ceiling that has a room over it')
    return well


def _cut_well(
    context: Context, graph: Graph, boxes: BrushBoxes, stairs: Object, headroom: float | None
) -> Object | None:
    metres = HEADROOM if headroom is None else headroom * metres_per_unit(context.scene)
    if (piercing := stairwell_over(graph, base_brush(context.scene, stairs), metres)) is None:
        return None
    others = boxes[~np.isin(boxes.key, keys_of(context.scene, stairs))].overlapping(box_round(piercing.vertices))
    # The top steps stand in the well, so it must not cut them.
    order = int((others.order[others.solid] + 1).max(initial=stairs.hammerite.order))
    stairs.hammerite.order = order
    return make_passage(context, graph, piercing, "Well", stairs, order)
