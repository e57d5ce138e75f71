import json
import random
import re
import sys
from base64 import b64encode
from itertools import product

import numpy as np
import pytest
import zstandard

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.tiles.numbers import spell
from hammerite_addon.core.tiles.rooms import find_rooms
from hammerite_addon.core.tiles.tiled.maps import read_tiled
from hammerite_addon.core.tiles.tilemap import FLIP_X, TURN_120, classify, solid_cells, tile_numbers
from support.tiles import XML_TILESET, drawn, encoded, tmj, tmx, xml_layer

RING = drawn("###", "# #", "##.") | np.array([FLIP_X, 0, 0], np.uint32)
ENCODINGS = [("csv", ""), ("base64", ""), ("base64", "zlib"), ("base64", "gzip")]


@pytest.fixture
def read(tmp_path):
    def read(text, name="map.tmx", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return read_tiled(tmp_path / name).tilemap

    return read


def closed_areas(tilemap):
    solid = solid_cells(tilemap.grid, [(layer.tiles, layer.solid) for layer in tilemap.layers], tilemap.solid)
    rooms = find_rooms(tilemap.grid, classify(tilemap.grid, [], (), False, solid))
    return rooms.area[~rooms.open].tolist()


@pytest.mark.parametrize(("encoding", "compression"), [*ENCODINGS, ("", "")])
def test_xml_encodings(read, encoding, compression):
    tilemap = read(tmx(xml_layer(RING, encoding, compression)))
    assert (tilemap.layers[0].tiles.tolist(), closed_areas(tilemap)) == (RING.tolist(), [1])


@pytest.mark.parametrize(("encoding", "compression"), ENCODINGS)
def test_json_encodings(read, encoding, compression):
    data = RING.ravel().tolist() if encoding == "csv" else encoded(RING, encoding, compression)
    tilemap = read(tmj([{"data": data, "encoding": encoding, "compression": compression}]), "map.json", "utf-8-sig")
    assert (tilemap.layers[0].tiles.tolist(), closed_areas(tilemap)) == (RING.tolist(), [1])


def test_zstandard_is_read_or_explained(read, monkeypatch):
    def layer(data):
        return tmj([{"data": b64encode(data).decode(), "encoding": "base64", "compression": "zstd"}])

    whole = zstandard.compress(RING.astype("<u4").tobytes())
    assert read(layer(whole), "map.tmj").layers[0].tiles.tolist() == RING.tolist()
    for damaged in (whole[:-3], whole[1:], zstandard.compress(bytes(10**7))):
        with pytest.raises(HammeriteError, match=r"damaged|fewer tiles|more tiles"):
            read(layer(damaged), "map.tmj")
    monkeypatch.setitem(sys.modules, "zstandard", None)
    monkeypatch.setitem(sys.modules, "compression.zstd", None)
    with pytest.raises(HammeriteError, match=r"Zstandard.*Tile Layer Format"):
        read(layer(whole), "map.tmj")


# The six neighbours of (-1, -1), whose row and column are both odd.
HEX_RINGS = {
    ("y", "odd"): [(-1, -2), (0, -2), (-2, -1), (0, -1), (-1, 0), (0, 0)],
    ("y", "even"): [(-2, -2), (-1, -2), (-2, -1), (0, -1), (-2, 0), (-1, 0)],
    ("x", "odd"): [(-2, -1), (-2, 0), (-1, -2), (-1, 0), (0, -1), (0, 0)],
    ("x", "even"): [(-2, -2), (-2, -1), (-1, -2), (-1, 0), (0, -2), (0, -1)],
}


@pytest.mark.parametrize(("layout", "bits"), list(product(HEX_RINGS, [0, TURN_120])))
def test_a_ring_of_six_hexes_closes_one_cell(read, layout, bits):
    def areas(cells):
        chunks = "".join(f'<chunk x="{x}" y="{y}" width="1" height="1">{2 | bits}</chunk>' for x, y in cells)
        layer = f'<layer name="Walls"><data encoding="csv">{chunks}</data></layer>'
        return closed_areas(
            read(tmx(layer, orientation="hexagonal", staggeraxis=layout[0], staggerindex=layout[1], infinite=1))
        )

    ring = HEX_RINGS[layout]
    assert areas(ring) == [1]
    assert [areas(set(ring) - {gone}) for gone in ring] == [[]] * 6


def test_groups_and_hidden_layers_count(read):
    inner = xml_layer(RING, opacity=0.5)
    tilemap = read(
        tmx(f'<group name="A" visible="0"><group name="B" opacity="0.5">{inner}</group></group><objectgroup/>')
    )
    assert [(layer.name, layer.visible, layer.opacity) for layer in tilemap.layers] == [("A/B/Walls", False, 0.25)]
    assert closed_areas(tilemap) == [1]


def test_an_infinite_json_map_with_an_empty_layer(read):
    chunk = {"x": -16, "y": 32, "width": 3, "height": 3, "data": RING.ravel().tolist()}
    tilemap = read(tmj([{"chunks": []}, {"chunks": [chunk]}], 50, 50, infinite=True), "map.tmj")
    assert (tilemap.grid.first, tilemap.grid.size, closed_areas(tilemap)) == ((-16, 32), (3, 3), [1])


def test_each_tileset_starts_at_the_next_free_hundred(read, tmp_path):
    (tmp_path / "sets").mkdir()
    (tmp_path / "sets/big.tsx").write_text(
        '<tileset name="Big" tilewidth="8" tileheight="8" margin="1" spacing="1">'
        '<image source="../big.png" width="100" height="91"/></tileset>'
    )
    (tmp_path / "sets/few.tsj").write_text(json.dumps({"tilecount": 1, "tiles": [{"id": 100, "image": "a.png"}]}))
    tilesets = (
        '<tileset firstgid="1" tilecount="100"/><tileset firstgid="101" source="sets\\big.tsx"/>'
        '<tileset firstgid="211" source="sets/few.tsj"/><tileset firstgid="312"/><tileset firstgid="462"/>'
    )
    tilemap = read(tmx(xml_layer([[0, 1, 100, 101, 210 | FLIP_X, 311, 312, 465]]), 8, 1, tilesets))
    assert [(tileset.first, tileset.count) for tileset in tilemap.tilesets] == [
        (0, 100),
        (100, 110),
        (300, 101),
        (500, 150),
        (700, 4),
    ]
    assert tile_numbers(tilemap.layers[0].tiles).tolist() == [[-1, 0, 99, 100, 209, 400, 500, 703]]
    assert tilemap.tilesets[2].pictures[100].path == str(tmp_path / "sets/a.png")


def test_what_makes_a_tile_solid(read):
    tiles = [
        '<objectgroup><object width="1" height="1"/></objectgroup>',
        "<objectgroup/>",
        '<properties><property name="solid" type="bool" value="false"/></properties>',
        '<properties><property name="Collides" value="true"/></properties>',
        '<properties><property name="door" value="true"/></properties>',
    ]
    second = "".join(f'<tile id="{index}">{tile}</tile>' for index, tile in enumerate(tiles))
    assert (
        spell(read(tmx("", tilesets=f'{XML_TILESET}<tileset firstgid="5">{second}</tileset>')).solid) == "1, 100, 103"
    )
    old = {
        "firstgid": 1,
        "tileproperties": {"2": {"solid": "true"}},
        "tiles": {"4": {"objectgroup": {"objects": [{"width": 1, "height": 1}]}}},
    }
    assert spell(read(tmj([], tilesets=[old]), "old.json").solid) == "2, 4"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid XML"),
        (tmx(xml_layer(RING))[:-20], "not valid XML"),
        ("<svg/>", "not a Tiled map"),
        (XML_TILESET, "a tileset, not a map"),
        (tmx(xml_layer(RING, width=4)), 'layer "Walls": it holds fewer tiles than the 12'),
        (tmx(xml_layer(RING, "base64", "zlib", height=2)), "more tiles than the 6"),
        (tmx(xml_layer(RING, "base64").replace("AAAA", "A!AA", 1)), "Base64 data is damaged"),
        (tmx(xml_layer(RING, "base64").replace('"base64"', '"base64" compression="gzip"')), "gzip data is damaged"),
        (tmx(xml_layer(RING, "base64", "zlib").replace("zlib", "lzma")), '"lzma" is unknown'),
        (tmx(xml_layer(RING).replace(",2,", ",two,")), "not a number"),
        (tmx(xml_layer(RING), tilesets=""), "in none of its tilesets"),
        (tmx("", tilesets='<tileset firstgid="1" source="gone.tsx"/>'), 'tileset "gone.tsx": there is no such file'),
        (tmx("", tilesets='<tileset firstgid="1" source="map.tmx"/>'), "not a Tiled tileset"),
        (tmx("", orientation="round"), '"round" is unknown'),
        (tmx("", width="wide"), "\"width\" is 'wide'"),
        (tmx("", width=0), "no cells"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_damaged_file_is_named_with_the_cause(read, text, cause):
    with pytest.raises(HammeriteError, match=rf"^map\.tmx: .*{re.escape(cause)}"):
        read(text)


@pytest.mark.parametrize("name", ["map.tmx", "map.tmj"])
def test_mangled_files_are_read_or_refused(read, name):
    if name == "map.tmx":
        chunk = f'<chunk x="-3" y="0" width="3" height="3">{encoded(RING)}</chunk>'
        layers = f'<group>{xml_layer(RING, "base64", "zlib")}</group><layer><data encoding="csv">{chunk}</data></layer>'
        layers += (
            '<objectgroup name="Collision" offsetx="1"><object x="1" y="2" rotation="3"><polygon points="0,0 9,0 9,9"/>'
            '</object><object gid="2" width="9" height="9"/><object width="9" height="9"><ellipse/></object>'
            "</objectgroup>"
        )
        sample = tmx(layers + xml_layer(RING, ""), infinite=1, orientation="hexagonal", hexsidelength=8)
    else:
        sample = tmj(
            [
                {"data": RING.ravel().tolist()},
                {"data": encoded(RING, "base64", "gzip"), "encoding": "base64", "compression": "gzip"},
                {"type": "objectgroup", "objects": [{"gid": 2}, {"type": "collision", "polygon": [{"x": 9, "y": 9}]}]},
            ]
        )
    tokens = re.findall(r'"[^"]*"|\w+|\W', sample)
    values = [index for index, token in enumerate(tokens) if token[0] == '"' or token.isdigit()]
    odd = [
        "",
        "-1",
        "0",
        "1e999",
        "NaN",
        "0.5",
        "1e11",
        "9" * 400,
        "4294967295",
        "null",
        "true",
        "[]",
        "[[1]]",
        "{}",
        '{"a": 1}',
        "[{}]",
    ]
    odd += [f'"{value}"' for value in [*odd, "\\u0000", "\\ud800", "é", "x" * 5000]]
    chance, refused = random.Random(name), 0
    for _ in range(1500):
        mangled = tokens.copy()
        for index in chance.sample(values, chance.choice([1, 1, 2])):
            mangled[index] = chance.choice(odd if chance.random() < 0.8 else tokens)
        try:
            closed_areas(read("".join(mangled), name))
        except HammeriteError:
            refused += 1
    assert 300 < refused < 1450
