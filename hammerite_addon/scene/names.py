"""Naming a scene's openings."""

from collections.abc import Collection
from dataclasses import replace

from bpy.types import Context, Scene

from ..core.level.graph import Graph
from ..core.level.names import WAITING, Claim, check_nameable, claims_by_token, locate, naming
from ..core.level.tracks import Survey, placed
from ..core.problems.errors import HammeriteError
from .rebuild import rebuild
from .storage.builds import Build, commit, current_build, current_graph
from .storage.labelling import bearers_of, new_token, set_label, store_names
from .sync.labels import is_writable, read_labels
from .sync.reader import placed_entities, read


def name_portals(context: Context, names: dict[int, str]) -> Graph:
    """Name the openings of the portals with these ids; an empty name takes one away. Doors follow a rename."""
    build, names = _fresh_build(context), {portal: name.strip() for portal, name in names.items()}
    survey = Survey(build.carved, read(context, thorough=False).brushes)
    for portal in names:
        check_nameable(portal, survey)
    opening_of = dict(zip(build.graph.portals.id.tolist(), build.graph.portal_openings.tolist(), strict=True))
    tracks = {opening_of[portal]: track for track in build.tracks if track.name for portal in track.portals}
    # Of several portals of one opening, the last has its say.
    wanted = {opening_of[portal]: portal for portal in names}
    chosen = [(portal, names[portal], tracks.get(opening_of[portal])) for portal in wanted.values()]
    replaced = {old.token for _, _, old in chosen if old}
    others = {each.name for each in tracks.values() if each.token not in replaced}
    _check_unique([*others, *(name for _, name, _ in chosen)])

    named = []
    for portal, name, old in chosen:
        if name:
            named.append(naming(old.token if old else new_token(), name, _parts(build.graph, survey, portal), survey))
    tokens, openings = {track.token for track in named}, {survey.opening(portal) for portal in names}
    claims = _claims(context)
    dropped = locate({token: claims[token] for token in _dropped(build, claims)}, survey)
    # A name that waits gives way to its new use, and one that was dropped to its opening's new name.
    given = set(filter(None, names.values()))
    waiting = {token for token, own in claims.items() if own[0][1].name in given and token not in dropped}
    superseded = {token for token, portals in dropped.items() if openings.intersection(map(survey.opening, portals))}
    _erase(context, (replaced | waiting | superseded) - tokens)

    now = placed([each for each in build.tracks if each.token not in replaced | waiting], named, survey)
    store_names(context.scene, [track for track in now if track.token in tokens])
    commit(context.scene, build.carving, now)
    _rename_in_doors(context, {old.name: name for _, name, old in chosen if old and name})
    return rebuild(context, thorough=False)


def name_portal(context: Context, portal: int, name: str) -> Graph:
    return name_portals(context, {portal: name})


def forget_names(context: Context, names: Collection[str], dropped: bool = False) -> Graph:
    """Take names away, whether their openings are there or they are waiting for them.

    With ``dropped``, only forget that other brushes came with these names, which ends the warning.
    """
    build = _fresh_build(context)
    claims = {token: own for token, own in _claims(context).items() if own[0][1].name in names}
    _erase(context, _dropped(build, claims) if dropped else claims.keys() - _dropped(build, claims))
    return rebuild(context, thorough=False)


def forget_name(context: Context, name: str) -> Graph:
    return forget_names(context, {name})


def all_names(scene: Scene) -> list[str]:
    """Those that wait for their openings too."""
    if (graph := current_graph(scene)) is None:
        return []
    waiting = [problem.subject for problem in graph.diagnostics if problem.code == WAITING]
    return sorted([*filter(None, graph.portals.name), *waiting])


def _parts(graph: Graph, survey: Survey, portal: int) -> tuple[int, ...]:
    """The portal, and one for each other part of its opening that only a name or a door holds together."""
    rows = graph.openings.portals.row(graph.portal_openings[survey.rows[portal]])
    parts = {survey.opening(portal): portal}
    for each in graph.portals.id[rows[survey.graph.nameable[rows]]].tolist():
        if survey.pair(each) == survey.pair(portal):
            parts.setdefault(survey.opening(each), each)
    return tuple(parts.values())


def _fresh_build(context: Context) -> Build:
    rebuild(context)
    build = current_build(context.scene)
    assert build is not None
    return build


def _check_unique(names: list[str]) -> None:
    seen = set()
    for name in filter(None, names):
        if name in seen:
            raise HammeriteError(f'Another opening is already called "{name}".')
        seen.add(name)


def _claims(context: Context) -> dict[str, list[Claim]]:
    return claims_by_token(bearers_of(context.scene, read(context, thorough=False)))


def _dropped(build: Build, claims: dict[str, list[Claim]]) -> set[str]:
    """The tokens whose names the level had already."""
    names, tokens = {track.name for track in build.tracks if track.name}, {track.token for track in build.tracks}
    return {token for token, ((_, first), *_) in claims.items() if first.dropped or first.name in names} - tokens


def _erase(context: Context, tokens: Collection[str]) -> None:
    """Take labels off, even in excluded collections. A library's are hidden by one of the scene's."""
    scene = context.scene
    for block in (scene, *filter(is_writable, scene.objects)) if tokens else ():
        for token in {each.token for each in read_labels(block)}.intersection(tokens):
            set_label(block, token, None)
    for token, own in _claims(context).items():
        if token in tokens:
            set_label(scene, token, replace(own[0][1], name=""))


def _rename_in_doors(context: Context, renames: dict[str, str]) -> None:
    for door in {each.object for each in placed_entities(context) if each.object.hammerite.kind == "DOOR"}:
        if door.hammerite.door.portal in renames and not door.library:
            door.hammerite.door.portal = renames[door.hammerite.door.portal]
