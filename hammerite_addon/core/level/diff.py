"""What a reviewer would want to know has changed between two graphs of one level."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays.indexing import Array, components, flags
from ..arrays.records import records
from .brush import Zone
from .graph import Graph


@dataclass(frozen=True)
class Change:
    code: str
    message: str
    old: int | None
    """The id of the room or portal in the old graph, if it is there."""
    new: int | None


def changes(old: Graph, new: Graph) -> list[Change]:
    """Ids alone cannot pair things up: a level that was never rebuilt and saved gets its ids afresh at each export."""
    rooms = _pair_rooms(old, new)
    return [*_room_changes(old, new, rooms), *_portal_changes(old, new, _pair_portals(old, new, rooms))]


def sealed(graph: Graph) -> Array:
    """For each room, whether it has no path to any exposed room. An excluded room is always cut off."""
    included = ~graph.room_brushes.excluded
    parts = components(len(graph.rooms), *graph.portal_rooms[included[graph.portal_rooms].all(axis=1)].T)
    return ~flags(parts[included & (graph.exposure > 0)], len(parts))[parts]


def _pair(old: list[dict[str, Any]], new: list[dict[str, Any]], *attempts: tuple[str, ...]) -> dict[int, int]:
    """Pair old rows with new ones. Each attempt pairs those still single that agree in its traits, none being None."""
    pairs: dict[int, int] = {}
    for traits in attempts:
        taken = set(pairs.values())
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for row in reversed(range(len(new))):
            if row not in taken:
                waiting[tuple(new[row][trait] for trait in traits)].append(row)
        for row, record in enumerate(old):
            if row not in pairs and None not in (key := tuple(record[trait] for trait in traits)) and waiting[key]:
                pairs[row] = waiting[key].pop()
    return pairs


def _traits(**columns: Array) -> list[dict[str, Any]]:
    return records(**{key: [*map(tuple, rows.tolist())] if rows.ndim > 1 else rows for key, rows in columns.items()})


def _pair_rooms(old: Graph, new: Graph) -> dict[int, int]:
    def traits(graph: Graph, successor: Array) -> list[dict[str, Any]]:
        rooms = graph.rooms
        return _traits(brush=graph.room_brushes.name, id=rooms.id, box=rooms.box.round(3), successor=successor)

    # A room's successor is the new room that holds its middle.
    before, after = traits(old, new.rooms_at(old.rooms.center)), traits(new, new.rooms.id)
    attempts = [("brush", "box"), ("brush", "id"), ("brush", "successor"), ("brush",), ("box",), ("id", "successor")]
    return _pair(before, after, *attempts)


def _pair_portals(old: Graph, new: Graph, rooms: dict[int, int]) -> dict[int, int]:
    def traits(graph: Graph, room_rows: Array) -> list[dict[str, Any]]:
        portals = graph.portals
        joins = np.column_stack([np.sort(room_rows[graph.portal_rooms], axis=1), portals.aperture])
        names = np.where(portals.name == "", np.array(None), portals.name)
        return _traits(joins=joins, center=portals.center.round(3), name=names, id=portals.id)

    before = traits(old, np.array([rooms.get(row, -1) for row in range(len(old.rooms))], int))
    after = traits(new, np.arange(len(new.rooms)))
    return _pair(before, after, ("joins", "center"), ("joins", "name"), ("joins", "id"), ("joins",))


def _room(graph: Graph, row: int) -> str:
    return f'"{graph.room_brushes.name[row]}" (room {graph.rooms.id[row]})'


def _portal(graph: Graph, row: int) -> str:
    first, second = graph.room_brushes.name[graph.portal_rooms[row]]
    kind, name = "aperture" if graph.portals.aperture[row] else "overlap", graph.portals.name[row]
    named = f' "{name}"' if name else ""
    return f'{kind}{named} between "{first}" and "{second}" (portal {graph.portals.id[row]})'


def _lost_and_gained(
    old: Graph, new: Graph, table: str, pairs: dict[int, int], describe: Callable[[Graph, int], str]
) -> Iterator[Change]:
    kind, kept = table.removesuffix("s"), set(pairs.values())
    for row, number in enumerate(getattr(old, table).id.tolist()):
        if row not in pairs:
            yield Change(f"{kind}-lost", f"Lost {describe(old, row)}", number, None)
    for row, number in enumerate(getattr(new, table).id.tolist()):
        if row not in kept:
            yield Change(f"{kind}-gained", f"Gained {describe(new, row)}", None, number)


def _room_changes(old: Graph, new: Graph, pairs: dict[int, int]) -> Iterator[Change]:
    yield from _lost_and_gained(old, new, "rooms", pairs, _room)
    before, after = np.array(sorted(pairs.items()), int).reshape(-1, 2).T

    def differing(read: Callable[[Graph], Array], tell: Callable[[Any, Any], tuple[str, str]]) -> Iterator[Change]:
        was, now = read(old)[before], read(new)[after]
        for index in np.flatnonzero(was != now):
            code, text = tell(was[index], now[index])
            ids = int(old.rooms.id[before[index]]), int(new.rooms.id[after[index]])
            yield Change(code, f"{_room(new, after[index])} {text}", *ids)

    def switch(on: tuple[str, str], off: tuple[str, str]) -> Callable[[Any, Any], tuple[str, str]]:
        return lambda _, now: on if now else off

    def zone(number: int) -> str:
        return Zone(number).name.capitalize().replace("_", "-")

    yield from differing(lambda graph: graph.room_brushes.name, lambda was, _: ("room-renamed", f'was "{was}"'))
    yield from differing(sealed, switch(("sealed", "is now sealed"), ("unsealed", "is no longer sealed")))
    yield from differing(
        lambda graph: graph.rooms.open_to_sky,
        switch(("opened-to-sky", "is now open to the sky"), ("closed-to-sky", "is no longer open to the sky")),
    )
    yield from differing(
        lambda graph: graph.reaches_sky,
        switch(("reaches-sky", "now reaches the sky"), ("cut-off-from-sky", "no longer reaches the sky")),
    )
    yield from differing(
        lambda graph: graph.zone, lambda was, now: ("zone-changed", f"went from {zone(was)} to {zone(now)}")
    )
    yield from differing(
        lambda graph: graph.room_brushes.excluded,
        switch(("excluded", "is now excluded from audio"), ("included", "is no longer excluded from audio")),
    )


def _portal_changes(old: Graph, new: Graph, pairs: dict[int, int]) -> Iterator[Change]:
    yield from _lost_and_gained(old, new, "portals", pairs, _portal)
    before, after = _named(old), _named(new)
    for name in sorted(before.keys() | after.keys()):
        was, now = before.get(name, []), after.get(name, [])
        ids = int(old.portals.id[was[0]]) if was else None, int(new.portals.id[now[0]]) if now else None
        if not now:
            yield Change("name-lost", f'No opening is named "{name}" any more', *ids)
        elif not was:
            yield Change("name-gained", f"New name: {_portal(new, now[0])}", *ids)
        elif not any(pairs.get(row) in now for row in was):
            yield Change("name-moved", f"Moved name: now on {_portal(new, now[0])}", *ids)


def _named(graph: Graph) -> dict[str, list[int]]:
    """For each name, the rows of its opening's portals, starting with the one that carries it."""
    rows, members = np.flatnonzero(graph.portals.name != "").tolist(), graph.openings.portals
    return {graph.portals.name[row]: [row, *members.row(graph.portal_openings[row]).tolist()] for row in rows}
