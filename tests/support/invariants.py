"""What must hold of any carve, checked against manifold3d and by casting rays."""

from dataclasses import replace

import numpy as np
import pytest
from manifold3d import Manifold, Mesh64, OpType

from hammerite_addon.core.arrays.indexing import components, sum_by
from hammerite_addon.core.carve import validate
from hammerite_addon.core.geometry import polygons as poly
from hammerite_addon.core.geometry import polyhedra
from hammerite_addon.core.geometry.stitch import loose_edges
from hammerite_addon.core.level.shell import sealed_shell
from support.levels import moved, shift

TOLERANCE = 1e-3


def triangles_of(brush):
    points = brush.mesh.vertices @ brush.matrix[:3, :3].T + brush.matrix[:3, 3]
    triangles = brush.mesh.corners[brush.mesh.triangles]
    return points, triangles[:, ::-1] if np.linalg.det(brush.matrix) < 0 else triangles


def manifold_of(brush):
    """The union of the brush's islands."""
    points, triangles = triangles_of(brush)
    island = components(len(points), triangles[:, :2].ravel(), triangles[:, 1:].ravel())[triangles[:, 0]]
    parts = [Mesh64(points, np.ascontiguousarray(triangles[island == each], np.uint64)) for each in np.unique(island)]
    return Manifold.batch_boolean([Manifold(part) for part in parts], OpType.Add)


def expected_air(brushes):
    """For each air brush's name, what manifold3d leaves of it."""
    shapes = [(brush, manifold_of(brush)) for brush in brushes]
    return {
        air.name: Manifold.batch_boolean(
            [shape, *[solid for brush, solid in shapes if brush.solid and brush.order >= air.order]], OpType.Subtract
        )
        for air, shape in shapes
        if not air.solid
    }


def check_volumes(graph, air):
    for name, shape in air.items():
        volume = graph.rooms.volume[graph.room_brushes.name == name].sum()
        assert abs(volume - shape.volume()) <= TOLERANCE * shape.surface_area() + 1e-9, f"volume of {name}"


def shell_triangles(graph):
    shell = sealed_shell(graph.rooms)
    return shell, shell.vertices[shell.faces.values[poly.fan_triangles(shell.faces)]]


def check_shell(graph, air, rng):
    shell, triangles = shell_triangles(graph)
    assert not len(loose_edges(shell.faces)), "the shell has an open edge"
    corners = np.sort(shell.faces.values.reshape(-1, 3), axis=1)
    assert np.diff(corners).all(), "a triangle of the shell has a vertex twice"
    assert len(np.unique(corners, axis=0)) == len(corners), "the shell has a triangle twice"
    union = Manifold.batch_boolean(list(air.values()), OpType.Add)
    local = triangles - (triangles[:, 0].mean(axis=0) if len(triangles) else 0)
    volume = -np.einsum("ij,ij", local[:, 0], np.cross(local[:, 1], local[:, 2])) / 6
    surface = sum(shape.surface_area() for shape in air.values())
    assert abs(volume - union.volume()) <= TOLERANCE * surface + 1e-9, "volume within the shell"
    deep = polyhedra.depths(polyhedra.planes_of(graph.cells), graph.rooms.cells.starts, _starts(graph)) > 0.01
    for start in _starts(graph)[deep][:6]:
        assert _windings(triangles, start, rng.normal(size=(8, 3))).tolist() == [1] * 8, "a ray leaks"


def _starts(graph):
    """Off the middle of each room's first cell, where other rooms' walls tend to be."""
    return poly.middles(polyhedra.corners(graph.cells))[graph.rooms.cells.starts] + (0.0043, 0.0057, 0.0031)


def _windings(triangles, start, ways):
    """How many more times each ray goes out through the shell than in."""
    a, b, c = (triangles[:, corner] - start for corner in range(3))
    sides = np.stack([np.cross(a, b), np.cross(b, c), np.cross(c, a)]) @ ways.T
    turn = np.sign(np.einsum("ij,ij->i", a, np.cross(b, c)))[:, None]
    return -(turn * (sides * turn > 0).all(axis=0)).sum(axis=0).astype(int)


def check_all(carving, brushes, rng):
    graph = carving.graph
    assert not [each for each in graph.diagnostics if each.severity == "error"]
    air = expected_air(brushes)
    check_volumes(graph, air)
    validate(carving)
    check_shell(graph, air, rng)


def assert_alike(first, second):
    for topic in ("rooms", "portals"):
        for one, other in zip(first[topic], second[topic], strict=True):
            assert [each for each in one if not isinstance(each, float)] == [
                each for each in other if not isinstance(each, float)
            ]
            assert [each for each in one if isinstance(each, float)] == pytest.approx(
                [each for each in other if isinstance(each, float)], abs=5e-3
            )


def wall_areas(graph):
    walls = graph.rooms.walls.values
    return sum_by(walls.state.astype(int), poly.areas(walls.polygon), 4)


def edited(level, spare, rng):
    level, key = dict(level), rng.choice(list(level))
    match rng.integers(5):
        case 0:
            del level[key]
        case 1:
            level[100 + len(spare)] = spare.pop()
        case 2:
            level[key] = replace(level[key], solid=not level[key].solid)
        case 3:
            level[key] = replace(level[key], order=1 - level[key].order)
        case 4:
            level[key] = moved(level[key], shift(*rng.choice([-1, 0, 0.02, 1], 3)))
    return level


def summary(graph, digits=3):
    """All that a graph says, without its ids or where it stands."""
    names, rooms, portals = graph.room_brushes.name, graph.rooms, graph.portals
    traits = zip(names, rooms.volume.round(digits), rooms.open_to_sky, graph.reaches_sky, strict=True)
    ends = map(sorted, names[graph.portal_rooms].tolist())
    return {
        "rooms": sorted(traits),
        "portals": sorted(zip(ends, portals.aperture, portals.area.round(digits), strict=True)),
        "diagnostics": sorted((each.code, sorted(each.objects)) for each in graph.diagnostics),
    }
