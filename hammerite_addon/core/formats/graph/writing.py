"""From a graph to its file."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ...arrays.indexing import Array, group_rows, sum_by
from ...arrays.records import cut_up, records
from ...arrays.table import join, take
from ...geometry import polygons as poly
from ...geometry.polyhedra import Polyhedra, corners
from ...io.axes import Up, matrix_to_axes
from ...io.garbage import without_garbage_collection
from ...io.json_text import json_bytes
from ...io.numbers import directions, planes, pooled, positions, rounded
from ...level.clearances import clearances
from ...level.doors import door_portals, hang_doors
from ...level.frames import Frames, frames
from ...level.graph import Graph
from ...level.order import in_order
from ...level.outlines import outlines
from ...level.portal_boxes import portal_boxes
from ...level.tables import Links, Walls, WallState
from ...problems.diagnostics import Diagnostic
from ...sound.bake.materials import absorptions, transmissions
from ...sound.diagnostics import sound_rooms
from ...sound.presets import GENERIC
from ...sound.reverb import estimated_reverb
from ...tiles.summary import TilemapSummary
from . import FORMAT, LIGHTINGS, PORTAL_KINDS, VERSION, ZONES

Record = dict[str, Any]


def graph_json(graph: Graph, up: Up = "Y", tilemaps: Sequence[TilemapSummary] = ()) -> bytes:
    graph = in_order(graph)
    with without_garbage_collection():
        return json_bytes(
            {
                "format": FORMAT,
                "version": VERSION,
                "up": up,
                "diagnostics": diagnostic_records(graph.diagnostics, up),
                **entity_records(graph, up),
                "materials": _materials(graph),
                "rooms": _rooms(graph, up),
                **opening_records(graph, up),
                "tilemaps": [_tilemap(tilemap, up) for tilemap in tilemaps],
                "geometry": _geometry(graph, up),
            }
        )


def diagnostic_records(diagnostics: Sequence[Diagnostic], up: Up) -> list[Record]:
    return [
        {
            "severity": problem.severity,
            "code": problem.code,
            "message": problem.message,
            "objects": list(problem.objects),
            # A brush may be at fault for having no finite position.
            "position": positions(np.nan_to_num(problem.position, posinf=0, neginf=0), up).tolist(),
        }
        for problem in diagnostics
    ]


def entity_records(graph: Graph, up: Up) -> Record:
    def settings(entity: Any) -> Record:
        record = asdict(entity)
        for key in record.keys() & {"volume", "openness", "loss_db", "size"}:
            record[key] = rounded(record[key]).tolist()
        for key in record.keys() & {"position", "direction"}:
            record[key] = positions(record[key], up).tolist()
        return record

    entities = graph.entities
    filled = np.append(graph.portals.id, 0)[door_portals(graph)].tolist()
    leaves = hang_doors(graph)
    hung = leaves.opening >= 0
    parts = records(
        opening=np.append(graph.openings.id, 0)[leaves.opening],
        barrier=leaves.barrier,
        layer=leaves.layer,
        share=rounded(leaves.share),
    )
    parts = [part if has else dict.fromkeys(part) for part, has in zip(parts, hung, strict=True)]
    rooms = sound_rooms(graph).tolist()
    return {
        "weather": [{"classname": "env_sound_environment", **settings(weather)} for weather in entities.weather],
        "sounds": [
            {**settings(sound), "room": room or None} for sound, room in zip(entities.sounds, rooms, strict=True)
        ],
        "doors": [
            {**settings(door), "portal": door.portal or None, "portal_id": portal or None, **part}
            for door, portal, part in zip(entities.doors, filled, parts, strict=True)
        ],
    }


def _materials(graph: Graph) -> list[Record]:
    presets = {surface.material: surface.preset for surface in graph.entities.surfaces}
    return records(
        name=list(graph.materials),
        sky=graph.sky_materials,
        preset=[presets.get(name, GENERIC.key).lower() for name in graph.materials],
        absorption=rounded(absorptions(graph)),
        transmission=rounded(transmissions(graph)),
    )


def _rooms(graph: Graph, up: Up) -> list[Record]:
    cells = cut_up(_cells(graph.cells, up), graph.rooms.cells.counts)
    shapes = records(materials=_wall_materials(graph), cells=cells)
    return [room | shape for room, shape in zip(room_records(graph, up), shapes, strict=True)]


def room_records(graph: Graph, up: Up) -> list[Record]:
    """Each room, less its materials and cells."""
    rooms, brushes = graph.rooms, graph.room_brushes
    return records(
        id=rooms.id,
        brush=brushes.name,
        volume=rounded(rooms.volume),
        center=positions(rooms.center, up),
        priority=graph.priority,
        lighting=np.array(LIGHTINGS)[brushes.lighting],
        reaches_sky=graph.reaches_sky,
        open_to_sky=rooms.open_to_sky,
        zone=np.array(ZONES)[graph.zone],
        exposure=rounded(graph.exposure),
        excluded=brushes.excluded,
        passage=brushes.passage,
        reverb=rounded(estimated_reverb(graph), 3),
        reverb_override=[times if any(times) else None for times in rounded(brushes.reverb).tolist()],
    )


def _wall_materials(graph: Graph) -> list[list[Record]]:
    walls = graph.rooms.walls
    kept = walls.values.state <= WallState.COVERED
    room, material = walls.owners[kept], walls.values.material[kept]
    group, first = group_rows(room, material)
    areas = sum_by(group, poly.areas(walls.values.polygon)[kept], len(first))
    entries = records(name=np.array(graph.materials, object)[material[first]], area=rounded(areas, 4))
    return cut_up(entries, np.bincount(room[first], minlength=len(walls)))


def _cells(cells: Polyhedra, up: Up) -> list[Record]:
    faces, rings = cells.values, corners(cells)
    points = positions(rings.values, up)
    vertex, first = pooled(np.column_stack([points, rings.owners]))
    within_cell = vertex - vertex[rings.starts].repeat(rings.counts)
    return records(
        planes=cut_up(planes(faces.plane, up).tolist(), cells.counts),
        vertices=cut_up(take(points, first).tolist(), np.bincount(rings.owners[first], minlength=len(cells))),
        faces=cut_up(cut_up(within_cell.tolist(), faces.polygon.counts), cells.counts),
    )


def opening_records(graph: Graph, up: Up) -> dict[str, list[Record]]:
    """The openings, and the portals, each with the link of its opening."""
    openings, frame = graph.openings, frames(graph)
    clear, room_ids = clearances(graph, frame), np.append(graph.rooms.id, 0)[frame.rooms]

    def links(rows: Array, center: Array, sills: Array) -> list[Record]:
        return records(
            kind=np.where(frame.in_floor[rows], "floor", "wall"),
            center=positions(center, up),
            width=rounded(clear.width[rows], 4),
            height=rounded(clear.height[rows], 4),
            sill=rounded(sills.max(axis=1), 4),
            sills=rounded(sills, 4),
        )

    portals, members, owner = _portals(graph, up), openings.portals.values, openings.portals.owners
    depths, forward = _within_frames(graph, members, frame[owner])
    centers = clear.center[owner] + frame.axes[owner, 2] * depths[:, None]
    sills = np.where(forward[:, None], clear.sills[owner], clear.sills[owner, ::-1])
    for row, link in zip(members.tolist(), links(owner, centers, sills), strict=True):
        portals[row]["link"] = link
    found = records(
        id=openings.id,
        name=[name or None for name in openings.name],
        portals=cut_up(graph.portals.id[members].tolist(), openings.portals.counts),
        back_room=[room or None for room in room_ids[:, 0].tolist()],
        front_room=[room or None for room in room_ids[:, 1].tolist()],
        center=positions(frame.center, up),
        axes=directions(frame.axes, up),
        size=rounded(frame.size),
        link=links(frame.opening, clear.center, clear.sills),
    )
    return {"portals": portals, "openings": found}


def _within_frames(graph: Graph, rows: Array, frame: Frames) -> tuple[Array, Array]:
    """For the portals in these rows: how far in front of its frame's centre each is, and if it leads to the front."""
    portals, way, ends = graph.portals, frame.axes[:, 2], graph.rooms.center[graph.portal_rooms[rows]]
    heading = np.where(portals.aperture[rows, None], portals.normal[rows], ends[:, 1] - ends[:, 0])
    return poly.dot(portals.center[rows] - frame.center, way), poly.dot(heading, way) >= 0


def _portals(graph: Graph, up: Up) -> list[Record]:
    portals = graph.portals
    found = records(
        id=portals.id,
        kind=np.array(PORTAL_KINDS)[portals.aperture.astype(int)],
        rooms=portals.rooms,
        name=[name or None for name in portals.name],
        opening=[each or None for each in np.append(graph.openings.id, 0)[graph.portal_openings].tolist()],
        center=positions(portals.center, up),
    )
    rows = np.flatnonzero(portals.aperture)
    apertures = portals[rows]
    loops = outlines(apertures)
    boxes = portal_boxes(apertures)
    details = records(
        area=rounded(apertures.area),
        normal=directions(apertures.normal, up),
        outline=cut_up(cut_up(positions(loops.values.values, up).tolist(), loops.values.counts), loops.counts),
        box=records(
            center=positions(boxes.center, up),
            axes=directions(boxes.axes, up),
            size=rounded(boxes.size),
            back_room=apertures.rooms[:, 0],
            front_room=apertures.rooms[:, 1],
        ),
    )
    for row, detail in zip(rows.tolist(), details, strict=True):
        found[row] |= detail
    return found


def _tilemap(tilemap: TilemapSummary, up: Up) -> Record:
    record = {key: value for key, value in vars(tilemap).items() if key != "problem"}
    return record | {
        "cell_size": rounded(tilemap.cell_size).tolist(),
        "hex_side": rounded(tilemap.hex_side).item(),
        "matrix": rounded(matrix_to_axes(tilemap.matrix, up)).tolist(),
        "rooms": [vars(room) for room in tilemap.rooms],
    }


def _geometry(graph: Graph, up: Up) -> Record:
    """The bulk of the level, as flat columns that share their points and planes."""
    rooms, portals = graph.rooms, graph.portals
    walls, seams, openings = rooms.walls.values, rooms.links.values, portals.links.values
    tables: list[Walls | Links] = [walls, seams, openings]
    points = positions(join([table.polygon.values for table in tables]), up)
    all_planes = planes(join([table.plane for table in tables]), up)
    (point, first_points), (plane, first_planes) = pooled(points), pooled(all_planes)
    shapes = [
        {"plane": own_planes, "sizes": table.polygon.counts.tolist(), "corners": own_corners}
        for table, own_planes, own_corners in zip(
            tables,
            cut_up(plane.tolist(), np.array([len(table) for table in tables])),
            cut_up(point.tolist(), np.array([len(table.polygon.values) for table in tables])),
            strict=True,
        )
    ]
    overlaps = portals.overlaps.values
    return {
        "points": _flat(take(points, first_points)),
        "planes": _flat(take(all_planes, first_planes)),
        "walls": {
            "counts": _flat(rooms.walls.counts),
            "cell": _flat(walls.cell),
            "state": _flat(walls.state),
            "material": _flat(walls.material),
            **shapes[0],
        },
        "seams": {"counts": _flat(rooms.links.counts), "cells": _flat(seams.cells), **shapes[1]},
        "openings": {"counts": _flat(portals.links.counts), "cells": _flat(openings.cells), **shapes[2]},
        "overlaps": {
            "counts": _flat(portals.overlaps.counts),
            "cells": _flat(overlaps.cells),
            "center": _flat(positions(overlaps.center, up)),
            "volume": _flat(rounded(overlaps.volume, 9)),
        },
    }


def _flat(values: Array) -> list[Any]:
    return values.ravel().tolist()
