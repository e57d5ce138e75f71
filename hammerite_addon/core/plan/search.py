"""Finding rooms, portals and problems by what a user types: every word must be in a name, or be the id."""

import numpy as np

from ..arrays.indexing import Array
from ..level.graph import Graph


def find_rooms(graph: Graph, query: str) -> Array:
    """Rows, in the order of their brushes' names."""
    names, rooms = graph.room_brushes.name, graph.rooms
    found = np.ones(len(rooms), bool)
    for word in query.casefold().split():
        found &= _containing(names, word) | _numbered(rooms.id, word)
    rows = np.flatnonzero(found)
    rows = rows[rooms.id[rows].argsort()]
    keys = [name.casefold() for name in names[rows].tolist()]
    return rows[sorted(range(len(rows)), key=keys.__getitem__)]


def find_portals(graph: Graph, query: str) -> Array:
    """Rows: named ones by name, then the rest by id. A word may also be in either room's name, or be the kind."""
    portals = graph.portals
    found = np.ones(len(portals), bool)
    for word in query.casefold().split():
        beside = _containing(graph.room_brushes.name, word)[graph.portal_rooms].any(axis=1)
        kind = np.where(portals.aperture, word == "aperture", word == "overlap")
        found &= beside | kind | _containing(portals.name, word) | _numbered(portals.id, word)
    is_named = portals.name.astype(bool)
    named = sorted(np.flatnonzero(found & is_named).tolist(), key=lambda row: str(portals.name[row]).casefold())
    rest = np.flatnonzero(found & ~is_named)
    return np.concatenate([np.array(named, np.intp), rest[portals.id[rest].argsort()]])


def find_problems(graph: Graph, query: str) -> Array:
    """Places in the graph's diagnostics, errors first. A word may be anywhere in the message or the code."""
    problems, words = graph.diagnostics, query.casefold().split()
    found = np.ones(len(problems), bool)
    for word in words:
        found &= _containing(np.array([f"{each.code} {each.message}" for each in problems], object), word)
    return np.array(sorted(np.flatnonzero(found).tolist(), key=lambda row: problems[row].severity), np.intp)


def _containing(names: Array, word: str) -> Array:
    return np.array([word in name.casefold() for name in names.tolist()], bool)


def _numbered(ids: Array, word: str) -> Array:
    return ids == (int(word) if word.isdecimal() and len(word) < 18 else -1)
