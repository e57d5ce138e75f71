"""The distances at which a level's geometry changes meaning, in metres."""

TOUCH = 1.005e-3
"""Faces this close touch, and nothing thinner is a room, an opening or an overlap.

It is a hair over 1 mm, so that a gap typed as 1 mm still touches once Blender has rounded it.
"""
WELD = 1.5 * TOUCH
"""Walls that touch, or that lie on facets which count as one plane, are no further apart than this."""
SLIVER = 0.9 * TOUCH
"""A polygon with less than this of ``polygons.widths`` counts as a line."""
PINHOLE = (2 * TOUCH) ** 2
"""In square metres. Walls that leave less than this open in a face cover it."""
PARALLEL = 0.9998
"""Normals whose dot product is above this, about a degree apart, can belong to one plane."""
SUSPECT = 0.04999
"""A gap or an overlap under this, a hair under 5 cm, is more likely a slip than a design."""
FACING = -0.85
"""Normals face each other below this dot product: within about 30 degrees."""
ALIKE = 0.99
"""A facet that is within ``TOUCH`` of a plane lies in it only if their normals' dot product is at least this."""
SLIGHT_ANGLE = 0.9
"""Above this dot product, a facet that crosses a plane stays close to it for a stretch."""
CLEARANCE = 1.2 * SUSPECT
"""A border between blocks is best this far from every wall along it. Then it cannot make an overlap look thin."""
LEAST_CLEARANCE = 3 * TOUCH
"""It is never put closer than this, and it is moved when a wall comes within half of this."""
LEVEL = 1e-3
"""A plane that slopes by less than this is a floor or a ceiling, with no way uphill."""

# The rest absorb rounding only.
ON_PLANE = 1e-6
"""A point this near a plane is on it."""
SAME_PLACE = 1e-5
"""Points this close are one vertex."""
EXACT = 2e-5
"""A face this flat or this square, or a brush this convex, is used as it stands."""
GRAZE = 5e-5
"""A plane that reaches no deeper than this into a cell or a wall leaves it whole."""
CRACK = TOUCH / 4
"""Blender's single precision can part a vertex from its edge, or bend a flat face, by this much at 2 km."""
NO_AREA = 1e-12
"""In square metres."""
ROUNDING = 1e-9
"""What arithmetic in double precision can leave over, as a share or in metres."""
TINY = 1e-300
"""Added to a length so that dividing by it is safe."""
SHORT_EDGE = 0.05
"""Rounding can turn an edge shorter than this by enough to matter."""
STRAIGHT = 1e-4
"""An outline that turns by less than this, in radians, has no corner there."""
NUDGE = (1.37e-7, 0.73e-7, 0.0)
"""Keeps an upright ray from running exactly along the round coordinates at which edges lie."""
