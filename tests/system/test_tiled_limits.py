"""Oversized Tiled files are refused by a process that has little memory and little time."""

import base64
import sys
import zlib

import pytest

from support.capped import refusal_under_a_cap
from support.tiles import tmj, tmx, xml_layer


def gigabyte_of_zeros():
    stream = zlib.compressobj()
    first, block = (stream.compress(bytes(2**20)) + stream.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return tmj([{"data": base64.b64encode(first + block * 1023).decode(), "encoding": "base64", "compression": "zlib"}])


def chunks(*places, size=1):
    return tmj(
        [{"chunks": [{"x": x, "y": x, "width": size, "height": size, "data": [1]} for x in places]}], infinite=True
    )


def nested_entities():
    entities = "".join(f'<!ENTITY e{depth + 1} "{f"&e{depth};" * 10}">' for depth in range(10))
    return f'<!DOCTYPE map [<!ENTITY e0 "0,0,0,0,">{entities}]><map>&e10;</map>'


CASES = {
    "cells.tmx": (lambda: tmx(xml_layer([[1]]), 100_000, 100_000), "over the limit of 4,194,304 cells"),
    "layers.tmx": (lambda: tmx(xml_layer([[1]]) * 100, 2048, 2048), "cells in all layers"),
    "tiles.tmx": (lambda: tmx(xml_layer([[2**27]]), 1, 1), "limit of 1,000,000 tiles"),
    "entities.tmx": (nested_entities, "not valid XML"),
    "groups.tmx": (lambda: tmx("<group>" * 50_000 + "</group>" * 50_000), "not valid XML"),
    "inflating.tmj": (gigabyte_of_zeros, "more tiles than the 9"),
    "far.tmj": (lambda: chunks(-900_000, 900_000), "over the limit of 4,194,304 cells"),
    "stacked.tmj": (lambda: chunks(*[0] * 100, size=2048), "cells in all"),
    "long.tmj": (lambda: " " * (64 * 2**20 + 1), "limit of 64 MB"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
@pytest.mark.parametrize("name", CASES)
def test_refusal(name, tmp_path):
    make, cause = CASES[name]
    (tmp_path / name).write_text(make())
    message = refusal_under_a_cap("hammerite_addon.core.tiles.tiled.maps", "read_tiled", tmp_path / name)
    assert message.startswith(name)
    assert cause in message
