"""Oversized and inflated graphs are refused by a process that has little memory and little time."""

import json
import sys

import pytest

from hammerite_addon.core.formats.graph.writing import graph_json
from hammerite_addon.core.io.json_text import MOST_BYTES
from support.capped import refusal_under_a_cap
from support.graphs import house

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")


@pytest.fixture(scope="module")
def content():
    return graph_json(house())


def refusal(path):
    return refusal_under_a_cap("hammerite_addon.api", "load", path)


def test_a_small_graph_needs_little_memory(content, tmp_path):
    (tmp_path / "graph.json").write_bytes(content)
    assert refusal(tmp_path / "graph.json") == ""


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "graph.json").open("wb") as file:
        file.truncate(MOST_BYTES + 1)
    assert "graph.json is larger than the limit of 512 MB" in refusal(tmp_path / "graph.json")


@pytest.mark.parametrize(
    ("table", "column"), [("walls", "counts"), ("walls", "sizes"), ("seams", "counts"), ("overlaps", "counts")]
)
def test_a_huge_count_allocates_nothing(content, tmp_path, table, column):
    document = json.loads(content)
    document["geometry"][table][column][0] = 2**31
    (tmp_path / "graph.json").write_text(json.dumps(document))
    assert f"graph.json is damaged: geometry.{table}" in refusal(tmp_path / "graph.json")


@pytest.mark.parametrize(
    ("piece", "cause"), [("[", "is not JSON"), ("9", "is not JSON"), ("[],", "not enough memory")], ids=str
)
def test_a_long_run_of_nonsense_is_refused(tmp_path, piece, cause):
    (tmp_path / "graph.json").write_text(f"[{piece * 10**7}0]")
    assert cause in refusal(tmp_path / "graph.json")
