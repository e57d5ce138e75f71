"""The distances at which a level's geometry changes meaning, in metres."""

TOUCH = 1.005e-3
"""Faces this close touch, and nothing thinner is a room, an opening or an overlap.

It is a hair over 1 mm, so that a gap typed as 1 mm still touches once Blender has rounded it.
"""
SLIVER = 0.9 * TOUCH
"""A polygon with less than this of ``polygons.widths`` counts as a line."""
PARALLEL = 0.9998
"""Normals whose dot product is above this, about a degree apart, can belong to one plane."""
SUSPECT = 0.04999
"""A gap or an overlap under this, a hair under 5 cm, is more likely a slip than a design."""
