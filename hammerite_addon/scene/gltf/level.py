"""What the carve made: the shell, and nodes for rooms and portals."""

from collections.abc import Mapping, Sequence

import bpy
import numpy as np
from bpy.types import Context
from mathutils import Matrix

from ...core.arrays.records import records
from ...core.arrays.table import Ragged, take
from ...core.formats.glb import Glb, Record
from ...core.formats.graph.writing import room_records
from ...core.io.numbers import directions, positions, rounded
from ...core.level.brush import Brush, are_hidden
from ...core.level.graph import Graph
from ...core.level.lightmap import unwrap
from ...core.level.portal_boxes import portal_boxes
from ...core.level.shading import COLOR, MAIN_COLOR, shade
from ...core.level.shell import Shell
from ..meshes import materials_by_name, set_materials, write_mesh
from ..shading import write_corners, write_shading
from ..sync.reader import read
from ..textures import texture_sizes
from .nodes import COLLIDES, xyzw
from .stand_ins import StandIns

_PART = "_PART"
"""Twice the row of a face's room, and one more for sky. The exporter keeps attributes that start with an underscore."""
_COLOR = "_COLOR"
"""It becomes COLOR_0. Of its own accord, the exporter fills that only for some materials, and by version."""
LIGHTMAP = "Hammerite Lightmap"
"""The second UV map, which is where engines look for it. Sky has no place in it."""


def shell_mesh(
    context: Context, graph: Graph, sealed: Shell, stand_ins: StandIns
) -> tuple[bpy.types.Mesh, list[Record]]:
    """Also return each room's part of the lightmap."""
    brushes = read(context, thorough=False).brushes
    shell, mesh = _drawn_shell(graph, sealed, brushes), stand_ins.own(bpy.data.meshes.new("Shell"))
    materials, slots = materials_by_name(), shell.walls.material
    set_materials(mesh, [materials.get(name) for name in graph.materials])
    parts = 2 * graph.room_rows(shell.room) + graph.sky_materials[slots]
    uvs = shell.sized_uvs(texture_sizes(graph.materials))
    write_mesh(mesh, shell.vertices, shell.faces, uvs, material_index=slots)
    lit = ~graph.sky_materials[slots]
    lightmap = unwrap(shell.vertices, shell.faces[lit], -shell.walls.plane[lit, :3], parts[lit] // 2, len(graph.rooms))
    if len(shell.faces):
        uvs = np.zeros((len(shell.faces.values), 2))
        uvs[lit[shell.faces.owners]] = lightmap.uvs
        write_corners(mesh, LIGHTMAP, uvs)
        # On corners, because the exporter spreads a face's value over them in a Python loop.
        mesh.attributes.new(_PART, "INT", "CORNER").data.foreach_set(
            "value", parts[shell.faces.owners].astype(np.int32)
        )
        _add_shading(mesh, shell, brushes)
    # In glTF, V runs down.
    x, y, width, height = lightmap.rectangles.T
    boxes = np.stack([x, lightmap.size - y - height, width, height], axis=1) / lightmap.size
    return mesh, records(box=rounded(boxes, 9), texels=lightmap.rectangles[:, 2:])


def _add_shading(mesh: bpy.types.Mesh, shell: Shell, brushes: Mapping[int, Brush]) -> None:
    polygons = Ragged(take(shell.vertices, shell.faces.values), shell.faces.counts)
    shading = shade(polygons, shell.walls, np.ones(len(polygons), bool), brushes)
    if MAIN_COLOR in shading:
        write_corners(mesh, _COLOR, shading.pop(MAIN_COLOR).clip(0, 1))
    write_shading(mesh, {channel: values for channel, values in shading.items() if not channel.startswith(COLOR)})


def _drawn_shell(graph: Graph, shell: Shell, brushes: Mapping[int, Brush]) -> Shell:
    """Less the walls of brushes that hide theirs, because the designer's own meshes stand there. Sky stays."""
    drawn = graph.sky_materials[shell.walls.material] | ~are_hidden(shell.walls.source, brushes)
    uvs = shell.uvs[drawn[shell.faces.owners]]
    return Shell(shell.vertices, shell.faces[drawn], uvs, shell.room[drawn], shell.walls[drawn])


def room_nodes(glb: Glb, graph: Graph, shell: Record | None, lightmaps: list[Record]) -> Sequence[int]:
    """Add a node for each room, with its walls as its mesh and its sky faces as a child."""
    for primitive in shell["primitives"] if shell else ():
        own = {name: index for name, index in primitive["attributes"].items() if not name.startswith("COLOR_")}
        primitive["attributes"] = {"COLOR_0" if name == _COLOR else name: index for name, index in own.items()}
    parts = glb.split_mesh(shell, _PART) if shell else {}

    def node(name: str, part: int, extras: Record) -> Record:
        if part not in parts:
            return {"name": name, "extras": extras}
        (mesh,) = glb.add("meshes", [{"name": name, "primitives": parts[part]}])
        return {"name": name + COLLIDES, "mesh": mesh, "extras": extras | {"collision": True}}

    nodes = []
    for row, room in enumerate(room_records(graph, "Y")):
        lightmap = {"lightmap": lightmaps[row]} if 2 * row in parts else {}
        nodes.append(node(room["brush"], 2 * row, {"kind": "room", **room, **lightmap}))
        if 2 * row + 1 in parts:
            for primitive in parts[2 * row + 1]:
                if "TEXCOORD_2" not in primitive["attributes"]:  # UV maps must be numbered without a gap
                    del primitive["attributes"]["TEXCOORD_1"]
            sky = node(f"{room['brush']} Sky", 2 * row + 1, {"kind": "sky", "room": room["id"]})
            nodes[-1]["children"] = [*glb.add("nodes", [sky])]
    return glb.add("nodes", nodes)


def portal_nodes(glb: Glb, graph: Graph) -> Sequence[int]:
    """Add a node for each portal. An aperture's has the middle and the axes of its box."""
    portals = graph.portals
    extras = records(
        kind=np.where(portals.aperture, "aperture", "overlap"),
        id=portals.id,
        name=[name or None for name in portals.name],
        rooms=portals.rooms,
    )
    names = [each["name"] or f"Portal {each['id']}" for each in extras]
    rows, centers = np.flatnonzero(portals.aperture), portals.center.copy()
    boxes = portal_boxes(portals[rows])
    centers[rows] = boxes.center
    nodes = records(name=names, translation=positions(centers, "Y"), extras=extras)
    bases = directions(boxes.axes, "Y").transpose(0, 2, 1).tolist()
    details = records(area=rounded(portals.area[rows]), size=rounded(boxes.size))
    for row, basis, detail in zip(rows.tolist(), bases, details, strict=True):
        nodes[row]["rotation"] = xyzw(Matrix(basis).to_quaternion())
        extras[row] |= detail
    return glb.add("nodes", nodes)
