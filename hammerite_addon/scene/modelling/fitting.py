"""Keeping cut openings abutting and lined as the level changes, and resizing them."""

from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from bpy.types import Context, Object, Scene
from mathutils import Vector

from ...core.arrays.indexing import Array
from ...core.geometry import polygons as poly
from ...core.geometry.tolerances import TOUCH
from ...core.level.graph import Graph
from ...core.modelling.openings import hull, lining, pierce, sill_of
from ...core.modelling.partitions import ACROSS, THROUGH, UP, Partition, WallFrame, find_partition
from ...core.modelling.passages import disturbed, walls_met
from ..kinds import kind_of
from ..meshes import read_column, read_positions
from ..rebuild import adjusters
from ..sync.identity import keys_in, objects_with
from ..sync.reader import keys_of
from ..sync.watch import note_change
from ..textures import materials_of, read_alignments, write_alignments
from ..units import metres_per_unit
from .brushes import is_kept_fitted, is_opening
from .editing import to_metres

_UNMOVED = TOUCH / 4
_REACH_TO_A_STRANGER = 2.0
"""An opening grows by no more than this many metres to meet a room that it did not lead to before."""


def refit_openings(context: Context, graph: Graph, previous: Graph | None) -> bool:
    """Reshape the openings whose surroundings have changed since the previous graph. Return whether any was."""
    identities = keys_in(context.scene).identities
    chosen = [identities[key] for key in disturbed(graph, previous).tolist() if key in identities]
    if not chosen:
        return False
    objects = objects_with([each.owner for each in chosen if each.owner == each.source]).values()
    changed = [refit(context.scene, obj, graph, previous) for obj in objects if is_opening(obj) and obj.is_editable]
    if any(changed):
        context.view_layer.update()
    return any(changed)


def resize_opening(obj: Object, axis: int, value: float) -> None:
    """Set the width (0) or the height (1), in scene units. The middle of the sill stays where it is."""
    if not is_opening(obj) or obj.data.is_editmode or len(obj.data.vertices) < 2:
        return
    matrix = np.array(obj.matrix_world)
    frame, points = _measure(obj, matrix)
    column, sill = (ACROSS, UP)[axis], sill_of(points[:, [ACROSS, UP]])[axis]
    points[:, column] = sill + (points[:, column] - sill) * value / max(np.ptp(points[:, column]), 1e-9)
    before, after = read_positions(obj.data), _to_local(matrix, frame.world(points))
    obj.data.vertices.foreach_set("co", after.astype(np.float32).ravel())
    obj.data.update()
    _carry_doors(obj, before)
    obj.data.hammerite.size[axis] = value


def refit(scene: Scene, obj: Object, graph: Graph, previous: Graph | None = None) -> bool:
    """Match it to its wall and, if it is kept fitted, reshape it. Return whether it changed."""
    notes, matrix, positions = obj.data.hammerite, np.array(to_metres(scene, obj)), read_positions(obj.data)
    if not np.isfinite(matrix).all() or not np.linalg.det(matrix) or not len(positions):
        return False
    fitted = is_kept_fitted(obj)
    if fitted and not np.allclose(positions.mean(axis=0), notes.middle, atol=_UNMOVED):
        # The mesh was edited, or its transforms applied, so only its vertices say where it is.
        notes.anchor, notes.middle = positions[::2].mean(axis=0), positions.mean(axis=0)
    frame, points = _measure(obj, matrix)
    outline = hull(points[:, [ACROSS, UP]])
    if len(outline) < 3:
        return False
    passed_on = not np.allclose(obj.matrix_world.to_scale(), notes.world_scale)
    if passed_on and np.allclose(obj.scale, notes.own_scale):
        # Stretching a room moves its doors, but does not stretch them.
        size = np.array(notes.size) * metres_per_unit(scene)
        outline = sill_of(outline) + (outline - sill_of(outline)) * size / np.ptp(outline, axis=0)
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    guess = WallFrame(frame.world(np.array([middle[0], 0, middle[1]])), frame.axes)
    home = keys_of(scene, obj.parent) if obj.parent else []
    partition = find_partition(graph, guess, np.ptp(outline, axis=0).max(), home[0] if home else 0)
    if partition is None:
        return False
    outline, depth = outline - middle, float(np.ptp(points[:, THROUGH]))
    if not fitted:
        return reline(obj, graph, partition, outline)
    if _is_out_of_reach(partition, depth, previous or graph, keys_of(scene, obj)):
        partition = replace(partition, far=None)
    if obj.hammerite.modelling.opening.on_floor and partition.frame.upright:
        outline[:, 1] += partition.extent(UP)[0] - outline[:, 1].min()
    vertices, faces = pierce(partition, outline, depth)
    reshaped = bool(faces) and write_opening(scene, obj, vertices, faces, outline)
    return reline(obj, graph, partition, outline) or reshaped


def reline(obj: Object, graph: Graph, partition: Partition, outline: Array) -> bool:
    """Note the materials that its empty slots stand for. Return whether that changes its look."""
    settings, names, before = obj.hammerite.modelling.opening, lining(graph, partition, outline), materials_of(obj)
    if (settings.reveal, settings.threshold) != names:
        settings.reveal, settings.threshold = names
        note_change(obj)
    return materials_of(obj) != before


def _is_out_of_reach(partition: Partition, depth: float, previous: Graph, keys: list[int]) -> bool:
    """When the room behind is taken away, the opening must not bore on to whatever lies beyond."""
    far = partition.far
    if far is None or partition.depth <= depth + _REACH_TO_A_STRANGER:
        return False
    return not any(far.walls.source[far.main] in walls_met(previous, key) for key in keys)


def _measure(obj: Object, matrix: Array) -> tuple[WallFrame, Array]:
    """The opening's frame, at its anchor, and its vertices in that. It holds after transforms are applied."""
    points = read_positions(obj.data) @ matrix[:3, :3].T + matrix[:3, 3]
    in_pairs = len(points) == obj.data.hammerite.vertex_count
    through = (points[1::2] - points[::2]).sum(axis=0) if in_pairs else matrix[:3, THROUGH]
    anchor = matrix[:3] @ (*obj.data.hammerite.anchor, 1)
    frame = WallFrame.on_wall(anchor, poly.unit(through[None])[0], matrix[:3, ACROSS])
    return frame, frame.local(points)


def _to_local(matrix: Array, points: Array) -> Array:
    return (points - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T


def _carry_doors(obj: Object, before: Array) -> None:
    """Keep its doors where they were within it, now that its vertices have moved."""
    if not len(before):
        return
    after, low, size = read_positions(obj.data), before.min(axis=0), np.ptp(before, axis=0).clip(min=1e-9)
    for door in obj.children:
        share = (np.array(door.matrix_parent_inverse @ door.location) - low) / size
        # A copy that was taken to another doorway is still a child, and stays there.
        if kind_of(door) == "DOOR" and door.is_editable and np.abs(share - 0.5).max() <= 1:
            within = share.clip(0, 1)
            moved = Vector(after.min(axis=0) + within * np.ptp(after, axis=0) + (share - within) * size)
            door.location = door.matrix_parent_inverse.inverted_safe() @ moved


def write_opening(scene: Scene, obj: Object, vertices: Array, faces: list[list[int]], outline: Array) -> bool:
    """Give the object this shape, keeping its faces' textures. Return whether it differed."""
    mesh, matrix = obj.data, np.array(to_metres(scene, obj))
    old = read_positions(mesh) @ matrix[:3, :3].T + matrix[:3, 3]
    apart = np.linalg.norm(old[:, None] - vertices, axis=2)
    alike = len(old) == len(vertices) and len(mesh.polygons) == len(faces)
    differs = not alike or max(apart.min(axis=0).max(), apart.min(axis=1).max()) > _UNMOVED
    if differs:
        before = read_positions(mesh)
        normals = read_column(mesh.polygon_normals, "vector", np.float32, 3)
        slots, alignments = read_column(mesh.polygons, "material_index", np.int32), read_alignments(mesh)
        mesh.clear_geometry()
        flipped = np.linalg.det(matrix) < 0
        mesh.from_pydata(_to_local(matrix, vertices).tolist(), [], [face[::-1] if flipped else face for face in faces])
        if len(slots):
            likest = (read_column(mesh.polygon_normals, "vector", np.float32, 3) @ normals.T).argmax(axis=1)
            mesh.polygons.foreach_set("material_index", slots[likest])
            write_alignments(mesh, alignments[likest])
        mesh.update()
        _carry_doors(obj, before)
    notes = {
        "size": np.ptp(outline, axis=0) / metres_per_unit(scene),
        "own_scale": obj.scale,
        "world_scale": obj.matrix_world.to_scale(),
        "middle": read_positions(mesh).mean(axis=0),
        "vertex_count": len(vertices),
    }
    for name, value in notes.items():
        if not np.allclose(getattr(mesh.hammerite, name), value):
            setattr(mesh.hammerite, name, value)
    return bool(differs)


def register(undo: ExitStack) -> None:
    adjusters.add(undo, refit_openings)
