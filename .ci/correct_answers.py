"""Copy the outside buildings and maps, less the answers that can be shown to be wrong: correct_answers.py FROM TO

Building 4 lists a hatch between its two lowest storeys. The first step of the next flight, piece414, covers all of that
hatch, so an aperture there would lead through a solid.

The maps' `open` probes should have a third of the upper sky in view. They were classed by taking any wall in the plane
of a sky face for sky, so some lie deep underground. Rays are cast again here, with none of the product's code, and a
probe stays if it has even half of that third.
"""

import gzip
import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np

_SEALED_HATCH = [-26.63747, 31.80746, -17.1]
_WALL_CLASS = re.compile(r"worldspawn|func_(group|detail|detail_wall|wall)")
_NO_WALL_TEXTURES = ("*", "clip", "trigger", "hint")
_UNITS_PER_METRE, _RAYS, _LEAST_SKY = 32, 400, 1 / 6


def correct_building(path: Path) -> int:
    level = json.loads(gzip.decompress(path.read_bytes()))
    listed = level["expected"]["openings"]
    level["expected"]["openings"] = [each for each in listed if each["center"] != _SEALED_HATCH]
    path.write_bytes(gzip.compress(json.dumps(level).encode()))
    return len(listed) - len(level["expected"]["openings"])


def correct_map(path: Path) -> int:
    answers, walls = json.loads(path.read_bytes()), walls_of(path.with_suffix(".map"))
    listed = answers["open"]
    answers["open"] = [point for point, sky in zip(listed, sky_shares(walls, listed), strict=True) if sky >= _LEAST_SKY]
    path.write_text(json.dumps(answers), "utf-8")
    return len(listed) - len(answers["open"])


def walls_of(path: Path) -> list[list[list[str]]]:
    """For each brush that is a wall, the words of each side's line."""
    walls, sides, classname = [], [], ""
    for words in map(str.split, path.read_text("latin-1").splitlines()):
        if words[:1] == ['"classname"']:
            classname = words[1].strip('"')
        elif words[:1] == ["("]:
            sides.append(words)
        elif words == ["}"] and sides:
            if _WALL_CLASS.fullmatch(classname) and not sides[0][15].startswith(_NO_WALL_TEXTURES):
                walls.append(sides)
            sides = []
    return walls


def sky_shares(walls: list[list[list[str]]], points: list[list[float]]) -> list[float]:
    """For each point, the share of cosine-weighted upward rays that first meet a brush of sky."""
    corners = np.array([[side[1:4], side[6:9], side[11:14]] for wall in walls for side in wall], float)
    corners /= _UNITS_PER_METRE
    normals = np.cross(corners[:, 0] - corners[:, 1], corners[:, 2] - corners[:, 1])
    starts = np.cumsum([0, *map(len, walls[:-1])])
    is_sky = np.array([any(side[15].startswith("sky") for side in wall) for wall in walls])
    rays = np.random.default_rng(0).normal(size=(_RAYS, 3))
    rates = (rays / np.linalg.norm(rays, axis=1, keepdims=True) + (0, 0, 1)) @ normals.T
    shares = []
    for point in points:
        distances = ((corners[:, 1] - point) * normals).sum(axis=1) / rates
        enter = np.maximum.reduceat(np.where(rates < 0, distances, -np.inf), starts, axis=1)
        leave = np.minimum.reduceat(np.where(rates > 0, distances, np.inf), starts, axis=1)
        shares.append(is_sky[np.where((enter < leave) & (leave > 0), enter, np.inf).argmin(axis=1)].mean())
    return shares


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    for folder, pattern, correct in (("buildings", "*.json.gz", correct_building), ("maps", "*.json", correct_map)):
        (target / folder).mkdir(parents=True)
        for path in (source / folder).glob("*.*"):
            shutil.copyfile(path, target / folder / path.name)
        for copy in sorted((target / folder).glob(pattern)):
            if count := correct(copy):
                print(f"{copy.name}: wrong answers set aside: {count}")
