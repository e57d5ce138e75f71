"""All that weather and point sounds have in common, for one state of the doors."""

from __future__ import annotations

from copy import copy

import numpy as np

from ..arrays.indexing import Array
from .bands import DOOR_TILT, power_of
from .ceilings import Ceilings
from .diffusion import Diffusion
from .layout import Layout
from .network import Network


class Propagation:
    def __init__(self, layout: Layout, portal_losses: Array) -> None:
        self.layout = layout
        self.diffusion = diffusion = Diffusion(layout)
        self.ceilings = Ceilings(diffusion)
        self._set_losses(portal_losses)
        spaces, transfers = layout.spaces, diffusion.transfers
        self.side_exposure = spaces.exposure[layout.side_space]
        transfers = transfers.having(
            share=np.multiply(transfers.share, 1 - self.side_exposure[transfers.outlet, None], order="C")
        )
        centers = np.zeros((len(spaces), 3))
        centers[spaces.of_room] = layout.graph.rooms.center
        unknown = diffusion.enclosed & diffusion.enclosed[np.arange(len(diffusion.enclosed)) ^ 1]
        self.network = Network(transfers, layout.side_space, unknown, centers, self.side_gains)

    def with_losses(self, portal_losses: Array) -> Propagation:
        changed = copy(self)
        changed._set_losses(portal_losses)
        changed.network = self.network.with_gains(changed.side_gains)
        return changed

    def _set_losses(self, portal_losses: Array) -> None:
        self.gate_losses = portal_losses[self.layout.gates.portal]
        """The dB that the low band loses at each gate."""
        self.side_gains = power_of(-portal_losses[self.layout.opening_portal, None] * DOOR_TILT).repeat(2, axis=0)
        """(sides, 3): the share of the power that the doors pass."""
