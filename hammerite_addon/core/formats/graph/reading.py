"""From a file to a graph that serves every query. Fields that this version does not know are passed over."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays.indexing import Array, find, owners_of, starts_of
from ...arrays.records import cut_up
from ...arrays.records import records as records_of
from ...arrays.table import Ragged, take
from ...geometry import polygons as poly
from ...geometry.boxes import bounds
from ...geometry.polyhedra import Faces, Polyhedra, corners
from ...io.axes import Up, from_axes
from ...io.garbage import without_garbage_collection
from ...io.json_text import read_json
from ...level.entities import Door, Entities, Sound, Surface, Weather
from ...level.graph import Graph
from ...level.tables import Brushes, Links, Overlaps, Portals, Rooms, Walls, WallState
from ...problems.diagnostics import Diagnostic
from ...problems.errors import HammeriteError
from ...problems.limits import FURTHEST_COORDINATE
from ...tiles.summary import RoomSummary, TilemapSummary
from . import FORMAT, LIGHTINGS, PORTAL_KINDS, SEVERITIES, VERSION, ZONES
from .fields import DamageError, Values

_REACH = 2 * FURTHEST_COORDINATE
_LOUDEST_DB = 1000
_MOST_ROWS = 2**31


@dataclass(frozen=True)
class GraphFile:
    """The graph and tilemaps are in Blender's axes, whichever the file used."""

    graph: Graph
    up: Up
    tilemaps: tuple[TilemapSummary, ...]


def read_graph(path: Path) -> GraphFile:
    with without_garbage_collection():
        return parse_graph(read_json(path), str(path))


def parse_graph(document: Any, name: str) -> GraphFile:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise HammeriteError(f"{name} is not a Hammerite audio graph")
    try:
        root = Values([document], "")
        if (version := root["version"].integers(least=1)[0]) > VERSION:
            raise HammeriteError(f"{name} has format version {version}, but this Hammerite reads {VERSION}: update it")
        return _Reader(root).read()
    except DamageError as damage:
        raise HammeriteError(f"{name} is damaged: {damage}") from None


class _Reader:
    def __init__(self, root: Values) -> None:
        self.root, self.geometry = root, root["geometry"]
        self.up: Up = "Z" if root["up"].choices(("Y", "Z"))[0] else "Y"
        self.points = self._points(self.geometry["points"].flat_vectors(3, _REACH))
        self.planes = self._planes(self.geometry["planes"], self.geometry["planes"].flat_vectors(4, 2 * _REACH))

    def read(self) -> GraphFile:
        materials, records = self.root["materials"].entries(), self.root["rooms"].entries()
        materials.require(materials["name"].texts()[:1] == [""], "must start with the nameless material")
        rooms = self._rooms(records, len(materials))
        portals = self._portals(self.root["portals"].entries(), rooms)
        graph = Graph(
            _brushes(records, rooms.id),
            rooms,
            portals,
            tuple(materials["name"].texts()),
            self._diagnostics(self.root["diagnostics"].entries()),
            self._entities(materials),
            int(rooms.id.max(initial=0)) + 1,
            int(portals.id.max(initial=0)) + 1,
            ties=self._ties(portals),
        )
        # Rounding can turn a near tie, so the file's ranking stands in for the cached property.
        vars(graph)["priority"] = records["priority"].integers()
        return GraphFile(graph, self.up, tuple(map(self._tilemap, self.root["tilemaps"].entries().each())))

    def _points(self, vectors: Array) -> Array:
        return from_axes(vectors, self.up)

    def _positions(self, field: Values) -> Array:
        return self._points(field.vectors(3, -_REACH, _REACH))

    def _tuples(self, field: Values) -> list[Any]:
        return list(map(tuple, self._points(field.vectors()).tolist()))

    def _planes(self, field: Values, rows: Array) -> Array:
        field.require(np.abs(poly.norm(rows[:, :3]) - 1) < 1e-4, "must have unit normals")
        return from_axes(rows, self.up)

    def _rooms(self, records: Values, material_count: int) -> Rooms:
        ids, cell_counts = _ids(records), records["cells"].lengths(least=1)
        cells = self._cells(records["cells"].entries())
        points = corners(cells)

        table = self.geometry["walls"]
        counts, total = _counts(table, len(ids))
        walls = Walls(
            *self._shapes(table, total),
            cell=table["cell"].entries(total).indices(cell_counts.repeat(counts)),
            state=table["state"].entries(total).indices(len(WallState)),
            source=ids.repeat(counts),
            material=table["material"].entries(total).indices(material_count),
            uv_map=Ragged(np.empty((0, 2, 4)), np.zeros(total, np.intp)),
        )
        return Rooms(
            id=ids,
            brush=ids,
            volume=records["volume"].numbers(least=0),
            center=self._positions(records["center"]),
            box=bounds(Ragged(points.values, np.add.reduceat(points.counts, starts_of(cell_counts)))),
            open_to_sky=records["open_to_sky"].flags(),
            revision=np.zeros(len(ids), np.int64),
            cells=Ragged(cells, cell_counts),
            links=self._links(self.geometry["seams"], np.column_stack([cell_counts, cell_counts])),
            walls=Ragged(walls, counts),
        )

    def _cells(self, records: Values) -> Polyhedra:
        face_counts, vertex_counts = records["planes"].lengths(least=1), records["vertices"].lengths()
        records["faces"].require(records["faces"].lengths() == face_counts, "must have one entry for each plane")
        planes, faces = records["planes"].entries(), records["faces"].entries()
        sizes = faces.lengths(least=3)
        cell = owners_of(face_counts).repeat(sizes)
        vertex = faces.entries().indices(vertex_counts[cell]) + starts_of(vertex_counts)[cell]
        rings = Ragged(take(self._positions(records["vertices"].entries()), vertex), sizes)
        plane = self._planes(planes, planes.vectors(4, -2 * _REACH, 2 * _REACH))
        return Ragged(Faces(plane, rings, np.full(len(sizes), -1)), face_counts)

    def _shapes(self, table: Values, total: int) -> tuple[Array, poly.Polygons]:
        sizes = table["sizes"].entries(total).integers(3, _MOST_ROWS)
        points = take(self.points, table["corners"].entries(sizes.sum()).indices(len(self.points)))
        return take(self.planes, table["plane"].entries(total).indices(len(self.planes))), Ragged(points, sizes)

    def _links(self, table: Values, cell_counts: Array) -> Ragged[Links]:
        counts, total = _counts(table, len(cell_counts))
        return Ragged(Links(_cell_pairs(table, cell_counts, counts), *self._shapes(table, total)), counts)

    def _portals(self, records: Values, rooms: Rooms) -> Portals:
        joined = records["rooms"].vectors(2)
        rows = find(rooms.id, joined)
        records["rooms"].require((rows >= 0).all() and (rows[:, 0] != rows[:, 1]).all(), "must be two of the rooms")
        aperture = records["kind"].choices(PORTAL_KINDS).astype(bool)
        apertures = records.where_true(aperture)
        area, normal = np.zeros(len(records)), np.zeros((len(records), 3))
        area[aperture] = apertures["area"].numbers(least=0)
        normal[aperture] = self._planes(apertures["normal"], apertures["normal"].vectors())

        links = self._links(self.geometry["openings"], rooms.cells.counts[rows])
        table = self.geometry["overlaps"]
        counts, total = _counts(table, len(records))
        overlaps = Overlaps(
            _cell_pairs(table, rooms.cells.counts[rows], counts),
            self._points(table["center"].entries(3 * total).numbers(-_REACH, _REACH).reshape(-1, 3)),
            table["volume"].entries(total).numbers(least=0),
        )
        records.require(((links.counts > 0) == aperture) & ((counts > 0) != aperture), "disagree with the geometry")
        return Portals(
            id=_ids(records),
            rooms=rooms.id[rows],
            aperture=aperture,
            name=np.array(records["name"].texts(), object),
            area=area,
            center=self._positions(records["center"]),
            normal=normal,
            links=links,
            overlaps=Ragged(overlaps, counts),
        )

    def _ties(self, portals: Portals) -> Array:
        """The file does not keep all that showed which portals are one opening. An early file lists no openings."""
        lists = self.root.optional("openings", []).entries()["portals"]
        members = Ragged(lists.entries().integers(least=1), lists.lengths(least=1))
        lists.require(find(portals.id, members.values) >= 0, "must be among the portals")
        return np.column_stack([members.values, members.values[members.starts[members.owners]]])

    def _diagnostics(self, records: Values) -> tuple[Diagnostic, ...]:
        return _each(
            Diagnostic,
            severity=np.array(SEVERITIES)[records["severity"].choices(SEVERITIES)],
            code=records["code"].texts(),
            message=records["message"].texts(),
            objects=[tuple(names.entries().texts()) for names in records["objects"].each()],
            position=self._tuples(records["position"]),
        )

    def _entities(self, materials: Values) -> Entities:
        doors, weather, sounds = (self.root[key].entries() for key in ("doors", "weather", "sounds"))
        return Entities(
            doors=_each(
                Door,
                name=doors["name"].texts(),
                portal=doors["portal"].texts(),
                position=self._tuples(doors["position"]),
                openness=doors["openness"].numbers(0, 1),
                loss_db=doors["loss_db"].numbers(),
                size=list(map(tuple, doors.optional("size", [0, 0]).vectors(2, 0, _REACH).tolist())),
            ),
            weather=_each(Weather, direction=self._tuples(weather["direction"]), **_playback(weather)),
            sounds=_each(Sound, position=self._tuples(sounds["position"]), **_playback(sounds)),
            surfaces=_each(
                Surface,
                material=materials["name"].texts(),
                preset=[preset.upper() for preset in materials["preset"].texts()],
                absorption=list(map(tuple, materials["absorption"].vectors(3, 0, 1).tolist())),
                transmission=list(map(tuple, materials.optional("transmission", [0, 0, 0]).vectors(3, 0, 1).tolist())),
            ),
        )

    def _tilemap(self, record: Values) -> TilemapSummary:
        def pair(key: str) -> tuple[int, int]:
            first, second = record[key].entries(2).integers(least=-_MOST_ROWS).tolist()
            return first, second

        rooms = record["rooms"].entries()
        matrix = self._points(record["matrix"].entries(4).vectors(4).T).T
        runs = Ragged(rooms["runs"].entries().vectors().astype(np.int64), rooms["runs"].lengths())
        return TilemapSummary(
            name=record["name"].texts()[0],
            shape=record["shape"].texts()[0],
            stagger_axis=record["stagger_axis"].texts()[0],
            stagger_index=record["stagger_index"].texts()[0],
            first_cell=pair("first_cell"),
            size=pair("size"),
            cell_size=tuple(record["cell_size"].vectors(2)[0].tolist()),
            hex_side=record["hex_side"].numbers().item(),
            matrix=matrix.tolist(),
            closed=record["closed"].integers().item(),
            rooms=_each(
                RoomSummary,
                id=_ids(rooms),
                area=rooms["area"].integers(),
                open=rooms["open"].flags(),
                runs=cut_up(runs.values.tolist(), runs.counts),
            ),
            problem="",
        )


def _each(kind: type, **columns: Array | list[Any]) -> tuple[Any, ...]:
    return tuple(kind(**record) for record in records_of(**columns))


def _ids(records: Values) -> Array:
    ids = records["id"].integers(least=1)
    records["id"].require(np.diff(np.sort(ids)) > 0, "is used twice")
    return ids


def _counts(table: Values, owners: int) -> tuple[Array, int]:
    counts = table["counts"].entries(owners).integers(0, _MOST_ROWS)
    return counts, int(counts.sum())


def _cell_pairs(table: Values, cell_counts: Array, counts: Array) -> Array:
    return table["cells"].entries(2 * counts.sum()).indices(cell_counts.repeat(counts, axis=0).ravel()).reshape(-1, 2)


def _playback(records: Values) -> dict[str, Any]:
    return {
        "name": records["name"].texts(),
        "sound_file": records["sound_file"].texts(),
        "volume": records["volume"].numbers(-_LOUDEST_DB, _LOUDEST_DB),
        "autoplay": records["autoplay"].flags(),
        "loop": records["loop"].flags(),
    }


def _brushes(rooms: Values, ids: Array) -> Brushes:
    """One air brush for each room, with the room's id for a key. The file does not keep the brushes' shapes."""
    zeros = np.zeros(len(ids), np.int64)
    overrides = rooms["reverb_override"]
    return Brushes(
        key=ids,
        name=np.array(rooms["brush"].texts(), object),
        solid=zeros.astype(bool),
        order=zeros,
        lighting=rooms["lighting"].choices(LIGHTINGS),
        zone=rooms["zone"].choices(ZONES),
        exposure=rooms["exposure"].numbers(0, 1),
        excluded=rooms["excluded"].flags(),
        passage=rooms["passage"].flags(),
        reverb=Values([times or [0, 0, 0] for times in overrides.items], overrides.where).vectors(least=0),
        matrix=np.broadcast_to(np.eye(4), (len(ids), 4, 4)),
        digest=zeros,
        mesh_digest=zeros,
        stamp=zeros,
    )
