import random
import re

import numpy as np
import pytest
from scipy.spatial import ConvexHull, HalfspaceIntersection

from hammerite_addon.core.arrays.table import Ragged
from hammerite_addon.core.geometry.stitch import loose_edges
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.quake import limits, outline
from hammerite_addon.core.quake.maps import map_from_text, read_map
from hammerite_addon.core.quake.roles import Role
from hammerite_addon.core.steps import finish
from support import quake
from support.quake import box, box_sides, brush, entity, side, world

DIALECTS = [quake.STANDARD, quake.VALVE, quake.QUAKE_2, quake.QUAKE_2_VALVE, quake.QUAKE_3, quake.STANDARD + " -1"]


def read(text, units_per_metre=32):
    return finish(map_from_text(text, units_per_metre))


def volume(solids):
    """Signed, so that it also tells whether the faces look outward."""
    mesh = solids.mesh()
    assert not len(loose_edges(Ragged(mesh.corners, mesh.face_sizes)))
    first, second, third = mesh.vertices[mesh.corners[mesh.triangles.T]]
    return (first * np.cross(second, third)).sum() / 6


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_box_is_the_same_in_every_dialect(dialect):
    found = read(world(box(dialect=dialect)))
    assert volume(found.solids) == pytest.approx(6)
    assert found.solids.vertices.counts.tolist() == [8]
    assert [texture.name for texture in found.textures] == ["wall"]


def test_the_scale_is_the_callers():
    found = read(world(box()) + entity("light", origin="16 32 -48"), 16)
    assert volume(found.solids) == pytest.approx(48)
    assert found.origin(found.entities[1]) == (1, 2, -3)


def test_random_brushes_agree_with_qhull():
    rng = np.random.default_rng(1)
    brushes, volumes = [], []
    for _ in range(40):
        normals = np.concatenate([np.eye(3), -np.eye(3), rng.normal(size=(rng.integers(20), 3))])
        normals /= np.linalg.norm(normals, axis=1)[:, None]
        reach, middle = rng.uniform(20, 100, len(normals)), rng.uniform(-8000, 8000, 3)
        brushes.append(brush(side(n, middle + n * d, "a 0 0 0 1 1") for n, d in zip(normals, reach, strict=True)))
        corners = HalfspaceIntersection(np.column_stack([normals, -reach]), np.zeros(3)).intersections
        volumes.append(ConvexHull(corners / 32).volume)
    solids = read(world(*brushes)).solids
    assert [volume(solids[row : row + 1]) for row in range(40)] == pytest.approx(volumes, rel=1e-5)


def test_the_tip_of_a_spike_is_one_vertex_despite_rounding():
    turns = np.arange(12) * np.pi / 6
    slopes = [side((np.cos(turn), np.sin(turn), 0.3), (0, 0, 100), "a 0 0 0 1 1") for turn in turns]
    rounded = [re.sub(r"(\.\d{6})\d+(?![\de])", r"\1", each) for each in slopes]
    solids = read(world(brush([*rounded, side((0, 0, -1), (0, 0, 0), "a 0 0 0 1 1")]))).solids
    assert volume(solids) == pytest.approx(12 * 30**2 * np.tan(np.pi / 12) * 100 / 3 / 32**3, rel=1e-3)
    assert solids.vertices.counts.tolist() == [13]


def test_needless_sides_change_nothing():
    sides = box_sides((0, 0, 0), (64, 96, 32))
    in_a_line, far_off = "( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) a 0 0 0 1 1\n", side((1, 1, 0), (500, 0, 0), "a 0 0 0 1 1")
    on_an_edge = side((1, 1, 0), (64, 96, 0), "a 0 0 0 1 1")
    solids = read(world(brush([*sides, sides[0], in_a_line, far_off, on_an_edge]))).solids
    assert (volume(solids), solids.faces.counts.tolist()) == (pytest.approx(6), [6])


def test_patches_and_brushes_that_enclose_nothing_are_counted():
    open_box, flat, inside_out = brush(box_sides((0, 0, 0), (9, 9, 9))[1:]), box(high=(9, 9, 0)), box(high=(-9, 9, 9))
    found = read(world(open_box, flat, inside_out, "{\n}\n", quake.PATCH, box(), quake.PATCH))
    assert (found.degenerate, found.patches, volume(found.solids)) == ([3, 10, 18, 26], 2, pytest.approx(6))


def test_a_sliver_that_the_carve_would_call_flat_is_degenerate():
    assert read(world(box((0, 0, 0), (16, 0.03, 48)), box((0, 0, 0), (16, 0.04, 48)))).degenerate == [3]


@pytest.mark.parametrize("text", [world(), world("{\n}\n"), world(box(high=(9, 9, 0))), world(quake.PATCH)])
def test_a_map_may_have_no_solids(text):
    assert len(read(text).solids) == 0


@pytest.mark.parametrize(
    ("tail", "face", "corner", "expected"),
    [
        ("a 0 0 0 1 1", 5, (64, 96, 32), (64, -96)),
        ("a 0 0 0 1 1", 3, (64, 96, 32), (96, -32)),
        ("a 0 0 0 1 1", 1, (64, 0, 32), (64, -32)),
        ("a 5 7 0 2 -0.5", 5, (64, 96, 32), (37, 199)),
        ("a 0 0 90 1 1", 5, (64, 96, 32), (96, 64)),
        ("a 0 0 0 0 0", 5, (64, 96, 32), (64, -96)),
        ("a [ 0 1 0 5 ] [ 0.6 0 -0.8 7 ] 45 2 4", 5, (64, 96, 32), (53, 10.2)),
        ("( ( 0.5 0 1 ) ( 0 0.25 2 ) ) a 0 0 0", 5, (64, 96, 32), (49, 18)),
        ("( ( 0.5 0 1 ) ( 0 0.25 2 ) ) a 0 0 0", 2, (64, 96, 0), (49, -14)),
        ("( ( 0 1 0 ) ( 1 0 0 ) ) a 0 0 0", 4, (64, 96, 32), (-32, -64)),
    ],
)
def test_textures_lie_where_the_compilers_put_them(tail, face, corner, expected):
    solids = read(world(box(dialect=tail))).solids
    faces = solids.faces.values
    at = np.isclose(solids.vertices.values[faces.ring.row(face)] * 32, corner).all(axis=1)
    assert faces.st.row(face)[at][0] == pytest.approx(expected)
    assert faces.in_pixels[face] == tail.startswith("a")


@pytest.mark.parametrize(
    ("classname", "tail", "role"),
    [
        *[(name, "brick 0 0 0 1 1", Role.WALL) for name in ("worldspawn", "func_group", "FUNC_DETAIL", "func_wall")],
        *[("worldspawn", f"{name} 0 0 0 1 1", Role.WALL) for name in ("skip", "eclipse", "common/caulk", "waterwall")],
        *[("worldspawn", f"{name} 0 0 0 1 1", Role.TOOL) for name in ("CLIP", "hint", "common/weapclip", "e1u1/clip")],
        *[("worldspawn", f"{name} 0 0 0 1 1", Role.LIQUID) for name in ("*lava1", "liquids/calm", "e1u1/water4")],
        ("worldspawn", "common/nodraw 0 0 0 1 1", Role.TOOL),
        ("worldspawn", "e1u1/blue 0 0 0 1 1 32 8 0", Role.LIQUID),
        ("worldspawn", "e1u1/grey 0 0 0 1 1 65536 128 0", Role.TOOL),
        ("worldspawn", "e1u1/glass 0 0 0 1 1 65538 0 0", Role.WALL),
        ("worldspawn", "e1u1/fern 0 0 0 1 1 64 0 0", Role.PROP),
        ("worldspawn", "common/caulk 0 0 0 1 1 32 4 0", Role.WALL),
        ("func_door_rotating", "wood 0 0 0 1 1", Role.DOOR),
        ("func_door", "origin 0 0 0 1 1", Role.TOOL),
        ("trigger_once", "brick 0 0 0 1 1", Role.TOOL),
        ("func_illusionary", "brick 0 0 0 1 1", Role.PROP),
        ("func_plat", "brick 0 0 0 1 1", Role.PROP),
    ],
)
def test_what_a_brush_is_for(classname, tail, role):
    assert read(entity(classname, box(dialect=tail))).solids.role.tolist() == [role]


@pytest.mark.parametrize(("others", "role"), [("brick", Role.WALL), ("skip", Role.LIQUID)])
def test_one_wet_face_makes_no_pool_of_a_wall(others, role):
    sides = box_sides((0, 0, 0), (9, 9, 9), others)[:5] + box_sides((0, 0, 0), (9, 9, 9), "*lava1")[5:]
    assert read(world(brush(sides))).solids.role.tolist() == [role]


def test_a_wall_that_only_deathmatch_has_is_no_wall():
    walls = [entity("func_wall", box(), spawnflags=flags) for flags in ("1792", "2048", "x")]
    assert read("".join(walls)).solids.role.tolist() == [Role.PROP, Role.WALL, Role.WALL]


@pytest.mark.parametrize(
    ("tail", "material"),
    [
        ("SKY4 0 0 0 1 1", "sky_SKY4"),
        ("sky_blue 0 0 0 1 1", "sky_blue"),
        ("e1u1/sky1 0 0 0 1 1", "sky_e1u1/sky1"),
        ("skies/hell 0 0 0 1 1", "sky_skies/hell"),
        ("e1u1/blue 0 0 0 1 1 0 4 0", "sky_e1u1/blue"),
        ("common/caulk 0 0 0 1 1 0 4 0", "common/caulk"),
        ("base/skylight 0 0 0 1 1", "base/skylight"),
        ("sky_temple/wall 0 0 0 1 1", "textures/sky_temple/wall"),
        ("{fence 0 0 0 1 1", "{fence"),
        ('"old wood (2)" 0 0 0 1 1', "old wood (2)"),
    ],
)
def test_only_sky_has_a_sky_material(tail, material):
    assert read(world(box(dialect=tail.replace("{", "{{")))).textures[0].material == material


def test_keys_keep_quotes_paths_and_slashes():
    text = world(message=r"Say \"hi\" now", wad="C:\\quake\\", url="http://a/{b}", empty="")
    expected = {"message": 'Say "hi" now', "wad": "C:\\quake\\", "url": "http://a/{b}", "empty": ""}
    assert read(text).entities[0].keys == {"classname": "worldspawn", **expected}


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("Yard", "Yård").encode("latin-1") + b"\x1a",
        lambda text: text.replace("\n", " //TX1 } \n\t").encode(),
        lambda text: text.replace("\n", " ").replace("( ", "(").replace(" )", ")").encode(),
        lambda text: ("; QuArK\n/* {\n */" + text.replace("16.0", "1.6e+01")).encode(),
    ],
)
def test_files_as_editors_save_them(saved, tmp_path):
    (tmp_path / "a.map").write_bytes(saved(quake.yard_and_hall()))
    found, clean = finish(read_map(tmp_path / "a.map")), read(quake.yard_and_hall())
    assert np.array_equal(found.solids.vertices.values, clean.solids.vertices.values)
    assert found.entities[1].keys == clean.entities[1].keys


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "it is empty"),
        ("Linker map\n", "line 1: expected the { that starts an entity, but found 'Linker map'"),
        ("Version 2\n{", "Doom 3"),
        ("versioninfo\n{", "VMF"),
        ("IBSP&\0", "compiled"),
        (world(box())[:-2], "line 11: expected .* but the file ends"),
        (world(box()).replace(" 1 1\n", " 1\n", 1), "line 4: expected a brush's side"),
        (world(box()).replace("96.0", "9.6.0", 1), "line 7: a number is misspelt"),
        (world(box()).replace("96.0", "nan", 1), "line 7: expected a brush's side"),
        (world(box()).replace("96.0", "1e999", 1), "line 3: .* far too large"),
        (world(box((4e6, 0, 0), (4.1e6, 9, 9))), "line 3: this brush is over 100,000 m away"),
        (world() + '{\n"lonely"\n}', "line 5: expected a .key. .value. pair"),
        (world(brush(box_sides((0, 0, 0), (9, 9, 9)) * 90)), "line 516: .* limit of 512 sides"),
        ("{\n(" * 200_001, "limit of 200,000 brushes"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_damaged_file_is_told_where_and_why(text, message, tmp_path):
    (tmp_path / "a.map").write_text(text)
    with pytest.raises(HammeriteError, match=f"a.map: .*{message}"):
        finish(read_map(tmp_path / "a.map"))


def test_netradiant_keeps_its_layers_in_comments():
    def layer(number):
        return f"// brush 0\n//@$& layer {number}\n"

    head = '\n//@$& layerdef "0" -1 0 0 0\n//@$& layerdef "Upper floor" -1 9 9 9\n//@$& layerdef "Lamps" 1 0 0 0\n'
    body = world(box(), layer(1), box(), box(), layer(-1011176789), box()) + layer(2) + entity("light")
    body += entity("func_group", layer(1), box())
    made = outline.outline_of(read(head + body), "Map")
    homes = [("0", "Map"), *[("Upper floor", "Map")] * 2, ("0", "Map"), ("func_group 2", "Upper floor")]
    assert [(each.group.name, each.group.parent.name) for each in made.things] == [*homes, ("Lamps", "Upper floor")]
    assert len(outline.outline_of(read(head.splitlines()[1] + "\n" + world(box())), "Map").groups) == 1


def test_a_texture_is_one_however_it_is_spelt():
    names = ["Wall", "WALL", '"wall"', r'"old town\\a\"b"']
    assert [each.name for each in read(world(*[box(texture=name) for name in names])).textures] == [
        "Wall",
        'old town\\a"b',
    ]


def test_a_banner_of_quake_3_is_one_face_and_no_wall():
    sides = box_sides((0, 0, 0), (64, 1, 64), "common/nodraw", quake.QUAKE_3)
    sides[1] = sides[1].replace("common/nodraw", "gothic/banner")
    solids = read(world(brush(['"group" "Hall"\n', *sides]))).solids
    assert (solids.role.tolist(), solids.faces.counts.tolist()) == ([Role.PROP], [1])


def test_in_a_vast_map_brushes_share_objects(monkeypatch):
    monkeypatch.setattr(outline, "MOST_SEPARATE_BRUSHES", 3)
    found = read(world(*[box()] * 5) + entity("func_door", box(), box(), box()))
    assert outline.outline_of(found, "Map").solids.counts.tolist() == [2, 2, 1, 3]


def test_a_huge_or_missing_file_is_refused_unread(tmp_path):
    with pytest.raises(HammeriteError, match="no such file"):
        finish(read_map(tmp_path / "a.map"))
    with (tmp_path / "a.map").open("wb") as file:
        file.truncate(limits.MOST_FILE_BYTES + 1)
    with pytest.raises(HammeriteError, match="limit of 128 MB"):
        finish(read_map(tmp_path / "a.map"))


@pytest.mark.filterwarnings("error")
def test_mutated_files_give_closed_solids_or_a_message():
    rng, outcomes = random.Random(0), set()
    words = re.split("( )", world(*[box(dialect=dialect) for dialect in DIALECTS], quake.PATCH))
    numbers = [place for place, word in enumerate(words) if re.fullmatch(r"[-.\d]+", word)]
    for _ in range(150):
        mutant = words.copy()
        for place in rng.sample(numbers, 5):
            mutant[place] = rng.choice(["0", "-1", "1e-320", "1e14", "63.99999", str(rng.uniform(-99, 99))])
        if rng.random() < 0.4:
            mutant[rng.randrange(len(words))] = rng.choice(["", *'{}()[]"\\\n\0', "//", "/*", "brushDef", "e"])
        try:
            solids = read("".join(mutant)).solids
        except HammeriteError as error:
            outcomes.add(str(error)[:4])
        else:
            outcomes.add("read")
            assert all(volume(solids[row : row + 1]) > 0 for row in range(len(solids)))
            assert np.isfinite(solids.faces.values.st.values).all()
    assert outcomes == {"read", "line"}
