"""A brute-force energy ray tracer for levels of upright boxes. It shares nothing with the carve or the model.

The planes of the boxes cut space into a grid, and rays walk it box by box. Walls scatter by Lambert's law.
"""

import numpy as np

from hammerite_addon.core.level.brush import Zone

ABSORPTION = np.array([0.10, 0.20, 0.30])
AIR = np.array([0.0004, 0.0034, 0.0364])


class RayTracer:
    def __init__(self, brushes):
        boxes = [(brush.mesh.vertices.min(axis=0), brush.mesh.vertices.max(axis=0)) for brush in brushes]
        cuts = [np.unique(np.array(boxes)[:, :, axis]) for axis in range(3)]
        self.cuts = [np.concatenate([[cut[0] - 1], cut, [cut[-1] + 1]]) for cut in cuts]
        middles = np.stack(np.meshgrid(*[(cut[1:] + cut[:-1]) / 2 for cut in self.cuts], indexing="ij"), axis=-1)
        self.exposure = np.full(middles.shape[:3], -1.0)  # Solid.
        for brush, (low, high) in sorted(
            zip(brushes, boxes, strict=True), key=lambda it: (it[0].solid, np.prod(it[1][1] - it[1][0]))
        ):
            exposure = brush.exposure if brush.zone == Zone.SEMI_EXTERIOR else float(brush.mesh.face_slots.any())
            self.exposure[((middles > low) & (middles < high)).all(axis=-1)] = -1 if brush.solid else exposure

    def _boxes_at(self, points):
        return np.stack([np.searchsorted(cut, points[:, axis]) - 1 for axis, cut in enumerate(self.cuts)], axis=1)

    def enclosed_points(self, count, rng):
        """Spread evenly over the air that is not Exterior."""
        points = rng.uniform([cut[0] for cut in self.cuts], [cut[-1] for cut in self.cuts], (2000 * count, 3))
        exposure = self.exposure[tuple(self._boxes_at(points).T)]
        return points[(exposure >= 0) & (exposure < 1)][:count]

    def weather(self, listeners, rays, rng):
        """(listeners, 3) dB. Rays run backwards, and collect the weather when they come into an exposed place."""
        heard = np.zeros((len(listeners), 3))
        for owner, before, after, energy, _, _ in self._steps(listeners, rays, rng):
            taken = np.where(after > before, after, 0)[:, None]
            np.add.at(heard, owner[taken[:, 0] > 0], (energy * taken)[taken[:, 0] > 0])
            energy *= 1 - taken
        return 10 * np.log10(np.maximum(heard / rays, 1e-12))

    def sound(self, source, listeners, rays, rng, radius=0.4):
        """(listeners, 3) dB, from the length of the rays within a ball round each. Exterior boxes swallow rays."""
        heard = np.zeros((len(listeners), 3))
        for _, _, after, energy, start, end in self._steps(np.array([source], float), rays, rng):
            span = np.linalg.norm(end - start, axis=1)
            heading = (end - start) / np.maximum(span, 1e-12)[:, None]
            for row, listener in enumerate(listeners):
                along = ((listener - start) * heading).sum(axis=1)
                half = np.sqrt(np.maximum(radius**2 - ((listener - start) ** 2).sum(axis=1) + along**2, 0))
                heard[row] += (np.clip(along + half, 0, span) - np.clip(along - half, 0, span)) @ energy
            energy[after == 1] = 0
        return 10 * np.log10(np.maximum(3 * heard / (rays * radius**3), 1e-12))

    def _steps(self, origins, rays, rng):
        """For each step of the living rays: origin, exposure before and after, energy to change, start and end."""
        owner = np.arange(len(origins)).repeat(rays)
        place, heading, energy = origins[owner], _any_direction(len(owner), rng), np.ones((len(owner), 3))
        box = self._boxes_at(place)
        yield owner, np.zeros(len(owner)), self.exposure[tuple(box.T)], energy, place, place
        while len(owner):
            rows, forward = np.arange(len(owner)), heading > 0
            walls = np.stack([cut[box[:, axis] + forward[:, axis]] for axis, cut in enumerate(self.cuts)], axis=1)
            reach = (walls - place) / heading
            axis = reach.argmin(axis=1)
            distance, sign = reach[rows, axis], 2 * forward[rows, axis] - 1
            start, place, beyond = place, place + heading * distance[:, None], box.copy()
            beyond[rows, axis] += sign
            before, after = self.exposure[tuple(box.T)], self.exposure[tuple(beyond.T)]
            energy = energy * np.exp(-AIR * distance[:, None])
            yield owner, before, after, energy, start, place
            hit = np.flatnonzero(after < 0)
            box = np.where(after[:, None] < 0, box, beyond)
            # A random unit vector plus the normal is distributed as the cosine.
            bounced = _any_direction(len(hit), rng)
            bounced[np.arange(len(hit)), axis[hit]] -= sign[hit]
            heading[hit] = bounced / np.linalg.norm(bounced, axis=1, keepdims=True)
            energy[hit] *= 1 - ABSORPTION
            alive = energy[:, 0] > 1e-3
            owner, place, heading, energy, box = (column[alive] for column in (owner, place, heading, energy, box))


def _any_direction(count, rng):
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
