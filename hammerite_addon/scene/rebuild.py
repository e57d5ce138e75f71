"""The pipeline from the scene to its graph: read, carve, follow names, store, and update the generated collection."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bpy.types import Context, Scene

from ..core.carve import CARVE_VERSION, Carving, carving_steps
from ..core.level.brush import Brush
from ..core.level.graph import Graph
from ..core.level.tracks import Survey, follow
from ..core.problems.errors import HammeriteError
from ..core.steps import Steps, between, finish
from .hooks import Hook
from .record.carving import save_carving
from .record.entries import check_version, new_record, record_of
from .storage.builds import Build, commit, current_build, history_of, upgrade
from .storage.generated import disown_if_shared, update_collection
from .storage.labelling import settle
from .sync.identity import keys_in
from .sync.reader import Reading, read

adjusters: Hook[Callable[[Context, Graph, Graph | None], bool]] = Hook()
"""Each sees the new graph and the last, may reshape brushes to suit, and returns whether it did."""
followers: Hook[Callable[[Context, Graph, Graph | None], bool]] = Hook()
"""Each sees the finished graph and the last, may change objects that are not brushes, and returns whether it did."""
annotators: Hook[Callable[[Context, Graph], Graph]] = Hook()
"""Each adds to a graph what needs no carve, such as entities and their diagnostics."""
inspectors: Hook[Callable[[Context, Graph, bool], Steps[None]]] = Hook()
"""Each looks, thoroughly or not, for problems that take too long to find at every edit. It reads the scene when it is
called, and returns steps that hold no Blender data. An annotator lists what they find."""


@dataclass
class CarveJob:
    """A carve that holds no Blender data, so that the user may go on editing between its steps."""

    brushes: dict[int, Brush]
    stamp: str
    start: Build | None
    """The build whose ids carry over."""
    later: Graph | None
    """After an undo, the graph that was undone. The ids that it gave out are not to be used again."""
    needed: bool

    def steps(self) -> Steps[Carving | None]:
        return (yield from carving_steps(self.brushes, self._previous())) if self.needed else None

    def _previous(self) -> Carving | None:
        if self.start is None:
            return None
        graph, carving = self.start.carved, self.start.carving
        if self.later is None:
            return carving
        next_room_id = max(graph.next_room_id, self.later.next_room_id)
        next_portal_id = max(graph.next_portal_id, self.later.next_portal_id)
        graph = replace(graph, next_room_id=next_room_id, next_portal_id=next_portal_id)
        return replace(carving, graph=graph)


def rebuild(context: Context, thorough: bool = True) -> Graph:
    """Carve what has changed, store it, and return the graph with its names, entities and diagnostics."""
    return finish(rebuild_steps(context, thorough))


def rebuild_steps(context: Context, thorough: bool = True) -> Steps[Graph]:
    """The same in steps. Only the last changes the file."""
    job = next_job(context, thorough)
    return store_carving(context, job, (yield from job.steps()))


def inspected_steps(context: Context) -> Steps[Graph]:
    """Rebuild, and wait for the problems that a live rebuild adds only a moment later."""
    graph = yield from between(0, 0.5, rebuild_steps(context))
    for inspect in inspectors:
        yield from between(0.5, 1, inspect(context, graph, True))
    build = current_build(context.scene)
    return annotate(context, build) if build else graph


def next_job(context: Context, thorough: bool = True) -> CarveJob:
    scene = context.scene
    check_version(scene)
    if scene.library:
        raise HammeriteError(f'Scene "{scene.name}" is linked from another file. Rebuild it there.')
    disown_if_shared(scene)
    upgrade(scene)
    reading, build = read(context, thorough), current_build(scene)
    history, brushes, stamp = history_of(scene), dict(reading.brushes), _stamp(reading)
    if build is None:
        return CarveJob(brushes, stamp, None, None, needed=True)
    _check_libraries(scene, reading, build.carved)
    # A live rebuild is in no undo step, so undo may bring back the brushes without the graph that went with them.
    kept = reversed(history.builds.values()) if reading.stamp == reading.stamp_at_undo else ()
    if earlier := next((each for each in kept if each.stamp == stamp), None):
        return CarveJob(brushes, stamp, earlier, build.carved, stamp != build.stamp)
    return CarveJob(brushes, stamp, history.before_drag or build, None, stamp != build.stamp)


def store_carving(context: Context, job: CarveJob, carving: Carving | None) -> Graph:
    scene, build = context.scene, current_build(context.scene)
    if carving and sum(adjust(context, carving.graph, build.carved if build else None) for adjust in adjusters):
        # From the same earlier carve, so that ids and names never see the brushes as they were before the adjustment.
        job = next_job(context, thorough=False)
        carving = finish(job.steps())
    if carving:
        record = record_of(scene) or new_record(scene)
        save_carving(scene, record, carving)
        record["stamp"] = job.stamp
    previous, build = build.carved if build else None, _with_names(context, job, build, carving)
    keys_in(scene).save_changes(scene)
    history_of(scene).out_of_date = False
    update_collection(context, build.carving)
    graph = annotate(context, build)
    if carving and sum(follow_up(context, graph, previous) for follow_up in followers):
        return annotate(context, build)
    return graph


def _with_names(context: Context, job: CarveJob, last: Build | None, carving: Carving | None) -> Build:
    """The build with its names as the brushes now have them. They may change without a carve, as in a library."""
    latest, before = carving or (last.carving if last else None), last.tracks if last else ()
    assert latest is not None
    survey = Survey(latest.graph, job.brushes)
    ruling = settle(context.scene, read(context, thorough=False), follow(before, survey), before, survey)
    if last and not carving and (ruling.tracks, ruling.warnings) == (before, last.warnings):
        return last
    return commit(context.scene, latest, ruling.tracks, ruling.warnings)


def annotate(context: Context, build: Build) -> Graph:
    """Bring up to date all of the build's graph that needs no carve."""
    graph = build.named
    for annotator in annotators:
        graph = annotator(context, graph)
    missing = read(context, thorough=False).missing
    graph = replace(graph, diagnostics=missing + graph.diagnostics) if missing else graph
    if (graph.entities, graph.diagnostics) != (build.graph.entities, build.graph.diagnostics):
        build.graph = graph
    return build.graph


def is_out_of_date(context: Context, thorough: bool = True) -> bool:
    """Whether the brushes differ from those that the graph was built from."""
    reading, record = read(context, thorough), record_of(context.scene)
    differs = bool(reading.brushes if record is None else record.get("stamp") != _stamp(reading))
    history_of(context.scene).out_of_date = differs
    return differs


def _stamp(reading: Reading) -> str:
    return f"{CARVE_VERSION} {reading.stamp:x}"


def _check_libraries(scene: Scene, reading: Reading, graph: Graph) -> None:
    """Carving without a library's brushes would forget their rooms' ids."""
    if reading.missing and not keys_in(scene).unclaimed.keys().isdisjoint(graph.brushes.key.tolist()):
        raise HammeriteError(reading.missing[0].message)
