import copy
import json
import random
from dataclasses import replace

import numpy as np
import pytest

from hammerite_addon.api import Level
from hammerite_addon.core.formats.graph.reading import parse_graph, read_graph
from hammerite_addon.core.formats.graph.writing import graph_json
from hammerite_addon.core.level.diff import changes
from hammerite_addon.core.plan.svg import plan_svg
from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.core.sound.acoustics import Acoustics
from support.graphs import AWKWARD, TILEMAP, house, named
from support.levels import box, graph_of

POINTS = np.random.default_rng(0).uniform((-8, -2, -1), (14, 10, 3), (300, 3))


@pytest.fixture(scope="module")
def content():
    return graph_json(house(), "Y", [TILEMAP])


@pytest.mark.parametrize("up", ["Y", "Z"])
def test_a_loaded_graph_exports_to_the_same_bytes(up):
    content = graph_json(house(), up, [TILEMAP])
    loaded = parse_graph(json.loads(content), "house")
    assert (loaded.up, loaded.tilemaps) == (up, (TILEMAP,))
    assert graph_json(loaded.graph, up, loaded.tilemaps) == content


def test_a_loaded_graph_answers_as_the_carved_one(content):
    carved, loaded = house(), parse_graph(json.loads(content), "house").graph
    assert (loaded.rooms_at(POINTS) == carved.rooms_at(POINTS)).all()
    assert Acoustics(loaded).weather_bands(POINTS) == pytest.approx(Acoustics(carved).weather_bands(POINTS), abs=0.01)
    assert replace(loaded.entities, surfaces=()) == replace(carved.entities, surfaces=())


def test_an_empty_level_loads():
    assert parse_graph(json.loads(graph_json(graph_of())), "empty").graph.rooms_at(POINTS).max() == 0


def test_awkward_names_come_through(tmp_path):
    graph = graph_of(box(AWKWARD, (0, 0, 0), (1, 1, 1), material=AWKWARD), box("B", (1, 0, 0), (2, 1, 1)))
    (tmp_path / "graph.json").write_bytes(graph_json(named(graph, **{AWKWARD: (AWKWARD, "B")})))
    loaded = read_graph(tmp_path / "graph.json").graph
    assert AWKWARD in set(loaded.brushes.name) & set(loaded.portals.name) & set(loaded.materials)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_graph_saved_again_by_another_tool_loads(content, tmp_path, encoding):
    document = json.loads(content, parse_float=lambda text: int(text[:-2]) if text.endswith(".0") else float(text))
    document["rooms"][0]["added_by_a_later_release"] = document["notes"] = {}
    (tmp_path / "graph.json").write_text(json.dumps(document, indent=1, sort_keys=True), encoding, newline="\r\n")
    loaded = read_graph(tmp_path / "graph.json")
    assert graph_json(loaded.graph, "Y", loaded.tilemaps) == content


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "is not JSON"),
        (lambda text: b"", "is not JSON"),
        (lambda text: b"\x89PNG\xff", "is not JSON"),
        (lambda text: b"[" * 200_000, "is not JSON"),
        (lambda text: b"[1, 2]", "is not a Hammerite audio graph"),
        (lambda text: text.replace(b'"version": 1', b'"version": 2'), "format version 2.*update"),
        (lambda text: text.replace(b'"volume":141.0', b'"volume":NaN'), r"rooms\[\].volume is out of range"),
        (lambda text: text.replace(b'"zone":', b'"zome":', 1), r"rooms\[\].zone is missing"),
        (lambda text: text.replace(b'{"id":2,"brush"', b'{"id":1,"brush"'), r"rooms\[\].id is used twice"),
    ],
)
def test_a_bad_file_gets_an_error_that_names_it_and_the_cause(content, tmp_path, spoil, message):
    (tmp_path / "bad.json").write_bytes(spoil(content))
    with pytest.raises(HammeriteError, match=f"bad.json.*{message}"):
        read_graph(tmp_path / "bad.json")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(HammeriteError, match=r"Cannot read.*gone"):
        read_graph(tmp_path / "gone.json")


def spoiled(document, rng):
    """A copy with one value, at a random depth, removed, doubled or replaced."""
    holder = document = copy.copy(document)
    while True:
        key = rng.choice(list(holder)) if isinstance(holder, dict) else rng.randrange(len(holder))
        if not (holder[key] and isinstance(holder[key], dict | list)) or rng.random() < 0.1:
            break
        holder[key] = copy.copy(holder[key])
        holder = holder[key]
    if (roll := rng.random()) < 0.15:
        del holder[key]
    elif roll < 0.25 and isinstance(holder, list):
        holder.append(holder[key])
    else:
        holder[key] = rng.choice([None, True, "x", [], {}, [[]], [0], -1, 0, 1, 3, 0.5, 1e9, 1e308, 10**400, np.nan])
    return document


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_random_damage_is_refused_or_harmless(content):
    document, rng, refused = json.loads(content), random.Random(0), 0
    original, baked = parse_graph(document, "house").graph, set()
    for _ in range(400):
        try:
            graph = parse_graph(spoiled(document, rng), "house").graph
        except HammeriteError:
            refused += 1
        else:
            changes(original, graph)
            level = Level(graph)
            if (digest := Acoustics(graph).baker.digest) not in baked:
                baked.add(digest)
                assert np.isfinite(level.weather_bands(POINTS[:20])).all()
            assert len(level.rooms) + len(level.portals) == len(original.rooms) + len(original.portals)
            level.daylight(POINTS[:20], (0, 0, -1))
            plan_svg(graph)
    assert 200 < refused < 400
