"""The names of openings. Brushes carry them as labels, wherever they are taken; a level only tracks their openings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays.indexing import Array, find
from ..geometry.boxes import aabb_overlaps, grown
from ..geometry.tolerances import SUSPECT
from ..problems.diagnostics import Diagnostic
from ..problems.errors import HammeriteError
from .graph import Graph
from .tracks import OVERLAP_TO_RETURN, PART_OF, Survey, Track, compared, moved, placed, rectangles

WAITING, TAKEN = "name-without-opening", "name-taken"


@dataclass(frozen=True)
class Label:
    """A name as it is stored."""

    token: str
    """The same on each brush that has this name, and on all their copies."""
    name: str
    """Empty to hide a name that a library gives."""
    corners: list[list[float]]
    """Of the opening, in the bearer's space."""
    sides: int = 1
    """How many brushes were given the label."""
    dropped: bool = False
    """Whether it came to a level that had the name already."""


@dataclass(frozen=True, eq=False)
class Bearer:
    """Something with labels: a brush, an instancer of brushes, or the level itself."""

    id: int
    """The lower is the older, so an original comes before its copies."""
    keys: frozenset[int] | None
    """The brushes whose openings it may name, or None for all."""
    matrix: Array
    labels: tuple[Label, ...]
    writable: bool = True
    """False for a linked brush, and for each instance of a brush."""
    appended: bool = False

    def covers(self, keys: Sequence[int]) -> bool:
        return self.keys is None or not self.keys.isdisjoint(keys)


Claim = tuple[Bearer, Label]


@dataclass
class Ruling:
    """What a level makes of its labels."""

    tracks: tuple[Track, ...] = ()
    warnings: list[Diagnostic] = field(default_factory=list)
    copies: list[Claim] = field(default_factory=list)
    """To be taken off their bearers."""
    dropped: list[Claim] = field(default_factory=list)
    """To be marked so."""


def claims_by_token(bearers: Sequence[Bearer]) -> dict[str, list[Claim]]:
    """Each token's first claim is the one that counts: the level's own before a library's, and the older first."""
    claims = defaultdict(list)
    for bearer in sorted(bearers, key=lambda bearer: (not bearer.writable, bearer.id)):
        for label in bearer.labels:
            claims[label.token].append((bearer, label))
    return dict(claims)


def judge(tracks: Sequence[Track], bearers: Sequence[Bearer], survey: Survey) -> Ruling:
    """Bring tracks that are up to date with the graph into line with the labels."""
    ruling, claims = Ruling(), claims_by_token(bearers)
    for track in tracks:
        if track.token in claims:
            claims[track.token] = _without_copies(track, claims[track.token], ruling, survey)
    kept = [_as_labelled(track, claims.get(track.token, [])) for track in tracks]
    # A name that was changed elsewhere, as in a library, yields to one that the level has had all along.
    owners = {now.name: now.token for now, was in zip(kept, tracks, strict=True) if now is was}
    kept = [each if owners.setdefault(each.name, each.token) == each.token else _unnamed(each) for each in kept]

    newcomers = {}
    for token, own in _untracked(claims, kept, survey).items():
        label = own[0][1]
        if label.dropped or owners.setdefault(label.name, token) != token:
            _drop(ruling, own, survey.graph)
        else:
            newcomers[token] = own
    arrivals = _arrivals(newcomers, kept, ruling, survey) if newcomers else []
    for track in arrivals:
        _without_copies(track, claims[track.token], ruling, survey)
    ruling.tracks = placed(kept, arrivals, survey)
    return ruling


def _untracked(claims: Mapping[str, list[Claim]], tracks: list[Track], survey: Survey) -> dict[str, list[Claim]]:
    """The names that no track has. A library's is left out where the level has named that opening itself."""
    tracked = {track.token for track in tracks}
    found = {token: own for token, own in claims.items() if token not in tracked and own and own[0][1].name}
    if linked := {token: own for token, own in found.items() if not own[0][0].writable}:
        taken = {survey.opening(portal) for track in tracks if track.token for portal in track.portals}
        for token, portals in locate(linked, survey).items() if taken else ():
            if not taken.isdisjoint(map(survey.opening, portals)):
                del found[token]
    return found


def _without_copies(track: Track, claims: list[Claim], ruling: Ruling, survey: Survey) -> list[Claim]:
    """The claims to a token that stand. A label on any brush but the track's own came there by copying."""
    others = [each for each in claims if each[0].writable and not each[0].covers(track.brushes)]
    if not others:
        return claims
    # A room that the opening joins is no stranger: it has the label from before the name moved to a passage.
    rows = survey.graph.openings.portals[np.array([*map(survey.opening, track.portals)], np.intp)].values
    joined = survey.keys[rows].ravel().tolist()
    appended = [each for each in others if each[0].appended and not each[0].covers(joined)]
    ruling.copies += [each for each in others if each not in appended]
    own = [each for each in claims if each not in others]
    if own and appended:
        _drop(ruling, appended, survey.graph)
    return own or appended


def _arrivals(newcomers: Mapping[str, list[Claim]], tracks: list[Track], ruling: Ruling, survey: Survey) -> list[Track]:
    """A track for each name that is new to the level and finds its opening free. The others wait."""
    taken, found = {survey.opening(portal) for track in tracks if track.token for portal in track.portals}, []
    for token, portals in locate(newcomers, survey).items():
        if portals and taken.isdisjoint(map(survey.opening, portals)):
            taken.update(map(survey.opening, portals))
            found.append(naming(token, newcomers[token][0][1].name, portals, survey))
        else:
            ruling.warnings.append(_warning(WAITING, newcomers[token], survey.graph))
    return found


def _unnamed(track: Track) -> Track:
    return replace(track, token="", name="")


def _as_labelled(track: Track, claims: list[Claim]) -> Track:
    """The track with the name that its brushes give it. If they give none, it is just an opening."""
    name = next((label.name for bearer, label in claims if bearer.covers(track.brushes)), None)
    if name is None and not all(bearer.writable for bearer, _ in claims):
        # Other instances of its brushes have the label too. While the name waits, it cannot pass to them.
        name = track.name
    if (name or "") == track.name:
        return track
    return replace(track, name=name) if name else _unnamed(track)


def _drop(ruling: Ruling, claims: list[Claim], graph: Graph) -> None:
    ruling.dropped += [(bearer, label) for bearer, label in claims if bearer.writable and not label.dropped]
    ruling.warnings.append(_warning(TAKEN, claims, graph))


def locate(claims: Mapping[str, list[Claim]], survey: Survey) -> dict[str, tuple[int, ...]]:
    """For each token, the portals of the opening that is where its labels say, as a track holds them; or none."""
    listed = [(token, bearer, label) for token, own in claims.items() for bearer, label in own]
    if not listed:
        return {}
    graph, rows = survey.graph, survey.nameable
    if all(bearer.keys is not None for _, bearer, _ in listed):
        keys = [key for _, bearer, _ in listed for key in bearer.keys or ()]
        rows = rows[np.isin(survey.keys[rows], keys).any(axis=1)]
    wanted = np.array([moved(np.array(label.corners), bearer.matrix) for _, bearer, label in listed])
    present = rectangles(graph, graph.portal_openings[rows])[0]
    boxes = [np.hstack([corners.min(axis=1), corners.max(axis=1)]) for corners in (wanted, present)]
    claim, near = aabb_overlaps(grown(boxes[0], SUSPECT), boxes[1])
    likeness, within = compared(wanted[claim], present[near])

    # By claim and opening: how alike the two are, whether it is a part of the labelled one, and its first portal.
    options: dict[int, dict[int, tuple[float, bool, int]]] = defaultdict(dict)
    for index, row, alike, share in zip(claim.tolist(), rows[near].tolist(), likeness, within, strict=True):
        (token, bearer, label), ends = listed[index], survey.keys[row].tolist()
        if bearer.covers(ends) and sum(other.covers(ends) for other, _ in claims[token]) >= label.sides:
            options[index].setdefault(graph.portal_openings[row], (alike, share > PART_OF, int(graph.portals.id[row])))
    found: dict[str, tuple[float, tuple[int, ...]]] = dict.fromkeys(claims, (OVERLAP_TO_RETURN, ()))
    for index, openings in options.items():
        best, *others = sorted(openings.values(), key=lambda option: -option[0])
        parts = [best, *(each for each in others if each[1] and survey.pair(each[2]) == survey.pair(best[2]))]
        token, whole = listed[index][0], round(sum(part[0] for part in parts), 2)
        if whole > found[token][0]:
            found[token] = whole, tuple(part[2] for part in parts)
    # A passage with one opening has named that, however it was reshaped since.
    alone = [(token, bearer.keys) for token, bearer, _ in listed if not found[token][1] and len(bearer.labels) == 1]
    lost = {min(keys): token for token, keys in alone if keys and len(keys) == 1}
    for (key, _), own in survey.between((key, key) for key in lost).items():
        if len(own) == 1 and survey.pair(own[0].portals[0]) == (key, key):
            found[lost[key]] = 1, own[0].portals
    return {token: portals for token, (_, portals) in found.items()}


def naming(token: str, name: str, portals: tuple[int, ...], survey: Survey) -> Track:
    """A track for ``placed``, which works out the rest."""
    return Track(token, name, survey.pair(portals[0]), portals, [], [], (), (0, 0), chosen=portals[0])


def check_nameable(portal: int, survey: Survey) -> None:
    if portal not in survey.rows:
        raise HammeriteError(f"No portal has the id {portal}.")
    if not survey.graph.nameable[survey.rows[portal]]:
        first, second = survey.graph.room_brushes.name[survey.graph.portal_rooms[survey.rows[portal]]]
        raise HammeriteError(
            f'"{first}" and "{second}" overlap, so there is no opening to name. Trim one to abut the other.'
        )


def with_names(graph: Graph, tracks: Sequence[Track], warnings: Sequence[Diagnostic] = ()) -> Graph:
    """The graph with names on its portals, these warnings, and one for each name whose opening is gone."""
    named = [track for track in tracks if track.name and track.portals]
    waiting = [_gone(track, graph) for track in tracks if not track.portals]
    if not (named or waiting or warnings):
        return graph
    names = graph.portals.name.copy()
    names[find(graph.portals.id, np.array([track.portals[0] for track in named], np.int64))] = [
        track.name for track in named
    ]
    ties = np.array([(track.portals[0], part) for track in named for part in track.portals[1:]], np.int64)
    problems = graph.diagnostics + tuple(sorted([*waiting, *warnings], key=lambda each: each.subject))
    return replace(graph, portals=graph.portals.having(name=names), ties=ties.reshape(-1, 2), diagnostics=problems)


def _gone(track: Track, graph: Graph) -> Diagnostic:
    return _worded(WAITING, track.name, track.brushes, np.array(track.corners), graph)


def _warning(code: str, claims: list[Claim], graph: Graph) -> Diagnostic:
    bearer, label = claims[0]
    keys = [min(each.keys) for each, _ in claims[: label.sides] if each.keys]
    return _worded(code, label.name, keys, moved(np.array(label.corners), bearer.matrix), graph)


def _worded(code: str, name: str, keys: Sequence[int], corners: Array, graph: Graph) -> Diagnostic:
    rows = find(graph.brushes.key, np.unique(keys))
    rows = rows[rows >= 0]
    objects = tuple(graph.brushes.name[rows])
    where = " and ".join(f'"{each}"' for each in objects) or "brushes that are not in the level"
    if code == WAITING:
        message = f'The opening "{name}" of {where} is gone. Its name waits for it to come back.'
    else:
        message = f'The opening of {where} has lost its name: another was already called "{name}".'
    x, y, z = corners.mean(axis=0).tolist()
    present = tuple(graph.brushes.key[rows].tolist())
    return Diagnostic("warning", code, message, objects, (x, y, z), present, subject=name)
