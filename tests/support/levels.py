"""Brushes and levels for tests of the core."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

import manifold3d
import numpy as np

from hammerite_addon.core.carve import carve
from hammerite_addon.core.level.brush import Brush, Lighting, Mesh, Zone

BOX_FACES = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
"""Facing -X, +X, -Y, +Y, -Z and +Z."""


def _triangulated(ring):
    fan = [[0, corner, corner + 1] for corner in range(1, len(ring) - 1)]
    if len(ring) == 3 or not np.isfinite(ring).all():
        return np.array(fan)
    spokes = ring - ring[0]
    normal = np.cross(spokes, np.roll(spokes, -1, axis=0)).sum(axis=0)
    across = spokes[np.abs(spokes).sum(axis=1).argmax()]
    if np.linalg.norm(normal) < 1e-12:
        return np.array(fan)
    up = np.cross(normal / np.linalg.norm(normal), across)
    return manifold3d.triangulate([np.column_stack([spokes @ across, spokes @ up])])


def mesh_of(vertices, faces, slots=None, uvs=None):
    vertices, sizes = np.array(vertices, float).reshape(-1, 3), np.array([len(face) for face in faces], int)
    starts = sizes.cumsum() - sizes
    triangles = [_triangulated(vertices[list(face)]) + start for face, start in zip(faces, starts, strict=True)]
    return Mesh(
        vertices,
        np.array([corner for face in faces for corner in face], int),
        sizes,
        np.concatenate([np.empty((0, 3), int), *triangles]),
        np.zeros(len(faces), int) if slots is None else np.array(slots, int),
        uvs,
    )


def box_corners(low, high):
    return [[(low, high)[corner >> axis & 1][axis] for axis in range(3)] for corner in range(8)]


def box(name, low, high, solid=False, sky=False, material="", **settings):
    """``sky`` is True for a sky ceiling, or the numbers of the faces in ``BOX_FACES`` that are sky."""
    sky_faces = [5] if sky is True else sky or []
    mesh = mesh_of(box_corners(low, high), BOX_FACES, [face in sky_faces for face in range(6)])
    return Brush(name, mesh, solid=solid, materials=(material, "sky_day"), **settings)


def prism(name, outline, bottom, top, **settings):
    """An anticlockwise outline, which may be concave, raised between two heights."""
    count = len(outline)
    vertices = [(x, y, z) for z in (bottom, top) for x, y in outline]
    sides = [[i, (i + 1) % count, (i + 1) % count + count, i + count] for i in range(count)]
    faces = [list(range(count))[::-1], list(range(count, 2 * count)), *sides]
    return Brush(name, mesh_of(vertices, faces), **settings)


def moved(brush, matrix):
    return replace(brush, matrix=matrix @ brush.matrix)


def shift(x=0.0, y=0.0, z=0.0):
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def turn(degrees, axis=(0, 0, 1)):
    skew, angle = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis)), np.radians(degrees)
    matrix = np.eye(4)
    matrix[:3, :3] += np.sin(angle) * skew + (1 - np.cos(angle)) * skew @ skew
    return matrix


def random_motion(rng, reach):
    return shift(*rng.uniform(-reach, reach, 3)) @ turn(rng.uniform(0, 360), rng.normal(size=3))


def keyed(brushes):
    return dict(enumerate(brushes, 1))


def graph_of(*brushes):
    return carve(keyed(brushes)).graph


def read_level(path):
    """The brushes of a gzipped JSON level."""
    brushes = []
    for entry in json.loads(gzip.decompress(Path(path).read_bytes()))["brushes"]:
        slots = [face in entry.get("sky", ()) for face in range(len(entry["faces"]))]
        brushes.append(
            Brush(
                entry["name"],
                mesh_of(np.float32(entry["vertices"]), entry["faces"], slots),
                np.float32(entry.get("matrix", np.eye(4))).astype(float),
                solid=entry["kind"] == "SOLID",
                order=entry.get("order", 0),
                materials=("stone", "sky_day"),
                lighting=Lighting[entry.get("lighting", "AUTO")],
                zone=Zone[entry.get("zone", "AUTO")],
            )
        )
    return brushes
