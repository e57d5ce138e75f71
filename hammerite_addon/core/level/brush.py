"""What the carve takes in: brushes as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from hashlib import blake2b

import numpy as np

from ..arrays.indexing import Array, starts_of


class Lighting(IntEnum):
    AUTO = 0
    INTERIOR = 1
    EXTERIOR = 2


class Zone(IntEnum):
    AUTO = 0
    INTERIOR = 1
    EXTERIOR = 2
    SEMI_EXTERIOR = 3


def _digest(*parts: bytes) -> int:
    return int.from_bytes(blake2b(b"|".join(parts), digest_size=8).digest(), "little", signed=True)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A mesh in its own space, laid out as Blender lays it out. Brushes may share one."""

    vertices: Array
    """(vertices, 3) positions."""
    corners: Array
    """The vertex at each corner of each face, face after face."""
    face_sizes: Array
    triangles: Array
    """(triangles, 3) corner indices: ``size - 2`` triangles for each face, face after face."""
    face_slots: Array
    """Each face's index into the brush's materials."""
    uvs: Array | None = None
    """(corners, 2), for a brush that uses its own UVs. Without them the shell's UVs are world-aligned."""
    attributes: Mapping[str, Array] = field(default_factory=dict)
    """Further values for each corner, by name, which the shell takes from the faces that its walls came from."""

    @cached_property
    def first_triangles(self) -> Array:
        """For each face, the row of its first triangle."""
        return starts_of(self.face_sizes.astype(np.intp) - 2)

    @cached_property
    def digest(self) -> int:
        arrays = (self.vertices, self.corners, self.face_sizes, self.triangles, self.face_slots, self.uvs)
        named = [part for name, values in self.attributes.items() for part in (name.encode(), values.tobytes())]
        return _digest(*[array.tobytes() for array in arrays if array is not None], *named)


@dataclass(frozen=True, eq=False)
class Brush:
    name: str
    mesh: Mesh
    matrix: Array = field(default_factory=lambda: np.eye(4))
    """From the mesh's space to the world's metres."""
    solid: bool = False
    order: int = 0
    materials: tuple[str, ...] = ()
    """The material's name in each slot; empty for none."""
    lighting: Lighting = Lighting.AUTO
    zone: Zone = Zone.AUTO
    exposure: float = 0.5
    excluded: bool = False
    passage: bool = False
    """A doorway or window through a wall, which gets no reverb of its own."""
    reverb: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Reverberation time by band, in seconds, or zeros to work it out."""
    hide_walls: bool = False
    """Its own faces are heard but not drawn, because other meshes stand there."""

    @cached_property
    def digest(self) -> int:
        """Stands for all that the carve's geometry and the shell depend on. It is the same in every session."""
        rest = (self.mesh.digest, self.solid, self.order, self.materials, *["hidden"] * self.hide_walls)
        return _digest(self.matrix.tobytes(), repr(rest).encode())

    @cached_property
    def stamp(self) -> int:
        """Stands for all of the brush: its geometry, its name and its settings."""
        settings = (int(self.lighting), int(self.zone), self.exposure, self.excluded, self.passage, self.reverb)
        return _digest(repr((self.digest, self.name, settings)).encode())


def are_hidden(keys: Array, brushes: Mapping[int, Brush]) -> Array:
    """Whether each of these brushes hides its walls."""
    return np.isin(keys, [key for key in np.unique(keys).tolist() if key in brushes and brushes[key].hide_walls])
