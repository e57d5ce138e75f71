"""What a probe at ear height in the open air sees of the walls there, by rays from its own point.

Lines give the mean over a probe's whole lump. That serves indoors, but outdoors the top of a lump may see over the very
roof that hides the listener, and too few lines join it to a distant wall, though that may be all that it hears.
"""

from dataclasses import replace

import numpy as np

from ...arrays.indexing import Array, batches, flags, owners_of, ranges, sum_by
from ...arrays.keys import packed_keys, unpacked_pairs
from ...arrays.table import join, take
from ...level.graph import Graph
from ...steps import Steps, between
from ..bands import AIR
from .air import highest_wall
from .lines import LineSurvey, Views
from .materials import Materials
from .positions import EAR
from .tracer import Tracer

_RAYS_FOR_A_PROBE = 4
"""For each such probe of the same space."""
_LEAST_RAYS, _MOST_RAYS = 64, 1024
_RAYS_AT_ONCE = 20_000
_HORIZON = 0.1
"""Rays crowd within about this many radians of the horizon, where distant walls are."""
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)


def with_outlooks(
    graph: Graph, tracer: Tracer, materials: Materials, survey: LineSurvey, draft: bool
) -> Steps[LineSurvey]:
    """Views through openings, which may be tiny, stay as the lines measured them."""
    probes, views, count = tracer.probes, survey.views, tracer.probes.places.probes
    viewers = np.flatnonzero(probes.at_ear_height)
    in_space = np.bincount(probes.space, probes.at_ear_height)[probes.space[viewers]]
    counts = (_RAYS_FOR_A_PROBE * in_space).clip(_LEAST_RAYS, _LEAST_RAYS if draft else _MOST_RAYS).astype(np.intp)
    own = np.flatnonzero(flags(viewers, len(survey.sky))[views.row] & (views.column < count))
    parts = [views[~flags(own[probes.space[views.column[own]] == probes.space[views.row[own]]], len(views))]]
    patch = probes.of_fragment[tracer.fragment]
    space = np.append(np.where(materials.reflectance[:, 0] > 0, probes.space[patch], -1), -1)
    top = highest_wall(graph, probes.air)
    for batch in batches(counts, _RAYS_AT_ONCE):
        yield (share := batch.start / max(len(counts), 1))
        viewer, (directions, weights) = viewers[batch].repeat(counts[batch]), _rays(counts[batch])
        origins = take(probes.places.points, viewer)
        rising = np.maximum(directions[:, 2], 1e-9)  # Past the highest wall there is nothing more to see.
        limits = np.maximum(top - origins[:, 2], EAR) / rising
        hits = yield from between(share, share, tracer.trace(probes.fragment[viewer], origins, directions, limits))
        ray = np.flatnonzero(space[hits.piece] == probes.space[viewer])
        piece, distance = hits.piece[ray], hits.distance[ray, None]
        reflectance = materials.surfaces(piece, take(origins, ray) + take(directions, ray) * distance)[0]
        keys, entry = np.unique(packed_keys(viewer[ray], patch[piece]), return_inverse=True)
        shares = sum_by(entry, weights[ray, None] * reflectance * np.exp(-AIR * distance), 0).astype(np.float32)
        parts.append(Views(*unpacked_pairs(keys), shares, np.zeros_like(shares)))
    views = join(parts)
    return replace(survey, views=views[views.row.argsort(kind="stable")])


def _rays(counts: Array) -> tuple[Array, Array]:
    """A spiral over the sphere for each count: the directions, and the share of the sphere that each stands for."""
    number, owner = ranges(np.zeros_like(counts), counts), owners_of(counts)
    even = (2 * number + 1) / counts[owner] - 1
    height = _HORIZON * ((1 + 1 / _HORIZON) ** np.abs(even) - 1)
    radius, turn, weights = np.sqrt(1 - height**2), _GOLDEN_ANGLE * number, height + _HORIZON
    directions = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), np.sign(even) * height])
    return directions, weights / np.bincount(owner, weights)[owner]
