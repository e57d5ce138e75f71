"""Fitting a door and its leaves to an opening, and again whenever that is resized."""

from contextlib import ExitStack
from dataclasses import dataclass
from zlib import crc32

import bpy
import numpy as np
from bpy.types import Context, Material, Mesh, Object, Scene
from mathutils import Matrix, Vector

from ...core.arrays.indexing import Array
from ...core.geometry.boxes import aabb_overlaps, grown, point_boxes
from ...core.level.door_reach import STANDS_WITHIN
from ...core.level.doors import portals_at
from ...core.level.frames import frames, seals
from ...core.level.graph import Graph
from ...core.modelling.leaves import THICKNESS, Finish, LeafShape, glazed, panelled, split
from ...core.modelling.openings import hull
from ..meshes import read_positions
from ..rebuild import followers
from ..sync.reader import placed_entities
from ..units import metres_per_unit
from .leaves import leaves_by_door

SMALLEST = 0.02
"""The least width and height of an opening that takes a leaf, in metres."""
_GAP = 0.002
"""Between a leaf and its frame, so that their faces do not flicker."""
_MATERIALS = {
    Finish.WOOD: ("Door Wood", (0.4, 0.19, 0.08, 1), 0, 0.5),
    Finish.METAL: ("Door Brass", (0.9, 0.68, 0.25, 1), 0.6, 0.4),
    Finish.GLASS: ("Door Glass", (0.55, 0.75, 0.85, 0.25), 0, 0.05),
}
"""Name, colour, metallic and roughness."""


@dataclass(frozen=True)
class Hole:
    """An opening as a door sees it, in metres."""

    center: Array
    axes: Array
    """Rows: across, the way that the door opens, and up."""
    outline: Array
    """(n, 2), convex: across and up from the centre."""

    @property
    def measures(self) -> Array:
        x, z = self.outline.T
        return np.append(np.ptp(self.outline, axis=0), (x @ np.roll(z, -1) - z @ np.roll(x, -1)) / 2)

    @property
    def takes_a_leaf(self) -> bool:
        return len(self.outline) > 2 and self.measures[:2].min() >= SMALLEST


def hole_of(graph: Graph, opening: int, near: Array | None = None, way: Array | None = None) -> Hole:
    """At the depth of a point, and opening a certain way. By default it is in the middle, and opens into the smaller
    room, or upwards.
    """
    frame = frames(graph, np.array([opening]))
    pieces, (depth,) = seals(graph, frame, frame.center if near is None else near[None])
    (right, up, normal), (back, front) = frame.axes[0], np.append(graph.rooms.volume, 0)[frame.rooms[0]]
    if way is None:
        way = np.array([0, 0, 1]) if frame.in_floor[0] else normal * (back - front or 1)
    sign = 1 if way @ normal >= 0 else -1
    center, axes = frame.center[0] + depth * normal, np.array([-sign * right, sign * normal, up])
    return Hole(center, axes, hull((pieces.values.values - center) @ axes[::2].T))


def fit_door(scene: Scene, door: Object, leaves: list[Object], hole: Hole) -> None:
    scale = metres_per_unit(scene)
    door.matrix_parent_inverse = door.parent.matrix_world.inverted_safe() if door.parent else Matrix()
    door.matrix_basis = Matrix.Translation(hole.center / scale) @ Matrix(hole.axes.T).to_4x4()
    door.hammerite.door.size = hole.measures[:2] / scale
    for leaf in leaves:
        _fit_leaf(leaf, hole, scale)


def _fit_leaf(leaf: Object, hole: Hole, scale: float) -> None:
    settings, measures = leaf.hammerite.leaf, hole.measures
    side, jamb = settings.side, (settings.side * hole.outline[:, 0]).max()
    outline = hull(split(hole.outline, np.array([-side, 0, measures[0] * settings.share - jamb]))[0])
    low, high = outline.min(axis=0), outline.max(axis=0)
    outline = (low + high) / 2 + (outline - (low + high) / 2) * (1 - 2 * _GAP / (high - low))
    # The hinge is on the face that swings away, so that the open leaf lies against the jamb and not in it.
    hinge = np.array([side * (jamb - _GAP), THICKNESS / 2, low[1]])
    leaf.location = hinge / scale
    if settings.fitted_to[0]:
        settings.slide *= Vector((measures[0] / settings.fitted_to[0], 1, measures[1] / settings.fitted_to[1]))
    settings.fitted_to = measures
    if settings.look == "MODEL":
        box = (np.insert([outline.min(axis=0), outline.max(axis=0)], 1, 0, axis=1) - hinge) / scale
        for model in leaf.children:
            model.matrix_basis = _stretching(model, box, turned=settings.share < 1 and side > 0)
    else:
        shape = glazed(outline) if settings.look == "GLAZED" else panelled(outline, -side, lever=bool(settings.turn))
        _write(leaf.data, shape, hinge, scale)
        settings.checksum = _checksum(leaf.data)


def _stretching(model: Object, box: Array, turned: bool) -> Matrix:
    """What makes a model fill a flat box, given by two corners. The model's thinnest way goes through the wall."""
    corners = np.array(model.bound_box)
    size, middle = np.ptp(corners, axis=0).clip(min=1e-9), (corners.min(axis=0) + corners.max(axis=0)) / 2
    axes = np.eye(3)[((1, 0, 2), (0, 1, 2), (0, 2, 1))[size.argmin()], :]
    axes[1] = np.cross(axes[2], axes[0])
    across, _, up = (box[1] - box[0]) / (np.abs(axes) @ size)
    linear = (np.array([across, min(across, up), up]) * ((-1, -1, 1) if turned else 1))[:, None] * axes
    return Matrix.Translation(box.mean(axis=0) - linear @ middle) @ Matrix(linear).to_4x4()


def _write(mesh: Mesh, shape: LeafShape, origin: Array, scale: float) -> None:
    vertices, corners = np.unique((np.concatenate(shape.faces) - origin).round(6), axis=0, return_inverse=True)
    # Corners that rounding has brought together count once.
    rings = np.split(corners.ravel(), np.cumsum([len(face) for face in shape.faces])[:-1])
    faces = [list(dict.fromkeys(ring.tolist())) for ring in rings]
    whole = [index for index, face in enumerate(faces) if len(face) > 2]
    mesh.clear_geometry()
    mesh.from_pydata(vertices / scale, [], [faces[index] for index in whole])
    mesh.polygons.foreach_set("material_index", [min(shape.finishes[index], 1) for index in whole])
    points = vertices[[corner for index in whole for corner in faces[index]]]
    mesh.uv_layers.new().data.foreach_set("uv", (points[:, ::2] + points[:, 1:2]).astype(np.float32).ravel())
    if not mesh.materials:
        for finish in sorted(set(shape.finishes)):
            mesh.materials.append(_material(finish))
    mesh.update()


def _material(finish: Finish) -> Material:
    name, colour, metallic, roughness = _MATERIALS[finish]
    if material := bpy.data.materials.get((name, None)):
        return material
    material = bpy.data.materials.new(name)
    material.diffuse_color, material.metallic, material.roughness = colour, metallic, roughness
    if not material.node_tree:
        material.use_nodes = True
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    for socket, value in (
        ("Base Color", colour),
        ("Alpha", colour[3]),
        ("Metallic", metallic),
        ("Roughness", roughness),
    ):
        shader.inputs[socket].default_value = value
    if colour[3] < 1:
        material.surface_render_method = "BLENDED"
    return material


def _checksum(mesh: Mesh) -> int:
    return crc32(read_positions(mesh).tobytes()) >> 1


def is_as_made(leaf: Object) -> bool:
    """Whether it is still ours to reshape. One that the user has remodelled, shares or is editing is left alone."""
    settings, mesh = leaf.hammerite.leaf, leaf.data
    if not leaf.is_editable or leaf.override_library or settings.look in ("OWN", "MODEL"):
        return settings.look == "MODEL" and leaf.is_editable and not leaf.override_library
    return mesh.users == 1 and not mesh.is_editmode and not mesh.shape_keys and _checksum(mesh) == settings.checksum


def refit_doors(context: Context, graph: Graph, previous: Graph | None) -> bool:
    """Those that are alone in an opening which has changed its size since the previous graph."""
    doors = [each for each in placed_entities(context) if each.object.hammerite.kind == "DOOR"] if previous else []
    if not doors or previous is None:
        return False
    points = np.array([door.matrix[:3, 3] for door in doors])
    changed = graph.rooms.box[~np.isin(graph.rooms.revision, previous.rooms.revision)]
    near = np.unique(aabb_overlaps(grown(point_boxes(points), STANDS_WITHIN), changed)[0])
    leaves = leaves_by_door(context.view_layer.objects) if len(near) else {}
    if not leaves:
        return False
    openings, refitted = np.append(graph.portal_openings, -1)[portals_at(graph, points[near])].tolist(), False
    for index, opening in zip(near.tolist(), openings, strict=True):
        door, matrix = doors[index].object, doors[index].matrix
        if opening < 0 or openings.count(opening) > 1 or door not in leaves or not all(map(is_as_made, leaves[door])):
            continue
        hole = hole_of(graph, opening, points[index], matrix[:3, 1])
        resized = not np.allclose(hole.measures, leaves[door][0].hammerite.leaf.fitted_to, atol=_GAP / 2)
        # Stretching a room moves its doors, but does not stretch them.
        stretched = not np.allclose(door.matrix_world.to_scale(), door.scale, atol=1e-4)
        if (resized or stretched) and hole.takes_a_leaf:
            fit_door(context.scene, door, leaves[door], hole)
            refitted = True
    return refitted


def register(undo: ExitStack) -> None:
    followers.add(undo, refit_doors)
