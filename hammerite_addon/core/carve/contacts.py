"""Where cells of one brush touch: across a node of the BSP, or across the border between two blocks."""

import secrets

import numpy as np

from ..arrays.indexing import Array, Mask, RowNumbers, among, distinct, flags, group_rows, sum_by
from ..arrays.table import Ragged, Table, join, take
from ..geometry import polygons as poly
from ..geometry.boxes import aabb_overlaps, along_normals, bounds, grown
from ..geometry.coplanar import shared
from ..geometry.polygons import Polygons
from ..geometry.polyhedra import Faces
from ..geometry.tolerances import ON_PLANE, SAME_PLACE, SLIVER, TOUCH
from ..level.parts import BORDER, Parts, Seams
from ..level.tables import Links


class Contacts(Table):
    faces: RowNumbers
    """(contacts, 2). The polygon lies on the first."""
    polygon: Polygons
    area: Array
    width: Array


class _Borders(Table):
    face: Faces
    part: RowNumbers
    cell: Array


def contacts(faces: Faces, boxes: Array, sheets: Array, behind: Mask, in_front: Mask) -> Contacts:
    """What the faces behind each sheet share with those in front of it. Sheets are numbered from 0."""
    count = sheets.max(initial=0) + 1
    one = (behind & flags(sheets[in_front], count)[sheets]).nonzero()[0]
    other = (in_front & flags(sheets[behind], count)[sheets]).nonzero()[0]
    reach = along_normals(take(boxes, one), take(faces.plane, one), TOUCH, ON_PLANE)
    first, second = aabb_overlaps(reach, take(boxes, other), sheets[one], sheets[other])
    one, other = one[first], other[second]
    patches, pairs = shared(faces.polygon, faces.plane, one, other)
    areas = poly.areas(patches)
    return Contacts(np.stack([one[pairs], other[pairs]], axis=1), patches, areas, poly.widths(patches, areas))


def find_seams(old: Parts, kept: Mask, fresh: Parts) -> Seams:
    """Where the fresh parts meet each other, and the old ones that are kept."""
    rows = (kept & among(old.brush, fresh.brush)).nonzero()[0]
    rows = rows[distinct(aabb_overlaps(grown(fresh.box, TOUCH), old.box[rows])[1])]
    keys, brushes = join([old.key[rows], fresh.key]), old.brush[rows]
    borders = join([_borders(old.cells[rows], 0), _borders(fresh.cells, len(rows))])
    faces, part, cell = borders.face, borders.part, borders.cell
    axis, sign = np.abs(faces.plane[:, :3]).argmax(axis=1), faces.plane[:, :3].sum(axis=1)
    sheets = group_rows(join([brushes, fresh.brush])[part], axis, faces.plane[:, 3] * sign)[0]
    found = contacts(faces, bounds(faces.polygon), sheets, sign > 0, sign < 0)
    found = found[(found.width > SAME_PLACE) & (part[found.faces] >= len(rows)).any(axis=1)]

    ends = keys[part[found.faces]]
    seam, first = group_rows(*ends.T)
    links = Links(cell[found.faces], take(faces.plane, found.faces[:, 0]), found.polygon)
    return Seams(
        parts=ends[first],
        area=sum_by(seam, found.area * (found.width > SLIVER), len(first)),
        center=poly.middles(found.polygon[first]),
        revision=np.full(len(first), secrets.randbits(62), np.int64),
        links=Ragged.grouped(links, seam, len(first)),
    )


def _borders(cells: Ragged[Ragged[Faces]], first_part: int) -> _Borders:
    rows = (cells.values.values.tag == BORDER).nonzero()[0]
    cell = cells.values.starts.searchsorted(rows, "right") - 1
    part = cells.owners[cell]
    return _Borders(cells.values.values[rows], first_part + part, cell - cells.starts[part])
