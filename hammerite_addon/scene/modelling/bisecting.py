"""Cutting a closed mesh by planes, so that each piece is closed too."""

from collections import Counter, defaultdict

import bmesh
import numpy as np
from bmesh.types import BMEdge, BMesh, BMFace, BMVert
from bpy.types import Object
from mathutils import Matrix, Vector
from mathutils.geometry import delaunay_2d_cdt

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.level.graph import is_sky
from ...core.problems.errors import HammeriteError
from .editing import is_closed, islands


class Bisector:
    """Cuts copies of an object's mesh, in its own space, by planes given in the world's metres."""

    def __init__(self, obj: Object, matrix: Matrix) -> None:
        self._name, self._matrix = obj.name, np.array(matrix)
        names = [slot.name for slot in obj.material_slots]
        self._sky_slots = {slot for slot, name in enumerate(names) if is_sky(name)}

    def signed_distances(self, mesh: BMesh, planes: Array) -> Array:
        """(vertices, planes)."""
        points = np.array([vertex.co for vertex in mesh.verts]).reshape(-1, 3)
        return (points @ self._matrix[:3, :3].T + self._matrix[:3, 3]) @ planes[:, :3].T - planes[:, 3]

    def behind(self, mesh: BMesh, plane: Array) -> BMesh:
        if not is_closed(mesh):
            raise HammeriteError(f'"{self._name}" is not closed. Fill its holes first')
        mesh = mesh.copy()
        normal = plane[:3] @ self._matrix[:3, :3]
        stretch = float(np.linalg.norm(normal))
        point = Vector(normal * (plane[3] - plane[:3] @ self._matrix[:3, 3]) / stretch**2)
        normal, margin = Vector(normal / stretch), TOUCH / 2 / stretch
        _simplify_faces_across(mesh, point, normal, margin)
        everything = [*mesh.verts, *mesh.edges, *mesh.faces]
        bmesh.ops.bisect_plane(mesh, geom=everything, dist=margin, plane_co=point, plane_no=normal)
        # Faces in the plane go too: the lid takes their place wherever there is anything behind them.
        kept = {each for each in mesh.verts if (each.co - point).dot(normal) < -1.01 * margin}
        bmesh.ops.delete(mesh, geom=[face for face in mesh.faces if kept.isdisjoint(face.verts)], context="FACES")
        for island in islands(mesh):
            self._close(mesh, island, normal)
        if not is_closed(mesh):
            raise HammeriteError(f'"{self._name}" cannot be cut cleanly there. It may cross itself')
        return mesh

    def outside(self, mesh: BMesh, planes: Array) -> list[BMesh]:
        """The parts that lie outside a convex volume."""
        parts, rest = [], mesh
        for _ in planes:
            distances = self.signed_distances(rest, planes)
            if not len(distances) or (distances.min(axis=0) > -TOUCH).any():
                return [mesh]
            if distances.max() <= TOUCH:
                break
            plane = planes[distances.max(axis=0).argmax()]
            parts.append(self.behind(rest, -plane))
            rest = self.behind(rest, plane)
        return parts

    def _close(self, mesh: BMesh, island: list[BMFace], normal: Vector) -> None:
        rim = list(dict.fromkeys(edge for face in island for edge in face.edges if len(edge.link_faces) % 2))
        if not rim:
            return
        slots = Counter(edge.link_faces[0].material_index for edge in rim)
        lids = [mesh.faces.new(corners) for corners in _triangles_within(rim, normal)]
        for lid in lids:
            lid.material_index = max(slots, key=lambda slot: (slot not in self._sky_slots, slots[slot]))
            lid.normal_update()
        bmesh.ops.recalc_face_normals(mesh, faces=[*island, *lids])
        fresh = set(lids)
        seams = dict.fromkeys(edge for lid in lids for edge in lid.edges if fresh.issuperset(edge.link_faces))
        bmesh.ops.dissolve_limit(mesh, angle_limit=0.02, edges=list(seams))


def _simplify_faces_across(mesh: BMesh, point: Vector, normal: Vector, margin: float) -> None:
    """Blender's bisect takes each face for flat, and goes wrong on a concave one that has a corner in the plane."""
    front = {each for each in mesh.verts if (each.co - point).dot(normal) > 0}
    crossed = [face for face in mesh.faces if not front.isdisjoint(face.verts) and not front.issuperset(face.verts)]
    bent = {f for f in crossed if any(abs((each.co - f.verts[0].co).dot(f.normal)) > margin for each in f.verts)}
    bmesh.ops.connect_verts_concave(mesh, faces=[face for face in crossed if face not in bent])
    bmesh.ops.triangulate(mesh, faces=list(bent), quad_method="FIXED", ngon_method="EAR_CLIP")


def _triangles_within(rim: list[BMEdge], normal: Vector) -> list[list[BMVert]]:
    """The loops may have holes, touch each other or have corners in line, any of which can defeat Blender's fill."""
    corners = list(dict.fromkeys(end for edge in rim for end in edge.verts))
    number, flatten = {corner: at for at, corner in enumerate(corners)}, normal.rotation_difference((0, 0, 1))
    points = [(flatten @ (corner.co - corners[0].co)).xy for corner in corners]
    links = [[number[end] for end in edge.verts] for edge in rim]
    _, edges, triangles, given_points, given_edges, _ = delaunay_2d_cdt(points, links, [], 0, 1e-7)
    if not all(given_points):
        return []
    on_rim = {frozenset(edge) for edge, given in zip(edges, given_edges, strict=True) if given}
    sides = [[frozenset(pair) for pair in ((a, b), (b, c), (c, a))] for a, b, c in triangles]
    beside = defaultdict(list)
    for triangle, own in enumerate(sides):
        for side in own:
            beside[side].append(triangle)
    # Coming from outside, each crossing of the rim leads in or out.
    inside: dict[int, bool] = {}
    waiting = [(found[0], side in on_rim) for side, found in beside.items() if len(found) == 1]
    for triangle, is_inside in waiting:
        if triangle not in inside:
            inside[triangle] = is_inside
            waiting += [(other, is_inside != (side in on_rim)) for side in sides[triangle] for other in beside[side]]
    return [[corners[given_points[at][0]] for at in triangles[each]] for each in sorted(inside) if inside[each]]
