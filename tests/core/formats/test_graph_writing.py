import json
import re
from dataclasses import replace

import jsonschema
import numpy as np
import pytest
from scipy.spatial import ConvexHull

from hammerite_addon.core.carve import carve
from hammerite_addon.core.formats.graph.writing import graph_json
from support.graphs import SCHEMA, TILEMAP, house, house_brushes
from support.levels import box, graph_of, keyed, moved, random_motion, shift, turn


def exported(graph, up="Z"):
    return json.loads(graph_json(graph, up, [TILEMAP]))


def room_of(document, brush):
    (room,) = [room for room in document["rooms"] if room["brush"] == brush]
    return room


def turned_house():
    motion = random_motion(np.random.default_rng(1), 1500)
    return graph_of(*[moved(brush, motion) for brush in house_brushes()])


@pytest.mark.parametrize("graph", [house, turned_house, graph_of, lambda: graph_of(box("A", (0, 0, 0), (1, 1, 1)))])
def test_exports_follow_the_schema(graph):
    jsonschema.validate(exported(graph()), SCHEMA)


def test_the_schema_names_every_field():
    def closed(schema):
        if not isinstance(schema, dict):
            return schema
        strict = {"additionalProperties": False} if schema.get("type") == "object" else {}
        return {key: closed(value) for key, value in schema.items()} | strict

    jsonschema.validate(exported(house()), closed(SCHEMA))


def test_a_room_carries_its_settings_and_materials():
    document = exported(house())
    hall, awning = room_of(document, "Hall"), room_of(document, "Awning")
    assert (hall["volume"], hall["zone"], hall["reaches_sky"], hall["open_to_sky"]) == (141, "interior", True, False)
    assert (awning["zone"], awning["exposure"]) == ("semi_exterior", 0.25)
    assert {"name": "brick", "area": 12} in hall["materials"]
    assert room_of(document, "Alcove")["reverb"] == [0.5, 0.4, 0.3]
    assert room_of(document, "Vault")["materials"] == [{"name": "", "area": 24}]
    assert {
        "name": "wood",
        "sky": False,
        "preset": "wood",
        "absorption": [0.11, 0.07, 0.06],
        "transmission": [0, 0, 0],
    } in document["materials"]


def test_a_doorway_carries_its_outline_box_link_and_door():
    document = exported(house())
    (front,) = [portal for portal in document["portals"] if portal["name"] == "front"]
    assert sorted(front["outline"][0]) == [[0, 1, 0], [0, 1, 2], [0, 2, 0], [0, 2, 2]]
    assert (front["box"]["center"], front["box"]["size"], front["box"]["axes"][1]) == (
        [0, 1.5, 1],
        [1, 2, 0.1],
        [0, 0, 1],
    )
    assert front["link"] == {"kind": "wall", "center": [0, 1.5, 1], "width": 1, "height": 2, "sill": 0, "sills": [0, 0]}
    assert document["doors"][0]["portal_id"] == front["id"]


def test_y_up_turns_every_vector():
    document = exported(house(), "Y")
    assert document["weather"][1]["direction"] == [0, -1, 0]
    assert document["sounds"][0]["position"] == [-4, 1, -3]
    assert np.max(room_of(document, "Vault")["cells"][0]["vertices"], axis=0).tolist() == [14, 2, 0]
    assert [row[3] for row in document["tilemaps"][0]["matrix"]] == [5, 7, -6, 1]


@pytest.mark.parametrize("up", ["Y", "Z"])
def test_cells_are_closed_hulls_with_faces_on_their_planes(up):
    for room in exported(turned_house(), up)["rooms"]:
        hulls = [ConvexHull(cell["vertices"]) for cell in room["cells"]]
        assert sum(hull.volume for hull in hulls) == pytest.approx(room["volume"], rel=1e-4)
        for cell in room["cells"]:
            vertices = np.array(cell["vertices"])
            for (*normal, distance), face in zip(cell["planes"], cell["faces"], strict=True):
                spokes = vertices[face] - vertices[face[0]]
                assert np.abs(vertices[face] @ normal - distance).max() < 1e-5
                assert np.cross(spokes[:-1], spokes[1:]).sum(axis=0) @ normal > 0


def rooms_by_priority(document, points):
    """As an engine would find them."""
    found = np.zeros(len(points), int)
    for room in sorted(document["rooms"], key=lambda room: room["priority"]):
        for planes in (np.array(cell["planes"]) for cell in room["cells"]):
            found[(points @ planes[:, :3].T <= planes[:, 3]).all(axis=1)] = room["id"]
    return found


def test_priority_gives_shared_space_to_the_bigger_room():
    graph = house()
    points = np.random.default_rng(0).uniform((6, 3, 0.1), (11, 7, 2.4), (200, 3))
    assert (rooms_by_priority(exported(graph), points) == graph.rooms_at(points)).all()


@pytest.mark.parametrize("up", ["Y", "Z"])
def test_a_box_encloses_its_outline_and_faces_its_front_room(up):
    document = exported(turned_house(), up)
    for portal in (portal for portal in document["portals"] if portal["kind"] == "aperture"):
        fit = portal["box"]
        axes, center = np.array(fit["axes"]), np.array(fit["center"])
        assert np.linalg.det(axes) == pytest.approx(1)
        assert (np.abs((np.concatenate(portal["outline"]) - center) @ axes.T) <= np.array(fit["size"]) / 2 + 1e-5).all()
        assert portal["area"] >= 0.95 * fit["size"][0] * fit["size"][1]
        sides = center + np.outer([-0.05, 0.05], axes[2])
        assert rooms_by_priority(document, sides).tolist() == [fit["back_room"], fit["front_room"]]


def test_a_turned_hatch_gets_a_turned_box():
    shaft = moved(box("Shaft", (-1, -0.5, -2), (1, 0.5, 0)), turn(30))
    (hatch,) = exported(graph_of(box("Hall", (-3, -3, 0), (3, 3, 3)), shaft))["portals"]
    assert sorted(hatch["box"]["size"]) == pytest.approx([0.1, 1, 2])
    assert hatch["link"]["kind"] == "floor"


def test_the_order_of_rows_changes_no_byte():
    graph, rng = house(), np.random.default_rng(2)
    shuffled = replace(
        graph,
        brushes=graph.brushes[rng.permutation(len(graph.brushes))],
        rooms=graph.rooms[rng.permutation(len(graph.rooms))],
        portals=graph.portals[rng.permutation(len(graph.portals))],
        entities=replace(graph.entities, weather=graph.entities.weather[::-1]),
    )
    assert graph_json(shuffled) == graph_json(graph)


def test_an_edit_that_is_taken_back_leaves_no_trace():
    brushes = keyed(house_brushes())
    first = carve(brushes)
    edited = carve(brushes | {4: replace(moved(brushes[4], shift(x=0.25)), materials=("marble",))}, first)
    assert graph_json(carve(brushes, edited).graph) == graph_json(first.graph)


def test_there_are_no_negative_zeros():
    graph = graph_of(*[moved(brush, turn(180)) for brush in house_brushes()])
    assert re.findall(rb"-0\.0\b", graph_json(graph)) == []
