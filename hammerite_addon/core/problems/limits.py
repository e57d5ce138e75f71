"""The largest level that Hammerite carves. Each limit is far above real use, and past it a refusal is quick."""

MOST_BRUSHES = 200_000
MOST_FACES_IN_A_BRUSH = 100_000
FURTHEST_COORDINATE = 100_000.0
"""In metres. Blender's own coordinates are by then only good to a centimetre."""
MOST_TRIANGLES_TO_SEARCH = 5_000_000
"""In the walls that Find Rooms is given."""
