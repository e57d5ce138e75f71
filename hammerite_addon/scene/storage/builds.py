"""A scene's graph as it was last built, and the few before it that undo may bring back."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

import bpy
from bpy.app.handlers import persistent
from bpy.types import Scene

from ...core.carve import Carving
from ...core.level.graph import Graph
from ...core.level.names import with_names
from ...core.level.tracks import Track
from ...core.problems.diagnostics import Diagnostic
from ..record.carving import load_carving
from ..record.entries import is_readable, record_of
from ..session import session
from ..sync.identity import keys_in
from .labelling import load_tracks, migrate, save_tracks

_BUILDS_KEPT = 3
_WALLS_KEPT = 150_000
"""Beyond the latest few, earlier builds are kept for undo for as long as they hold no more walls than this in all."""


@dataclass
class Build:
    """What one revision of a scene's record holds."""

    stamp: str
    """Of the brushes that it was carved from."""
    carving: Carving
    tracks: tuple[Track, ...]
    named: Graph
    graph: Graph
    """With the entities too, as they last were."""
    warnings: list[Diagnostic] = field(default_factory=list)
    """About labels that have no track."""

    @property
    def carved(self) -> Graph:
        return self.carving.graph


@dataclass
class History:
    builds: dict[str, Build] = field(default_factory=dict)
    """The last few, by the revision in the record, so that undo seldom means a full carve."""
    before_drag: Build | None = None
    """While a drag is being followed. Each step is carved from this, so that what it passes through changes no id."""
    out_of_date: bool = False
    """Whether the brushes differed from the latest build's when they were last read."""


def history_of(scene: Scene) -> History:
    return session.of_scene(scene, History)


def current_build(scene: Scene, load: bool = True) -> Build | None:
    record = record_of(scene)
    if record is None or not is_readable(record) or "revision" not in record:
        return None
    builds, revision = history_of(scene).builds, record["revision"]
    if revision not in builds and load and (carving := load_carving(scene, keys_in(scene).known())) is not None:
        tracks = load_tracks(scene)
        named = with_names(carving.graph, tracks)
        builds[revision] = Build(record["stamp"], carving, tracks, named, named)
    return builds.get(revision)


def current_graph(scene: Scene) -> Graph | None:
    """The scene's graph as it was last built, or None. It is the same object until something changes."""
    build = current_build(scene)
    return build.graph if build else None


def looks_out_of_date(scene: Scene) -> bool:
    """What the last look at the scene found. It is safe in draw code, and a moment behind at most."""
    return history_of(scene).out_of_date


def commit(scene: Scene, carving: Carving, tracks: tuple[Track, ...], warnings: Sequence[Diagnostic] = ()) -> Build:
    """Make these names, on a graph that is already stored, the scene's latest revision."""
    record, last, history = record_of(scene), current_build(scene, load=False), history_of(scene)
    assert record is not None
    builds = history.builds
    if history.before_drag and last is not history.before_drag:
        # The steps of a drag would crowd out the builds that undo can return to.
        builds.pop(record["revision"], None)
    if last is None or last.tracks != tracks:
        save_tracks(scene, tracks)
    named = with_names(carving.graph, tracks, warnings)
    revision = record["revision"] = secrets.token_hex(8)
    build = builds[revision] = Build(record["stamp"], carving, tracks, named, named, list(warnings))
    while len(builds) > _BUILDS_KEPT and sum(map(_weight, builds.values())) > _WALLS_KEPT:
        del builds[next(iter(builds))]
    return build


def upgrade(scene: Scene) -> None:
    """Bring what an earlier release stored up to date."""
    if migrate(scene):
        history_of(scene).builds.clear()


def _weight(build: Build) -> int:
    """In walls. Even the smallest level's build takes some room."""
    return int(build.carved.rooms.walls.counts.sum()) + 2000


@persistent
def _on_undo(*_: object) -> None:
    for history in session.by_scene(History).values():
        history.before_drag = None


@persistent
def _on_load(*_: object) -> None:
    for scene in bpy.data.scenes:
        upgrade(scene)


HANDLERS = (("load_post", _on_load), ("undo_post", _on_undo), ("redo_post", _on_undo))
