"""A carved level, with all that the next carve needs so as not to start afresh."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..level.brush import Brush
from ..level.chunks import Chunks, part_chunks, portal_chunks
from ..level.graph import Graph
from ..level.parts import Assembly
from .blocks import Blocks
from .facets import Extents, Islands
from .findings import Findings

CARVE_VERSION = 3
"""Raise it when the carve's results change, so that stored graphs count as out of date."""


@dataclass(frozen=True, eq=False)
class Carving:
    """It never changes. The last two fields only spare work, and are not stored."""

    graph: Graph
    level: Assembly
    """The parts of the graph's rooms."""
    blocks: Blocks
    extents: Extents
    findings: Findings
    islands: Islands
    """Of the brushes that have been needed so far."""
    brushes: Mapping[int, Brush] = field(default_factory=dict)
    version: int = CARVE_VERSION
    """Of the carve that made it. From any other, only ids carry over."""

    @cached_property
    def part_chunks(self) -> Chunks:
        return part_chunks(self.level.parts)

    @cached_property
    def portal_chunks(self) -> Chunks:
        return portal_chunks(self.graph)
