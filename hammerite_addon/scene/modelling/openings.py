"""Doorways and windows: cutting them, and keeping them abutting as the level changes."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Context, Object, Scene
from mathutils import Matrix

from ...core.arrays import Array
from ...core.errors import HammeriteError
from ...core.geometry import polygons as poly
from ...core.graph import Graph, is_sky
from ...core.modelling import shapes
from ...core.modelling.openings import hull, pierce, placed
from ...core.modelling.partitions import ACROSS, THROUGH, UP, Frame, Partition, find_partition
from ...core.modelling.picking import wall_on_ray
from ...core.tolerances import TOUCH
from ..identity import objects_with
from ..meshes import materials_by_name, read_column, read_positions
from ..reader import keys_of, object_of
from ..units import metres_per_unit
from ..watch import watch_of
from .brushes import is_opening, make_brush
from .editing import to_metres
from .looks import dress

_SMALLEST = 0.01
_UNMOVED = TOUCH / 10


@dataclass(frozen=True, eq=False)
class Cut:
    """An opening that could be made, in metres."""

    partition: Partition
    outline: Array
    vertices: Array
    faces: list[list[int]]
    on_floor: bool


def frame_at(graph: Graph, point: Array, normal: Array) -> Frame:
    """The frame of an opening in the wall at a point. In a floor, it lines up with the floor's longest edge."""
    hit = wall_on_ray(graph, point - 5 * TOUCH * normal, normal)
    if hit is None or hit.distance > 10 * TOUCH:
        raise HammeriteError("There is no wall there")
    if graph.room_brushes.passage[graph.rooms.walls.owners[hit.wall]]:
        raise HammeriteError("That is the side of an opening. Pick a room's wall")
    edges = poly.edge_vectors(graph.rooms.walls.values.polygon[np.array([hit.wall])])
    longest = edges[poly.norm(edges).argmax()]
    turns = [longest, -longest, np.cross(longest, (0, 0, 1)), np.cross((0, 0, 1), longest)]
    return Frame.on_wall(point, hit.normal, max(turns, key=lambda across: across[0]))


def plan_opening(graph: Graph, point: Array, normal: Array, size: Array, on_floor: bool, arched: bool = False) -> Cut:
    """An opening about a point on a wall, whose normal points out of the room. All lengths are metres."""
    partition = find_partition(graph, frame_at(graph, point, normal), 2 * size.max())
    if partition is None or partition.far is None:
        raise HammeriteError("No room lies behind this wall. Add one there, or a yard for an outside door")
    on_floor = on_floor and partition.frame.upright
    outline = placed(partition, (shapes.arched if arched else shapes.rectangle)(*size.clip(min=_SMALLEST)), on_floor)
    vertices, faces = pierce(partition, outline, 0) if np.ptp(outline, axis=0).min() > TOUCH else (outline, [])
    if not faces:
        raise HammeriteError("There is no space for an opening there")
    return Cut(partition, outline, vertices, faces, on_floor)


def order_above_solids(graph: Graph) -> int:
    return int(graph.brushes.order[graph.brushes.solid].max(initial=0)) + 1


def cut_opening(context: Context, graph: Graph, cut: Cut) -> Object:
    """Make the brush, as a child of the one whose wall it goes through."""
    scene, frame, near = context.scene, cut.partition.frame, cut.partition.near
    parent = object_of(scene, int(near.walls.source[near.main]))
    home = next((each for each in getattr(parent, "users_collection", ()) if each.is_editable), None)
    obj = make_brush("Doorway" if cut.on_floor else "Window" if frame.upright else "Hatch", [], [], collection=home)
    sill = frame.world(np.array([_sill(cut.outline)[0], 0, _sill(cut.outline)[1]]))
    world = Matrix.Translation(sill / metres_per_unit(scene)) @ Matrix(frame.axes.T).to_4x4()
    if parent:
        obj.parent, obj.matrix_parent_inverse = parent, parent.matrix_world.inverted_safe()
    obj.matrix_basis = world
    context.view_layer.update()

    settings = obj.hammerite
    settings.passage, settings.order = True, order_above_solids(graph)
    settings.modelling.opening.fitted, settings.modelling.opening.on_floor = True, cut.on_floor
    dress(obj)
    _write(scene, obj, cut.vertices, cut.faces, cut.outline)
    _line(obj, graph, cut)
    return obj


def _line(obj: Object, graph: Graph, cut: Cut) -> None:
    """The reveal takes the wall's material, and a threshold the floor's."""
    from .materials import paint_faces

    near, frame, materials = cut.partition.near, cut.partition.frame, materials_by_name()
    linings = [(near.walls.material[near.main], list(obj.data.polygons))]
    floor = cut.on_floor and wall_on_ray(graph, frame.origin - 0.01 * frame.axes[THROUGH], -frame.axes[UP])
    if floor:
        threshold = [face for face in obj.data.polygons if face.normal.z < -0.99]
        linings.append((graph.rooms.walls.values.material[floor.wall], threshold))
    for number, faces in linings:
        name = graph.materials[number]
        paint_faces(obj, [face.index for face in faces], None if is_sky(name) else materials.get(name))


def resize_opening(obj: Object, axis: int, value: float) -> None:
    """Set the width (0) or the height (1), in scene units. The middle of the sill stays where it is."""
    if not is_opening(obj) or obj.data.is_editmode or len(obj.data.vertices) < 2:
        return
    matrix = np.array(obj.matrix_world)
    frame, points = _measure(obj, matrix)
    column, sill = (ACROSS, UP)[axis], _sill(points[:, [ACROSS, UP]])[axis]
    points[:, column] = sill + (points[:, column] - sill) * value / max(np.ptp(points[:, column]), 1e-9)
    _move_vertices(obj, _to_local(matrix, frame.world(points)))
    obj.hammerite.modelling.opening.size[axis] = value


def refit_openings(context: Context, graph: Graph, previous: Graph | None) -> bool:
    """Reshape the openings whose surroundings have changed since the previous graph. Return whether any was."""
    passages = graph.room_brushes.passage
    if not passages.any():
        return False
    settled = np.zeros(len(graph.rooms), bool)
    if previous is not None and len(previous.rooms):
        before = previous.room_rows(graph.rooms.id)
        joined = np.bincount(graph.portal_rooms[graph.portals.aperture].ravel(), minlength=len(settled)) >= 2
        settled = joined & (before >= 0) & (previous.rooms.revision[before] == graph.rooms.revision)
    identities = watch_of(context.scene).keys.identities
    chosen = [identities[key] for key in graph.rooms.brush[passages & ~settled].tolist() if key in identities]
    objects = objects_with([each.owner for each in chosen if each.owner == each.source]).values()
    changed = [_refit(context.scene, graph, obj) for obj in objects if is_kept_fitted(obj)]
    if any(changed):
        context.view_layer.update()
    return any(changed)


def is_kept_fitted(obj: Object) -> bool:
    """A mesh that the user has remodelled, shares or is editing is left alone."""
    if not (is_opening(obj) and obj.type == "MESH" and obj.is_editable):
        return False
    mesh, settings = obj.data, obj.hammerite.modelling.opening
    ours = len(mesh.vertices) == settings.vertex_count and mesh.users == 1 and not mesh.shape_keys
    return bool(settings.fitted and ours and mesh.is_editable and not mesh.is_editmode and not obj.hide_viewport)


def _refit(scene: Scene, graph: Graph, obj: Object) -> bool:
    settings, matrix = obj.hammerite.modelling.opening, np.array(to_metres(scene, obj))
    if not np.isfinite(matrix).all() or not np.linalg.det(matrix):
        return False
    frame, points = _measure(obj, matrix)
    outline = hull(points[:, [ACROSS, UP]])
    if len(outline) < 3:
        return False
    if np.allclose(obj.scale, settings.own_scale) and not np.allclose(
        obj.matrix_world.to_scale(), settings.world_scale
    ):
        # Stretching a room moves its doors, but does not stretch them.
        size = np.array(settings.size) * metres_per_unit(scene)
        outline = _sill(outline) + (outline - _sill(outline)) * size / np.ptp(outline, axis=0)
    middle = (outline.min(axis=0) + outline.max(axis=0)) / 2
    guess = Frame(frame.world(np.array([middle[0], 0, middle[1]])), frame.axes)
    home = keys_of(scene, obj.parent) if obj.parent else []
    partition = find_partition(graph, guess, np.ptp(outline, axis=0).max(), home[0] if home else 0)
    if partition is None:
        return False
    outline = outline - middle
    if settings.on_floor and partition.frame.upright:
        outline[:, 1] += partition.extent(UP)[0] - outline[:, 1].min()
    vertices, faces = pierce(partition, outline, float(np.ptp(points[:, THROUGH])))
    return bool(faces) and _write(scene, obj, vertices, faces, outline)


def _measure(obj: Object, matrix: Array) -> tuple[Frame, Array]:
    """The opening's frame, at its origin, and its vertices in that. It holds after transforms have been applied."""
    points = read_positions(obj.data) @ matrix[:3, :3].T + matrix[:3, 3]
    through = poly.unit((points[1::2] - points[::2]).sum(axis=0, keepdims=True))[0]
    frame = Frame.on_wall(matrix[:3, 3], through, matrix[:3, 0])
    return frame, frame.local(points)


def _sill(outline: Array) -> Array:
    """The middle of the bottom."""
    return np.array([(outline[:, 0].min() + outline[:, 0].max()) / 2, outline[:, 1].min()])


def _to_local(matrix: Array, points: Array) -> Array:
    return (points - matrix[:3, 3]) @ np.linalg.pinv(matrix[:3, :3]).T


def _move_vertices(obj: Object, positions: Array) -> None:
    obj.data.attributes["position"].data.foreach_set("vector", positions.astype(np.float32).ravel())
    obj.data.update()


def _write(scene: Scene, obj: Object, vertices: Array, faces: list[list[int]], outline: Array) -> bool:
    """Give the object this shape, keeping its faces' materials. Return whether it differed."""
    mesh, settings, matrix = obj.data, obj.hammerite.modelling.opening, np.array(to_metres(scene, obj))
    old = read_positions(mesh) @ matrix[:3, :3].T + matrix[:3, 3]
    apart = np.linalg.norm(old[:, None] - vertices, axis=2)
    alike = len(old) == len(vertices) and len(mesh.polygons) == len(faces)
    differs = not alike or max(apart.min(axis=0).max(), apart.min(axis=1).max()) > _UNMOVED
    if differs:
        normals = read_column(mesh.polygon_normals, "vector", np.float32, 3)
        slots = read_column(mesh.polygons, "material_index", np.int32)
        mesh.clear_geometry()
        flipped = np.linalg.det(matrix) < 0
        mesh.from_pydata(_to_local(matrix, vertices).tolist(), [], [face[::-1] if flipped else face for face in faces])
        if len(slots):
            likest = (read_column(mesh.polygon_normals, "vector", np.float32, 3) @ normals.T).argmax(axis=1)
            mesh.polygons.foreach_set("material_index", slots[likest])
        mesh.update()
    notes = {
        "size": np.ptp(outline, axis=0) / metres_per_unit(scene),
        "own_scale": obj.scale,
        "world_scale": obj.matrix_world.to_scale(),
        "vertex_count": len(vertices),
    }
    for name, value in notes.items():
        if not np.allclose(getattr(settings, name), value):
            setattr(settings, name, value)
    return bool(differs)
