"""Naming a scene's openings."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from bpy.types import Context, Scene

from ..core.arrays.indexing import find
from ..core.level.graph import Graph
from ..core.level.names import Opening, named, needed, same_opening
from .rebuild import annotate, rebuild
from .storage.builds import Build, commit, current_build
from .sync.reader import placed_entities, read


def name_portals(context: Context, names: dict[int, str]) -> Graph:
    """Name the apertures with these ids; an empty name takes one away. Doors follow a rename."""
    build = _fresh_build(context)
    names = {portal: name.strip() for portal, name in names.items()}
    openings = named(build.openings, build.carved, read(context, thorough=False).brushes, names)
    before = {opening.portal: opening.name for opening in build.openings if opening.name}
    rows = find(build.carved.portals.id, np.array(list(names), np.int64)).tolist()
    renames = {
        before[end]: name
        for row, name in zip(rows, names.values(), strict=True)
        for end in same_opening(build.carved, row)
        if name and end in before
    }
    for door in {placed.object for placed in placed_entities(context) if placed.object.hammerite.kind == "DOOR"}:
        if door.hammerite.door.portal in renames and not door.library:
            door.hammerite.door.portal = renames[door.hammerite.door.portal]
    return _keep(context, build, openings)


def name_portal(context: Context, portal: int, name: str) -> Graph:
    return name_portals(context, {portal: name})


def forget_names(context: Context, names: Collection[str]) -> Graph:
    """Drop names, whether their openings are there or they are waiting for them."""
    build = _fresh_build(context)
    kept = [each for each in build.openings if each.portal or each.name not in names]
    return _keep(context, build, needed([replace(each, name="") if each.name in names else each for each in kept]))


def forget_name(context: Context, name: str) -> Graph:
    return forget_names(context, {name})


def all_names(scene: Scene) -> list[str]:
    """Those that wait for their openings too."""
    build = current_build(scene)
    return sorted(opening.name for opening in build.openings if opening.name) if build else []


def _fresh_build(context: Context) -> Build:
    rebuild(context)
    build = current_build(context.scene)
    assert build is not None
    return build


def _keep(context: Context, build: Build, openings: tuple[Opening, ...]) -> Graph:
    return annotate(context, commit(context.scene, build.carved, build.carving, openings))
