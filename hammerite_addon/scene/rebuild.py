"""From the scene to its graph: read, carve, follow names, store, and update the generated collection."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace

from bpy.types import Context, Scene

from ..core.carve import Carving, carve
from ..core.level.brush import Brush
from ..core.level.graph import Graph
from ..core.level.names import Opening, follow, with_names
from ..core.problems.errors import HammeriteError
from .modelling.fitting import refit_openings
from .sound.entities import with_entities
from .storage.generated import disown_if_shared, update_collection
from .storage.record import check_version, is_readable, new_record, record_of
from .storage.store import load_graph, load_openings, save_graph, save_openings
from .sync.reader import Reading, read
from .sync.watch import watch_of

_CARVE_VERSION = 1
"""Raise it when the carve's results change, so that stored graphs count as out of date."""
_BUILDS_KEPT = 3
_WALLS_KEPT = 150_000
"""Beyond the latest few, earlier builds are kept for undo for as long as they hold no more walls than this in all."""


@dataclass
class Build:
    """What one revision of a scene's record holds."""

    stamp: str
    """Of the brushes that it was carved from."""
    carved: Graph
    carving: Carving | None
    """None for a build that was loaded: the next carve then starts afresh, keeping the ids."""
    openings: tuple[Opening, ...]
    named: Graph
    graph: Graph
    """With the entities too, as they last were."""


@dataclass
class Job:
    """A carve that touches no Blender data, so that it may run on another thread."""

    brushes: dict[int, Brush]
    stamp: str
    start: Build | None
    """The build whose ids carry over."""
    later: Graph | None
    """After an undo, the graph that was undone. The ids that it gave out are not to be used again."""
    needed: bool
    result: Carving | None = None

    def run(self, progress: Callable[[float], None] = lambda _: None) -> None:
        if self.needed:
            self.result = carve(self.brushes, self._previous(), progress)

    def _previous(self) -> Carving | Graph | None:
        if self.start is None:
            return None
        graph, carving = self.start.carved, self.start.carving
        if self.later is None:
            return carving or graph
        next_room_id = max(graph.next_room_id, self.later.next_room_id)
        next_portal_id = max(graph.next_portal_id, self.later.next_portal_id)
        graph = replace(graph, next_room_id=next_room_id, next_portal_id=next_portal_id)
        return replace(carving, graph=graph) if carving else graph


def rebuild(context: Context, thorough: bool = True) -> Graph:
    """Carve what has changed, store it, and return the graph with its names, entities and diagnostics."""
    job = begin(context, thorough)
    job.run()
    return finish(context, job)


def begin(context: Context, thorough: bool = True) -> Job:
    scene = context.scene
    check_version(scene)
    if scene.library:
        raise HammeriteError(f'Scene "{scene.name}" is linked from another file. Rebuild it there.')
    disown_if_shared(scene)
    reading, build = read(context, thorough), current_build(scene)
    watch, brushes, stamp = watch_of(scene), dict(reading.brushes), _stamp(reading)
    if build is None:
        return Job(brushes, stamp, None, None, needed=True)
    _check_libraries(scene, reading, build.carved)
    # A live rebuild is in no undo step, so undo may bring back the brushes without the graph that went with them.
    kept = reversed(watch.builds.values()) if reading.stamp == reading.stamp_at_undo else ()
    if earlier := next((each for each in kept if each.stamp == stamp), None):
        return Job(brushes, stamp, earlier, build.carved, stamp != build.stamp)
    return Job(brushes, stamp, watch.before_drag or build, None, stamp != build.stamp)


def finish(context: Context, job: Job) -> Graph:
    scene, watch = context.scene, watch_of(context.scene)
    build = current_build(scene)
    if job.result is not None and refit_openings(context, job.result.graph, build.carved if build else None):
        # From the same earlier carve, so that ids and names never see the openings adrift.
        job = begin(context, thorough=False)
        job.run()
    if job.result is not None:
        carved = job.result.graph
        openings = follow(build.openings if build else (), carved, job.brushes)
        record = record_of(scene) or new_record(scene)
        save_graph(scene, record, carved)
        record["stamp"] = job.stamp
        build = commit(scene, carved, job.result, openings)
    assert build is not None
    watch.keys.save_changes(scene)
    watch.out_of_date = False
    update_collection(context, build.named)
    return refresh_entities(context, build)


def commit(scene: Scene, carved: Graph, carving: Carving | None, openings: tuple[Opening, ...]) -> Build:
    """Make these names, on a graph that is already stored, the scene's latest revision."""
    record, last, watch = record_of(scene), current_build(scene, load=False), watch_of(scene)
    assert record is not None
    builds = watch.builds
    if watch.before_drag and last is not watch.before_drag:
        # The steps of a drag would crowd out the builds that undo can return to.
        builds.pop(record["revision"], None)
    if last is None or last.openings != openings:
        save_openings(record, openings)
    named = with_names(carved, openings)
    revision = record["revision"] = secrets.token_hex(8)
    build = builds[revision] = Build(record["stamp"], carved, carving, openings, named, named)
    while len(builds) > _BUILDS_KEPT and sum(map(_weight, builds.values())) > _WALLS_KEPT:
        del builds[next(iter(builds))]
    return build


def _weight(build: Build) -> int:
    """In walls. Even the smallest level's build takes some room."""
    return int(build.carved.rooms.walls.counts.sum()) + 2000


def refresh_entities(context: Context, build: Build) -> Graph:
    graph = with_entities(context, build.named)
    missing = read(context, thorough=False).missing
    graph = replace(graph, diagnostics=missing + graph.diagnostics) if missing else graph
    if (graph.entities, graph.diagnostics) != (build.graph.entities, build.graph.diagnostics):
        build.graph = graph
    return build.graph


def current_build(scene: Scene, load: bool = True) -> Build | None:
    record = record_of(scene)
    if record is None or not is_readable(record) or "revision" not in record:
        return None
    builds, revision = watch_of(scene).builds, record["revision"]
    if revision not in builds and load and (carved := load_graph(scene, watch_of(scene).keys.known())) is not None:
        openings = load_openings(scene)
        named = with_names(carved, openings)
        builds[revision] = Build(record["stamp"], carved, None, openings, named, named)
    return builds.get(revision)


def current_graph(scene: Scene) -> Graph | None:
    """The scene's graph as it was last built, or None. It is the same object until something changes."""
    build = current_build(scene)
    return build.graph if build else None


def is_out_of_date(context: Context, thorough: bool = True) -> bool:
    """Whether the brushes differ from those that the graph was built from."""
    watch = watch_of(context.scene)
    watch.out_of_date = _differs(context.scene, read(context, thorough))
    return watch.out_of_date


def _stamp(reading: Reading) -> str:
    return f"{_CARVE_VERSION} {reading.stamp:x}"


def _differs(scene: Scene, reading: Reading) -> bool:
    record = record_of(scene)
    return bool(reading.brushes) if record is None else bool(record.get("stamp") != _stamp(reading))


def _check_libraries(scene: Scene, reading: Reading, graph: Graph) -> None:
    """Carving without a library's brushes would forget their rooms' ids."""
    if reading.missing and not watch_of(scene).keys.unclaimed.keys().isdisjoint(graph.brushes.key.tolist()):
        raise HammeriteError(reading.missing[0].message)
