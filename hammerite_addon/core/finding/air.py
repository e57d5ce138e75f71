"""A level made of walls, and the air between them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays.indexing import Array, starts_of
from ..arrays.table import Ragged, join
from ..carve import carving_steps
from ..geometry import polygons as poly
from ..geometry import polyhedra
from ..geometry.tolerances import NO_AREA
from ..level.brush import Brush, Mesh
from ..level.graph import is_sky
from ..problems.errors import HammeriteError
from ..problems.limits import FURTHEST_COORDINATE, MOST_TRIANGLES_TO_SEARCH
from ..steps import Steps, between
from .decimation import decimated
from .directions import main_turn
from .looks import Origin, look_of
from .slabs import without_slabs
from .space import Space

SKY = "sky_"
"""Stands for whichever sky material the file has."""
_SURROUNDINGS = np.array([-2, -2, 0, 2, 2, 3])
"""How far the box round a level reaches beyond it. It stands on the lowest floor."""


@dataclass(frozen=True)
class WalledLevel:
    """What to find rooms in. Meshes and doors are given as brushes too, but need not be closed."""

    solids: Sequence[Brush] = ()
    meshes: Sequence[Brush] = ()
    air: Sequence[Brush] = ()
    """The air brushes to divide. With none, all the space round the walls is searched."""
    doors: Sequence[Sequence[Brush]] = ()
    """The parts of each leaf. Rooms part at each that fills a hole."""
    inside: Sequence[Sequence[float]] = ()
    """Points where play goes on. If there are any, air that is not connected to one is no room."""


@dataclass(frozen=True)
class OpenAir:
    space: Space
    matrix: Array
    """From the world to the space, which is turned so that most walls are square to the axes."""
    materials: tuple[str, ...]
    """The names that looks refer to, the first being none."""
    meshes: Array
    """(triangles, 3, 3), in the space."""
    should_be_sealed: bool
    """It has a sky of its own, or says where play goes on, so what lies round it is the void."""

    @property
    def sky_looks(self) -> Array:
        return np.array([is_sky(name) for name in self.materials]).repeat(len(Origin))


def moved(points: Array, matrix: Array) -> Array:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def triangles_of(brush: Brush) -> Array:
    """(triangles, 3, 3) in the world, facing as the mesh is seen to."""
    corners = brush.mesh.corners[brush.mesh.triangles]
    with np.errstate(invalid="ignore", over="ignore"):
        points = moved(brush.mesh.vertices, brush.matrix)
        if not (np.abs(points) <= FURTHEST_COORDINATE).all():
            raise HammeriteError(f'"{brush.name}" has a coordinate that is not a number, or is too far from the origin')
    return points[corners[:, ::-1] if np.linalg.det(brush.matrix[:3, :3]) < 0 else corners]


def area_vectors(triangles: Array) -> Array:
    return poly.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]) / 2


def find_air(level: WalledLevel) -> Steps[OpenAir]:
    walls = [*level.meshes, *level.solids]
    if (count := sum(len(brush.mesh.triangles) for brush in walls)) > MOST_TRIANGLES_TO_SEARCH:
        raise HammeriteError(f"The walls have {count:,} triangles, and the limit is {MOST_TRIANGLES_TO_SEARCH:,}")
    names, parts, slots = {"": 0, SKY: 1}, [np.empty((0, 3, 3))], [np.empty(0, np.intp)]
    for number, brush in enumerate([*walls, *level.air]):
        parts.append(triangles_of(brush))
        slots.append(_face_materials(brush, names).repeat(brush.mesh.face_sizes - 2))
        if number % 500 == 0 or len(parts[-1]) > 10_000:
            yield 0.0
    triangles, materials = join(parts), join(slots)
    vectors = area_vectors(triangles)
    real = poly.norm(vectors) > NO_AREA
    if not real.any():
        raise HammeriteError("The selection has no faces to find rooms between")
    matrix = np.eye(4)
    matrix[:3, :3] = main_turn(vectors)
    matrix[:3, 3] = -(matrix[:3, :3] @ triangles[real.argmax(), 0]).round()
    triangles = moved(triangles, matrix)
    yield 0.05

    real_mesh = real & (np.arange(len(real)) < sum(len(brush.mesh.triangles) for brush in level.meshes))
    solids = [_with_looks(brush, names, Origin.SOLID, matrix) for brush in level.solids]
    if level.air:
        air = _united([_with_looks(brush, names, Origin.AIR, matrix) for brush in level.air])
    else:
        points = triangles[real].reshape(-1, 3)
        air = _box(np.concatenate([points.min(axis=0), points.max(axis=0)]) + _SURROUNDINGS, names[SKY])
    carved = 0.1 if real_mesh.any() else 1
    carving = yield from between(0.05, carved, carving_steps(dict(enumerate([air, *solids], 1))))
    if not len(carving.graph.rooms):
        errors = [each.message for each in carving.graph.diagnostics if each.severity == "error"]
        raise HammeriteError(errors[0] if errors else "Solids fill all of the air, so there are no rooms to find")
    rooms = carving.graph.rooms
    looks = np.array([int(name or 0) for name in carving.graph.materials])[rooms.walls.values.material]
    space = Space.of_rooms(rooms, looks)
    meshes = triangles[real_mesh]
    if len(meshes):
        meshes, rows = yield from between(carved, 0.3, decimated(meshes, vectors[real_mesh] @ matrix[:3, :3].T))
        whole = poly.norm(area_vectors(meshes)) > NO_AREA
        meshes, rows = meshes[whole], rows[whole]
        space = yield from between(0.3, 1, without_slabs(space, meshes, materials[real_mesh][rows]))
    has_sky = any(is_sky(name) for name in np.array(list(names))[np.unique(materials)])
    sealed = has_sky or len(level.inside) > 0
    return OpenAir(space, matrix, tuple(names), meshes, sealed)


def _face_materials(brush: Brush, names: dict[str, int]) -> Array:
    numbers = np.array([names.setdefault(name, len(names)) for name in brush.materials or ("",)])
    return numbers.take(brush.mesh.face_slots, mode="clip")


def _with_looks(brush: Brush, names: dict[str, int], origin: Origin, matrix: Array) -> Brush:
    """The brush in the turned space, with looks for the names of its materials."""
    looks = tuple(str(names[name] * len(Origin) + origin) for name in brush.materials or ("",))
    mesh = brush.mesh if brush.mesh.uvs is None else replace(brush.mesh, uvs=None)
    return Brush(brush.name, mesh, matrix @ brush.matrix, brush.solid, 0, looks)


def _named_by_slots(name: str, mesh: Mesh) -> Brush:
    looks, slots = np.unique(mesh.face_slots, return_inverse=True)
    return Brush(name, replace(mesh, face_slots=slots), materials=tuple(map(str, looks.tolist())))


def _united(brushes: list[Brush]) -> Brush:
    meshes = [brush.mesh for brush in brushes]
    first_vertex = starts_of(np.array([len(mesh.vertices) for mesh in meshes]))
    first_corner = starts_of(np.array([len(mesh.corners) for mesh in meshes]))
    united = Mesh(
        join([moved(brush.mesh.vertices, brush.matrix) for brush in brushes]),
        join([mesh.corners + first for mesh, first in zip(meshes, first_vertex, strict=True)]),
        join([mesh.face_sizes for mesh in meshes]),
        join([mesh.triangles.astype(np.intp) + first for mesh, first in zip(meshes, first_corner, strict=True)]),
        join([np.array(brush.materials, np.intp).take(brush.mesh.face_slots, mode="clip") for brush in brushes]),
    )
    return _named_by_slots(brushes[0].name, united)


def _box(extent: Array, sky: int) -> Brush:
    sides = polyhedra.from_boxes(extent[None], 0).values
    vertices, corners = np.unique(sides.polygon.values, axis=0, return_inverse=True)
    faces = Ragged(corners.ravel(), sides.polygon.counts)
    looks = look_of(np.where(sides.plane[:, 2] < 0, 0, sky), Origin.BOUND)
    return _named_by_slots("Surroundings", Mesh(vertices, faces.values, faces.counts, poly.fan_triangles(faces), looks))
