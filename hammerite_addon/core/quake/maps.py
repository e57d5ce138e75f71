"""A Quake map as plain arrays, in metres."""

from dataclasses import dataclass
from math import isfinite
from pathlib import Path

import numpy as np

from ..arrays.indexing import Array, batches, group_rows
from ..arrays.table import Ragged, Table, join, take
from ..geometry.polygons import fan_triangles
from ..level.brush import Mesh
from ..problems.blame import about
from ..problems.diagnostics import Point
from ..problems.errors import HammeriteError
from ..problems.limits import FURTHEST_COORDINATE
from ..steps import Steps, between
from .alignment import texture_maps
from .hulls import hulls
from .limits import MOST_FILE_BYTES
from .parsing import Alignment, Entity, Layer, Sides, parse
from .roles import Role, brush_roles, is_unseen, sky_sides

UNITS_PER_METRE = 32.0
_PAIRS_OF_SIDES_IN_A_STEP = 30_000


@dataclass(frozen=True)
class Texture:
    name: str
    sky: bool

    @property
    def material(self) -> str:
        """The texture's name, changed only as far as it takes to start with ``sky_`` for sky and for nothing else."""
        if self.sky == self.name.lower().startswith("sky_"):
            return self.name
        return f"sky_{self.name}" if self.sky else f"textures/{self.name}"


class TexturedFaces(Table):
    ring: Ragged[Array]
    """Indices into the brush's own vertices, anticlockwise from outside."""
    texture: Array
    st: Ragged[Array]
    """Each corner's place on the texture, rightwards and downwards from its top left."""
    in_pixels: Array
    """Whether that is in pixels, and not in whole images."""


class Solids(Table):
    """Convex brushes."""

    vertices: Ragged[Array]
    faces: Ragged[TexturedFaces]
    entity: Array
    role: Array
    line: Array

    def mesh(self) -> Mesh:
        """All of them as one mesh, whose slots are the map's textures."""
        faces = self.faces.values
        corners = faces.ring.values + self.vertices.starts[self.faces.owners].repeat(faces.ring.counts)
        return Mesh(self.vertices.values, corners, faces.ring.counts, fan_triangles(faces.ring), faces.texture)


@dataclass(frozen=True, eq=False)
class QuakeMap:
    entities: list[Entity]
    solids: Solids
    textures: list[Texture]
    units_per_metre: float
    patches: int
    layers: list[Layer]
    degenerate: list[int]
    """The line of each brush that encloses nothing."""

    def origin(self, entity: Entity) -> Point | None:
        found = numbers_in(entity.keys.get("origin", ""), 3)
        if not found or max(map(abs, found)) > FURTHEST_COORDINATE * self.units_per_metre:
            return None
        return found[0] / self.units_per_metre, found[1] / self.units_per_metre, found[2] / self.units_per_metre


def numbers_in(value: str, count: int) -> list[float] | None:
    """The numbers in a key's value, if it is just that many."""
    try:
        numbers = [float(word) for word in value.split(maxsplit=count)]
    except ValueError:
        return None
    return numbers if len(numbers) == count and all(map(isfinite, numbers)) else None


def read_map(path: Path, units_per_metre: float = UNITS_PER_METRE) -> Steps[QuakeMap]:
    with about(path.name):
        try:
            if not path.is_file():
                raise HammeriteError("there is no such file")
            if path.stat().st_size > MOST_FILE_BYTES:
                raise HammeriteError(f"it is over the limit of {MOST_FILE_BYTES >> 20} MB")
            text = path.read_text("utf-8-sig", "replace")
        except OSError as error:
            raise HammeriteError(f"it cannot be read ({error.strerror})") from error
        return (yield from map_from_text(text, units_per_metre))


def map_from_text(text: str, units_per_metre: float = UNITS_PER_METRE) -> Steps[QuakeMap]:
    if not 1e-3 <= units_per_metre <= 1e6:
        raise HammeriteError(f"{units_per_metre} is not a usable number of units to the metre")
    source = yield from between(0, 0.5, parse(text))
    sides, sky = source.brushes.values, sky_sides(source)
    texture, first = group_rows(sides.texture, sky)
    textures = [Texture(source.textures[sides.texture[side]], bool(sky[side])) for side in first]
    brushes = Ragged(sides.having(texture=texture), source.brushes.counts)
    shapes = []
    for block in batches(brushes.counts**2, _PAIRS_OF_SIDES_IN_A_STEP):
        shapes.append(_shapes(brushes[block], units_per_metre))
        yield 0.5 + 0.5 * block.stop / max(len(brushes), 1)
    vertices, faces = join([shape[0] for shape in shapes]), join([shape[1] for shape in shapes])
    solids = Solids(vertices, faces, source.brush_entity, brush_roles(source), source.brush_line)
    far = vertices.owners[np.abs(vertices.values).max(axis=1) > FURTHEST_COORDINATE]
    if len(far):
        raise HammeriteError(f"line {solids.line[far[0]]}: this brush is over {FURTHEST_COORDINATE:,.0f} m away")
    degenerate = solids.line[faces.counts == 0].tolist()
    solids = _as_seen(solids[faces.counts > 0], textures)
    return QuakeMap(source.entities, solids, textures, units_per_metre, source.patches, source.layers, degenerate)


def _as_seen(solids: Solids, textures: list[Texture]) -> Solids:
    """What is no wall need not be closed, so it loses the faces that the games do not draw."""
    unseen = np.array([is_unseen(each.name) for each in textures], bool)[solids.faces.values.texture]
    loose = np.isin(solids.role, (Role.PROP, Role.LIQUID))[solids.faces.owners]
    return solids.having(faces=solids.faces.where(~(unseen & loose)))


def _shapes(brushes: Ragged[Sides], units_per_metre: float) -> tuple[Ragged[Array], Ragged[TexturedFaces]]:
    vertices, faces, side = hulls(Ragged(brushes.values.points / units_per_metre, brushes.counts))
    rings, sides = faces.values, brushes.values[side]
    corners = take(vertices.values, rings.values + vertices.starts[faces.owners][rings.owners]) * units_per_metre
    maps = take(texture_maps(sides), rings.owners)
    st = Ragged(np.einsum("ijk,ik->ij", maps[..., :3], corners) + maps[..., 3], rings.counts)
    return vertices, Ragged(
        TexturedFaces(rings, sides.texture, st, sides.alignment != Alignment.PRIMITIVE), faces.counts
    )
