"""Where the BSP build starts: a first cell for each block, and the facets clipped to it."""

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, flags
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.polygons import Polygons
from ..geometry.polyhedra import Faces, Polyhedra
from ..geometry.tolerances import ALIKE, LEVEL, ON_PLANE, TOUCH
from ..level.parts import BORDER
from .blocks import Blocks, are_cells
from .facets import Facets
from .operands import Operands
from .splitting import Origins

_AIR_FIRST = 100.0
"""A brush's own facets go before its solids', so that solids outside it cut nothing."""


class Sources(Table):
    """The facets that lie in the plane of each node."""

    node: Array
    facet: RowNumbers


class _Inside(Table):
    """The parts of facets that reach deeper into their cells than the tolerance."""

    item: RowNumbers
    """Among the contents of the blocks."""
    polygon: Polygons


def first_cells(operands: Operands, blocks: Blocks) -> tuple[Polyhedra, Mask, Sources]:
    """A convex brush that is one block is a first cell. Any other block starts from its box.

    Also return which cells are such brushes, and the sources of those.
    """
    facets, convex = operands.facets, are_cells(operands, blocks)
    rows, boxed = convex.nonzero()[0], (~convex).nonzero()[0]
    islands = operands.air.starts[operands.air_rows(blocks.brush[rows])]
    facet = operands.islands.facets.expand(islands)[1]
    own = Sources(np.arange(len(facet)), facet)
    faces = Faces(take(facets.plane, facet), facets.polygon[facet], 2 * own.node)
    shapes = Ragged(faces, operands.islands.facets.counts[islands])
    if len(boxed):
        tags = np.where(blocks.borders[boxed].ravel(), BORDER, 2 * (len(facet) + np.arange(6 * len(boxed))))
        shapes = join([shapes, polyhedra.from_boxes(blocks.box[boxed], tags)])
        shapes = shapes[join([rows, boxed]).argsort(kind="stable")]
    return shapes, convex, own


def first_fragments(
    operands: Operands, shapes: Polyhedra, boxes: Array, convex: Mask, contents: Ragged[RowNumbers]
) -> tuple[Origins, RowNumbers, Sources]:
    """Return the fragments, in the order of their cells; those cells; and the facets that lie on the cells' sides."""
    facets, cell, facet = operands.facets, contents.owners, contents.values
    # A facet within a cell that is a box needs no clipping, and its own box tells how deep it goes.
    boxed = (~convex[cell]).nonzero()[0]
    own, outer = take(facets.box, facet[boxed]).T, take(boxes, cell[boxed]).T
    within = ((own[:3] >= outer[:3]) & (own[3:] <= outer[3:])).all(axis=0)
    depths = np.concatenate([own[3:] - outer[:3], outer[3:] - own[:3]])
    shallow = depths.min(axis=0) <= TOUCH
    deep, flush = boxed[within & ~shallow], boxed[within & shallow]
    sides = shapes.starts[cell[flush]] + depths[:, within & shallow].argmin(axis=0)
    clipped, lying, faces = _clipped(facets, shapes, contents, (~flags(boxed[within], len(cell))).nonzero()[0])

    lying, sides = facet[join([flush, lying])], join([sides, faces])
    alike = np.abs(poly.dot(take(facets.plane, lying)[:, :3], take(shapes.values.plane, sides)[:, :3])) > ALIKE
    tags = shapes.values.tag[sides]
    sources = Sources(tags // 2, lying)[alike & (tags != BORDER)]

    inside = join([_Inside(deep, facets.polygon[facet[deep]]), clipped])
    inside = inside[inside.item.argsort(kind="stable")]
    facet = facet[inside.item]
    island, planes = operands.facet_islands[facet], take(facets.plane, facet)
    weights = poly.areas(inside.polygon) * np.where(operands.solid[island], 1, _AIR_FIRST)
    sloping = (np.abs(planes[:, 2]) > LEVEL) & (np.hypot(planes[:, 0], planes[:, 1]) > LEVEL)
    sculpture = np.where(sloping & ~operands.islands.convex[island], island, -1)
    return Origins(facet, planes, inside.polygon, weights, sculpture), cell[inside.item], sources


def _clipped(
    facets: Facets, shapes: Polyhedra, contents: Ragged[RowNumbers], items: RowNumbers
) -> tuple[_Inside, RowNumbers, RowNumbers]:
    """What is inside of these items of the contents. Also return each item that lies on a face, and that face."""
    cell, facet = contents.owners[items], contents.values[items]
    item, face = shapes.expand(cell)
    planes = take(shapes.values.plane, face)
    # The next block has the rest of what reaches a border, so no tolerance applies there.
    margins = np.where(shapes.values.tag.take(face) == BORDER, ON_PLANE, TOUCH)
    low, high = poly.distance_ranges(facets.polygon, facet.take(item), planes)
    lying = (low >= -TOUCH) & (high <= TOUCH)

    deep = ~flags(item[low >= -margins], len(items))
    cutting = (high > ON_PLANE) & deep[item]
    counts = np.bincount(item[cutting], minlength=len(items))
    cut, whole = counts.nonzero()[0], deep & (counts == 0)
    pieces, left = poly.clip(facets.polygon[facet[cut]], Ragged(take(planes, cutting), counts[cut]))
    piece, test = Ragged(item, shapes.counts[cell]).expand(cut[left])
    shallow = flags(piece[poly.distance_ranges(pieces, piece, take(planes, test))[0] >= -margins[test]], len(left))
    inside = [_Inside(items[whole], facets.polygon[facet[whole]]), _Inside(items[cut[left]], pieces)[~shallow]]
    return join(inside), items[item[lying]], face[lying]
