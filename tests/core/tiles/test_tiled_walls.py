"""The ways in which games mark the walls of a Tiled map."""

import json

import numpy as np
import pytest
import shapely

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.tiles.grid import Grid, Shape
from hammerite_addon.core.tiles.polygons import cells_inside
from hammerite_addon.core.tiles.tiled import documents
from hammerite_addon.core.tiles.tiled.maps import read_tiled
from hammerite_addon.core.tiles.tilemap import FLIP_X, solid_cells
from support.tiles import LAYOUTS, XML_TILESET, drawn, tmj, tmx, xml_layer

RING = ["#####", "#...#", "#...#", "#...#", "#####"]
NOTHING = ["....."] * 5
SIDES = [(0, 0, 80, 16), (0, 64, 80, 16), (0, 16, 16, 48), (64, 16, 16, 48)]
PLAIN_RING = drawn(".....", ".   .", ".   .", ".   .", ".....")


def prop(value, name="solid"):
    return f'<properties><property name="{name}" type="bool" value="{value}"/></properties>'


def sides(attributes="", inside=""):
    return "".join(
        f'<object x="{x}" y="{y}" width="{w}" height="{h}" {attributes}>{inside}</object>' for x, y, w, h in SIDES
    )


def group(objects, attributes='name="Collisions"'):
    return f"<objectgroup {attributes}>{objects}</objectgroup>"


def layer(tiles, inside="", **attributes):
    return xml_layer(tiles, **attributes).replace("<data", f"{inside}<data")


@pytest.fixture
def walls(tmp_path):
    """``walls(layers)`` draws the walls of a 5×5 map."""

    def walls(body, *chosen, name="maps/map.tmx", **more):
        (tmp_path / "maps").mkdir(exist_ok=True)
        (tmp_path / name).write_text((tmx if name.endswith("x") else tmj)(body, 5, 5, **more))
        walls.read = read_tiled(tmp_path / name, chosen)
        found = walls.read.tilemap
        solid = solid_cells(found.grid, [(each.tiles, each.solid) for each in found.layers], found.solid)
        assert walls.read.has_walls == solid.any()
        return ["".join(row) for row in np.where(solid, "#", ".")]

    return walls


@pytest.mark.parametrize(
    "body",
    [
        group(sides('type="collision"'), 'name="Things"'),
        group(sides('class="Collider"'), 'name="Things" visible="0"'),
        group(sides("", prop("true", "collides")), 'name="Things"'),
        group(sides()),
        group(sides(), 'name="Things" class="collision"'),
        group(prop("true") + sides(), 'name="Things"'),
        group(sides() + f'<object x="32" y="32" width="16" height="16">{prop("false")}</object>'),
        group(sides() + '<object x="40" y="40"><point/></object><object width="80" height="80"><text/></object>'),
        f'<group name="wall_collision">{layer(PLAIN_RING)}</group>',
        f'<group offsetx="99">{layer(PLAIN_RING * 0)}{group(sides())}</group>',
        layer(PLAIN_RING, name="CollisionLayer2"),
        layer(PLAIN_RING, prop("true")) + layer(drawn(*["  #  "] * 5), prop("false")),
        layer(PLAIN_RING, f'<properties><property name="Body" type="class">{prop("true")}</property></properties>'),
    ],
    ids=range(13),
)
def test_each_way_to_mark_a_ring(walls, body):
    assert walls(body) == RING


@pytest.mark.parametrize(
    "body",
    [
        group(sides(), 'name="Spawns"'),
        group(prop("false") + sides('type="collision"')),
        layer(PLAIN_RING, name="No Collision"),
        layer(PLAIN_RING, name="Colliery"),
        f"<group>{prop('false')}{layer(drawn(*RING))}</group>",
    ],
    ids=range(5),
)
def test_what_is_not_marked_is_no_wall(walls, body):
    assert walls(body) == NOTHING


@pytest.mark.parametrize(
    "properties",
    [
        [{"name": "solid", "value": True}],
        {"solid": "true"},
        [{"name": "Body", "type": "class", "value": {"solid": True}}],
    ],
)
def test_json_objects(walls, properties):
    objects = [{"x": x, "y": y, "width": w, "height": h, "properties": properties} for x, y, w, h in SIDES]
    assert walls([{"type": "objectgroup", "objects": objects}], name="map.tmj") == RING


def test_a_tileset_that_many_templates_share_counts_once_against_the_limit(walls, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MOST_FILE_BYTES", 20_000)
    (tmp_path / "stone.tsx").write_text(XML_TILESET + " " * 10_000)
    for x in range(5):
        template = '<template><tileset firstgid="1" source="stone.tsx"/><object gid="2"/></template>'
        (tmp_path / f"{x}.tx").write_text(template)
    objects = "".join(f'<object template="../{x}.tx" x="{16 * x}" y="16"/>' for x in range(5))
    assert walls(group(objects)) == ["#####", *NOTHING[1:]]


def test_layers_can_be_chosen(walls):
    body = layer(PLAIN_RING, name="Stone") + group(sides(), 'name="Boxes"')
    assert (walls(body), walls.read.layer_names) == (NOTHING, ("Stone", "Boxes"))
    assert walls(body, "Stone") == walls(body, "Boxes") == RING
    with pytest.raises(HammeriteError, match='no layer called "Sand"'):
        walls(body, "Sand")


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('width="80" height="80"><ellipse/>', ".###. ##### ##### ##### .###."),
        ('y="14" width="80" height="52"><capsule/>', "..... ##### ##### ##### ....."),
        ('x="32" width="48" height="16" rotation="90">', ".#... .#... .#... ..... ....."),
        ('x="8" y="8" width="16" height="16">', "##... ##... ..... ..... ....."),
        ('x="9" y="9" width="14" height="14">', "..... ..... ..... ..... ....."),
        ('x="-99" y="64" width="999" height="999">', "..... ..... ..... ..... #####"),
        ('x="16"><polygon points="0,0 48,0 48,48 32,48 32,16 16,16 16,48 0,48"/>', ".###. .#.#. .#.#. ..... ....."),
        ('gid="1" x="16" y="32" width="32" height="16">', "..... .##.. ..... ..... ....."),
        (f'gid="{1 | FLIP_X}" x="16" y="32">', "..... .#... ..... ..... ....."),
    ],
)
def test_an_object_is_a_wall_over_the_middles_that_it_covers(walls, shape, expected):
    assert walls(group(f"<object {shape}</object>")) == expected.split()


def test_lines_are_told_of(walls):
    assert walls(group('<object><polyline points="0,0 80,0 80,80"/></object>')) == NOTHING
    assert "Lines cover no cell" in walls.read.notes[0]


def test_objects_follow_their_layer_and_a_slanted_map(walls):
    assert walls(group('<object width="16" height="16"/>', 'name="Collision" offsetx="32"'))[0] == "..#.."
    assert walls(group(sides()), orientation="isometric", tilewidth=32) == RING
    sprite = group('<object gid="1" x="32" y="16" width="32" height="16"/>')
    assert walls(sprite, orientation="isometric", tilewidth=32) == [".#...", *NOTHING[1:]]


def test_an_infinite_map_holds_its_objects(walls):
    assert walls(group(sides(), 'name="Collision" offsetx="-160"'), infinite=1) == RING
    assert walls.read.tilemap.grid.first == (-10, 0)


def test_a_tile_object_is_a_wall_where_its_tile_is_solid(walls):
    tree = """<tileset firstgid="5" objectalignment="topleft">
    <tile id="0"><image source="a.png" width="48" height="32"/>
    <objectgroup><object y="16" width="32" height="16"/><object x="1" y="1" width="2" height="2"/></objectgroup>
    </tile></tileset>"""
    objects = f'<object gid="5"/><object gid="{5 | FLIP_X}" y="32"/><object gid="2" y="80"/><object gid="1" y="64"/>'
    found = walls(group(objects, 'name="Things"'), tilesets=XML_TILESET + tree)
    assert found == ["#....", "##...", "..#..", ".##..", "#...."]


def test_templates(walls, tmp_path):
    (tmp_path / "stone.tsx").write_text(XML_TILESET)
    (tmp_path / "rock.tx").write_text(
        '<template><tileset firstgid="7" source="stone.tsx"/><object gid="8"/></template>'
    )
    (tmp_path / "bar.tj").write_text(json.dumps({"object": {"type": "collision", "width": 32, "height": 16}}))
    objects = (
        '<object template="../bar.tj"/><object template="../bar.tj" y="16" width="48"/>'
        f'<object template="../bar.tj" y="32">{prop("false")}</object><object template="../rock.tx" y="80"/>'
        '<object template="gone.tx"/>'
    )
    assert walls(group(objects, 'name="Things"')) == ["##...", "###..", ".....", ".....", "#...."]
    assert '"gone.tx" is missing' in walls.read.notes[0]
    with pytest.raises(HammeriteError, match=r'template "gone\.tx": there is no such file'):
        walls(group(objects))


@pytest.mark.parametrize(
    "files",
    [
        {"a.tiled-project": '{"propertyTypes": [{"name": "Rock", "members": [{"name": "solid", "value": true}]}]}'},
        {"objecttypes.xml": "TYPES"},
        {"a.tiled-project": '{"objectTypesFile": "maps/kinds.xml"}', "maps/kinds.xml": "TYPES"},
    ],
)
def test_solid_is_inherited_from_a_class_but_a_point_is_no_shape(walls, tmp_path, files):
    types = '<objecttypes><objecttype name="Rock"><property name="solid" default="true"/></objecttype></objecttypes>'
    (tmp_path / "maps").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text.replace("TYPES", types))
    tiles = [
        'type="Rock">',
        'class="Rock">',
        f'type="Rock">{prop("false")}',
        '><objectgroup><object x="8" y="8"><point/></object></objectgroup>',
        'type="Grass">',
    ]
    tileset = "".join(f'<tile id="{index}" {tile}</tile>' for index, tile in enumerate(tiles))
    body = xml_layer([[1, 2, 3, 4, 5]]) + group('<object type="Rock" y="16" width="16" height="16"/>', "")
    assert walls(body, tilesets=f'<tileset firstgid="1">{tileset}</tileset>')[:2] == ["##...", "#...."]


@pytest.mark.parametrize(
    ("name", "text", "editor"),
    [
        ("a.ldtk", "{}", "LDtk"),
        ("a.json", '{"jsonVersion": "1.5.3", "levels": []}', "LDtk"),
        ("a.json", '{"ogmoVersion": "3.4.0", "width": 80, "layers": []}', "Ogmo"),
        ("a.json", '{"tileSize": 16, "mapWidth": 5, "layers": []}', "Sprite Fusion"),
        ("Map001.json", '{"tilesetId": 1, "data": []}', "RPG Maker"),
    ],
)
def test_a_file_of_another_editor_is_named_as_such(tmp_path, name, text, editor):
    (tmp_path / name).write_text(text)
    with pytest.raises(HammeriteError, match=f"{name}: it is a file of {editor}"):
        read_tiled(tmp_path / name)


@pytest.mark.parametrize(("shape", "columns", "even"), LAYOUTS)
def test_the_cells_inside_polygons_agree_with_shapely(shape, columns, even):
    rng, grid = np.random.default_rng(0), Grid((14, 11), (-3, -4), Shape(shape), columns, even, (2, 1.5), 0.3)
    turns = np.linspace(0, 2 * np.pi, 9, endpoint=False)
    stars = np.column_stack([np.cos(turns), np.sin(turns)]) * rng.uniform(0.5, 6, (5, 9, 1))
    stars += rng.uniform(-9, 9, (5, 1, 2))
    middles = grid.centers(grid.cells_where(grid.full(True, bool)))
    expected = shapely.intersects_xy(shapely.union_all(shapely.polygons(stars)), *middles.T)
    assert 0 < expected.sum() < len(expected)
    assert np.array_equal(cells_inside(grid, Ragged(stars.reshape(-1, 2), np.full(5, 9))).ravel(), expected)
