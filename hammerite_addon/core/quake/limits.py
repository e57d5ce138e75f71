"""How large a Quake map may be. The largest that people make have about 100,000 brushes in 70 MB."""

MOST_FILE_BYTES = 128 * 2**20
MOST_ENTITIES = 65_536
MOST_KEYS = 1_000_000
MOST_KEYS_IN_AN_ENTITY = 4096
MOST_SIDES_IN_A_BRUSH = 512
MOST_PAIRS_OF_SIDES = 30_000_000
"""Each side is cut by all the others of its brush, so the work grows with this. A box has 36."""
MOST_SEPARATE_BRUSHES = 20_000
"""An object costs Blender about 70 kB, so beyond this several brushes share one."""
MOST_TEXTURES = 10_000
MOST_LAYERS = 10_000
DEEPEST_GROUP = 64
LARGEST_NUMBER = 1e15
"""Beyond this, a product of a few numbers could overflow."""
