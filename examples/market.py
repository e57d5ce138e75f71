"""The example level: a street, a covered market, a courtyard, a hall, and a cellar beneath them.

Open this file in Blender's Text Editor and run it, or start ``blender --python examples/market.py``.
It adds the level to the open scene through Hammerite's public properties and operators.
"""

import json
import math
import tempfile
import wave
from pathlib import Path

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

CELLAR_FLOOR = -3.2
WELL = (4.5, -1.0)
TEXTURE_SIZE = 128

# The opening nearest to each point gets the name.
OPENINGS = {
    "market arch": (2, 10.5, 1.4),
    "hall door": (-4, 0.5, 1.3),
    "cellar door": (-4.5, -6, 1.1),
    "well": (*WELL, 0.8),
}

# The listener's ears, by frame.
WALK = {
    1: (6, 12.3, 1.6),
    50: (2, 12.3, 1.6),
    150: (2, 2.5, 1.6),
    210: (-2.5, 0.5, 1.6),
    260: (-5.7, 0.5, 1.6),
    340: (-5.7, -6, 1.6),
    370: (-3.6, -6, 1.6),
    440: (1.6, -6, CELLAR_FLOOR + 1.6),
    470: (4.5, -6, CELLAR_FLOOR + 1.6),
    520: (4.5, -2, CELLAR_FLOOR + 1.6),
}


def build():
    """Add the level to the open scene, and carve it."""
    level = Level(bpy.context.scene)
    outdoors(level)
    covered_market(level)
    hall(level)
    underground(level)
    props(level)
    lights(level)
    sounds(level)
    name_openings()
    doors(level)
    bpy.ops.hammerite.rebuild_audio_graph()


def outdoors(level):
    """A sky face opens a room to the sky. Air of a higher order cuts through a solid."""
    level.air("Street", box((-13.5, 10.5, 0), (8, 14, 5)), "Brick", floor="Cobbles", ceiling="sky_day")
    level.air("Courtyard", box((-4, -4, 0), (8, 5, 5)), "Sandstone", floor="Cobbles", ceiling="sky_day")
    level.solid("Well Head", cylinder(WELL, 1.0, 0, 0.8), "Rock")
    level.air("Well Shaft", cylinder(WELL, 0.7, -0.5, 0.8), "Rock", order=1, passage=True)


def covered_market(level):
    """Auto cannot tell a covered space from a closed one, so these are marked Semi-exterior."""
    sheltered = {"floor": "Flagstones", "zone": "SEMI_EXTERIOR", "exposure": 0.5}
    level.air("Market", box((-4, 5.5, 0), (8, 10, 3.8)), "Brick", ceiling="Planks", **sheltered)
    for number, x in enumerate((-2, 2, 6), 1):
        for side, y in (("Street", 10), ("Yard", 5)):
            level.air(f"{side} Arch {number}", arch("Y", y, x, 2.8, 0, 3.3), "Rock", passage=True, **sheltered)


def hall(level):
    """Pillars split the hall into cells, but it stays one room. The apse overlaps it; all else abuts."""
    level.air("Hall", box((-13.5, -7.5, 0), (-4.5, 10, 5)), "Plaster", floor="Tiles", ceiling="Planks")
    level.air("Apse", cylinder((-13.5, 0.5), 2.6, 0, 4, sides=14), "Plaster", floor="Tiles", ceiling="Planks")
    for number, center in enumerate([(x, y) for y in (-4.5, 0.5, 5.5) for x in (-10.2, -7.2)], 1):
        level.solid(f"Pillar {number}", cylinder(center, 0.35, 0, 5, sides=8), "Sandstone")
    level.air("Hall Doorway", arch("X", -4.5, 0.5, 1.8, 0, 3), "Rock", floor="Flagstones", passage=True)
    for number, y in enumerate((-2.3, 3.3), 1):
        level.air(f"Yard Window {number}", arch("X", -4.5, y, 1.2, 1.2, 3.4), "Rock", passage=True)
    for number, x in enumerate((-11.5, -9, -6.5), 1):
        level.air(f"Street Window {number}", arch("Y", 10, x, 1.2, 1.2, 3.4), "Rock", passage=True)


def underground(level):
    """Interior lighting keeps daylight out of the cellar, though rain is heard down the well. The vault is sealed."""
    floor = CELLAR_FLOOR
    level.air("Cellar Doorway", box((-4.5, -6.6, 0), (-4, -5.4, 2.2)), "Rock", floor="Flagstones", passage=True)
    steps = [(-3.3 + 0.3 * step, -0.2 * (step + drop)) for step in range(16) for drop in (0, 1)]
    side = [(-4, 0), *steps, (2, floor), (2, floor + 2.1), (1.5, floor + 2.1), (-3.3, 2.5), (-4, 2.5)]
    level.air("Stairs", prism("Y", side, -6.8, -5.2), "Rock", floor="Flagstones", lighting="INTERIOR")
    section = [(2, floor), (8, floor), (8, -1.1), (7, -0.5), (3, -0.5), (2, -1.1)]
    level.air("Cellar", prism("Y", section, -11, 0.5), "Brick", floor="Flagstones", lighting="INTERIOR")
    level.air("Vault", box((-3.5, -11, floor), (1, -7.8, -0.8)), "Iron")


def props(level):
    """Ordinary objects take no part in the carve. The glTF export tags each with its room."""
    crate = level.mesh("Crate", box((-0.4, -0.4, 0), (0.4, 0.4, 0.8)), "Planks")
    barrel = level.mesh("Barrel", turned([(0.32, 0), (0.41, 0.3), (0.41, 0.65), (0.32, 0.95)]), "Planks")
    posts = [box((x - 0.04, y - 0.04, 0), (x + 0.04, y + 0.04, 2.2)) for x in (-0.8, 0.8) for y in (-0.5, 0.5)]
    stall = level.mesh("Stall", joined(box((-0.75, -0.45, 0), (0.75, 0.45, 0.9)), *posts), "Planks")
    awning = level.mesh("Awning", prism("X", [(-0.8, 2.15), (0.8, 2.15), (0, 2.65)], -1, 1), "Canvas")
    tree = level.mesh("Cypress", turned([(0.15, 0.5), (0.55, 1.1), (0.48, 2.1), (0.03, 3.8)], sides=7), "Leaves")
    pot = level.mesh("Pot", turned([(0.32, 0), (0.48, 0.55)]), "Terracotta")
    gold = level.mesh("Gold", turned([(0.6, 0), (0.4, 0.25), (0.05, 0.5)], sides=9), "Gold")
    for position in ((-0.2, 7.7, 0), (4.2, 7.7, 0), (0.5, -2.6, 0)):
        level.add("Props", awning).parent = level.add("Props", stall, position)
    for position in ((-3, 4.1, 0), (7.1, 4.1, 0), (-3, -3.3, 0)):
        level.add("Props", tree).parent = level.add("Props", pot, position)
    for turn, position in enumerate(((7.2, 9.2, 0), (-3.2, 6.4, 0), (2.3, -3.1, 0), (2.8, -10.2, CELLAR_FLOOR))):
        level.add("Props", crate, position).rotation_euler.z = 0.4 * turn
    for y in (-10.2, -9.2, -8.2, -7.2):
        level.add("Props", barrel, (7.3, y, CELLAR_FLOOR))
    for position in ((-2.2, -9.2, CELLAR_FLOOR), (-0.6, -9.7, CELLAR_FLOOR)):
        level.add("Props", gold, position)


def lights(level):
    """Hammerite's Sun comes light-linked, so it stays out of the cellar."""
    bpy.ops.hammerite.add_sun()
    sun = bpy.context.active_object
    sun.location, sun.rotation_euler = (2, 0, 8), (math.radians(38), 0, math.radians(50))
    sun.data.color = 1, 0.94, 0.84
    sun.users_collection[0].objects.unlink(sun)
    level.collections["Lights"].objects.link(sun)
    lamps = {
        "Market Lamp": ((2, 7.7, 3), 150),
        "Hall Lamp South": ((-8.7, -2, 3.4), 300),
        "Hall Lamp North": ((-8.7, 4, 3.4), 300),
        "Stairs Lamp": ((-1.5, -6, 0.6), 40),
        "Cellar Lamp": ((5, -7.5, -1.2), 120),
        "Vault Lamp": ((-1.2, -9.4, -1.4), 50),
    }
    for name, (position, watts) in lamps.items():
        lamp = bpy.data.lights.new(name, "POINT")
        lamp.energy, lamp.color, lamp.shadow_soft_size = watts, (1, 0.78, 0.52), 0.15
        level.add("Lights", lamp, position)


def sounds(level):
    """The sound files go beside the .blend file or, if there is none yet, among Blender's own data."""
    if not bpy.data.filepath:
        folder = bpy.utils.user_resource("DATAFILES", path="hammerite", create=True)
        level.scene.hammerite.hearing.sounds_folder = folder
    with bpy.context.temp_override(active_object=level.entity("Rain", "WEATHER", (2, 0, 6))):
        bpy.ops.hammerite.make_rain()
    drip = level.entity("Drip", "SOUND", (*WELL, CELLAR_FLOOR + 0.3)).hammerite.sound
    drip.sound_file, drip.volume = "synthetic-drip.wav", -18
    write_drip(Path(bpy.path.abspath(level.scene.hammerite.hearing.sounds_folder), drip.sound_file))
    listener = level.add("Sound", None, name="Listener")
    listener.empty_display_type, listener.empty_display_size, listener.show_in_front = "SPHERE", 0.2, True
    listener.rotation_euler = math.pi / 2, 0, math.pi
    level.scene.hammerite.hearing.listener = listener
    for frame, position in WALK.items():
        listener.location = position
        listener.keyframe_insert("location", frame=frame)
    level.scene.frame_start, level.scene.frame_end = min(WALK), max(WALK)
    level.scene.frame_set(min(WALK))


def write_drip(path, rate=48000):
    """A drop rings briefly, and its pitch rises as it does."""
    time = np.arange(round(1.3 * rate)) / rate
    samples = np.sin(math.tau * (900 + 7000 * time) * time) * np.exp(-45 * time) * np.minimum(time / 0.001, 1)
    if not path.exists():
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes((samples * 20000).astype(np.int16).tobytes())


def name_openings():
    """The exported graph tells a script the id of each aperture."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph.json")
        bpy.ops.hammerite.export_audio_graph(filepath=str(path), up="Z")
        apertures = [portal for portal in json.loads(path.read_bytes())["portals"] if portal["kind"] == "aperture"]
    for name, point in OPENINGS.items():
        nearest = min(apertures, key=lambda aperture: math.dist(aperture["center"], point))
        bpy.ops.hammerite.name_portal(portal=nearest["id"], name=name)


def doors(level):
    """Each leaf turns about its origin. The hall's door stands open; the cellar's opens for the listener."""
    leaf = level.mesh("Hall Door", arch("X", -0.04, 0.9, 1.8, 0, 3, depth=0.08), "Planks")
    door = level.entity("Hall Door", "DOOR", (-4.05, -0.4, 0), leaf)
    door.hammerite.door.portal, door.hammerite.door.openness = "hall door", 1
    door.rotation_euler.z = math.radians(-100)

    leaf = level.mesh("Cellar Door", box((-0.04, 0, 0), (0.04, 1.2, 2.2)), "Planks")
    door = level.entity("Cellar Door", "DOOR", (-4.45, -6.6, 0), leaf)
    door.hammerite.door.portal = "cellar door"
    for frame, openness in ((335, 1), (310, 0)):
        door.hammerite.door.openness, door.rotation_euler.z = openness, openness * math.radians(95)
        door.keyframe_insert("hammerite.door.openness", frame=frame)
        door.keyframe_insert("rotation_euler", index=2, frame=frame)


class Level:
    """Makes objects, sorted into collections."""

    def __init__(self, scene):
        self.scene = scene
        self.materials = {name: material(name, *look) for name, look in LOOKS.items()}
        self.collections = {name: bpy.data.collections.new(name) for name in ("Brushes", "Props", "Lights", "Sound")}
        for collection in self.collections.values():
            scene.collection.children.link(collection)

    def add(self, collection, data, position=(0, 0, 0), name=None):
        obj = bpy.data.objects.new(name or data.name, data)
        obj.location = position
        self.collections[collection].objects.link(obj)
        return obj

    def mesh(self, name, shape, walls, floor=None, ceiling=None):
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(shape[0], [], shape[1])
        editing = bmesh.new()
        editing.from_mesh(mesh)
        bmesh.ops.recalc_face_normals(editing, faces=editing.faces)
        uvs = editing.loops.layers.uv.new("UVMap")
        for face in editing.faces:
            level = abs(face.normal.z) > 0.99
            look = (level and (ceiling if face.normal.z > 0 else floor)) or walls
            if self.materials[look].name not in mesh.materials:
                mesh.materials.append(self.materials[look])
            face.material_index = mesh.materials.find(self.materials[look].name)
            across = Vector((1, 0, 0)) if level else face.normal.cross((0, 0, 1)).normalized()
            for corner in face.loops:
                corner[uvs].uv = corner.vert.co.dot(across), corner.vert.co.dot(across.cross(face.normal))
        editing.to_mesh(mesh)
        editing.free()
        return mesh

    def air(self, name, shape, walls, floor=None, ceiling=None, **settings):
        self.brush(self.mesh(name, shape, walls, floor, ceiling), kind="AIR", **settings)

    def solid(self, name, shape, walls):
        self.brush(self.mesh(name, shape, walls), kind="SOLID")

    def brush(self, mesh, **settings):
        center = sum((vertex.co for vertex in mesh.vertices), Vector()) / len(mesh.vertices)
        origin = Vector([round(part) for part in center])
        mesh.transform(Matrix.Translation(-origin))
        obj = self.add("Brushes", mesh, origin)
        for setting, value in settings.items():
            setattr(obj.hammerite, setting, value)

    def entity(self, name, kind, position, mesh=None):
        obj = self.add("Sound", mesh, position, name)
        obj.empty_display_type, obj.empty_display_size = "SPHERE", 0.3
        obj.hammerite.kind = kind
        return obj


# A shape is a list of vertices and a list of faces.


def lofted(rings):
    """A closed shape through rings that have the same number of points."""
    size, last = len(rings[0]), len(rings[0]) * (len(rings) - 1)
    sides = [
        (start + at, start + (at + 1) % size, start + size + (at + 1) % size, start + size + at)
        for start in range(0, last, size)
        for at in range(size)
    ]
    return [point for ring in rings for point in ring], [*sides, range(size), range(last, last + size)]


def prism(axis, outline, start, end):
    """An outline in the other two axes, drawn out along this one."""
    at = "XYZ".index(axis)
    return lofted([[(*point[:at], along, *point[at:]) for point in outline] for along in (start, end)])


def box(low, high):
    return prism("Z", [(low[0], low[1]), (high[0], low[1]), (high[0], high[1]), (low[0], high[1])], low[2], high[2])


def circle(center, radius, sides):
    angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
    return [(center[0] + radius * math.cos(angle), center[1] + radius * math.sin(angle)) for angle in angles]


def cylinder(center, radius, bottom, top, sides=12):
    return prism("Z", circle(center, radius, sides), bottom, top)


def turned(profile, sides=12):
    """As on a lathe, from (radius, height) pairs."""
    return lofted([[(x, y, height) for x, y in circle((0, 0), radius, sides)] for radius, height in profile])


def arch(axis, start, middle, width, bottom, top, depth=0.5):
    """A round-headed opening through a wall that begins at ``start`` on the axis."""
    radius, angles = width / 2, [math.pi * step / 8 for step in range(9)]
    head = [(middle + radius * math.cos(angle), top - radius + radius * math.sin(angle)) for angle in angles]
    return prism(axis, [(middle - radius, bottom), (middle + radius, bottom), *head], start, start + depth)


def joined(*shapes):
    vertices, faces = [], []
    for own_vertices, own_faces in shapes:
        faces += [[len(vertices) + corner for corner in face] for face in own_faces]
        vertices += own_vertices
    return vertices, faces


# A pattern is the brightness of each pixel of one square metre.


def blocks(columns, rows, stagger=0.5, joint=0.7, variety=0.07):
    """Courses of blocks, each a slightly different shade."""
    v, u = np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE] / TEXTURE_SIZE
    row, up = np.divmod(v * rows, 1)
    column, along = np.divmod((u * columns + stagger * row) % columns, 1)
    shades = 1 + variety * np.random.default_rng(columns).uniform(-1, 1, (rows, columns))
    in_joint = (up / rows < 0.014) | (along / columns < 0.014)
    return np.where(in_joint, joint, shades[row.astype(int), column.astype(int)]) * grain(0.015)


def grain(strength):
    return 1 + strength * np.random.default_rng(0).standard_normal((TEXTURE_SIZE, TEXTURE_SIZE))


def stripes(across, down, darker):
    """Stripes, or a chequerboard if they run both ways."""
    v, u = np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE] / TEXTURE_SIZE
    return np.where((np.floor(u * across) + np.floor(v * down))[..., None] % 2, darker, (1, 1, 1))


# Each material's sRGB colour, pattern and acoustic preset.
LOOKS = {
    "Brick": ((0.72, 0.42, 0.31), blocks(3, 8, joint=1.2, variety=0.1), "BRICK"),
    "Canvas": ((0.96, 0.92, 0.84), stripes(4, 0, (0.82, 0.28, 0.26)), "CARPET"),
    "Cobbles": ((0.58, 0.58, 0.57), blocks(4, 4, joint=0.78), "ROCK"),
    "Flagstones": ((0.7, 0.66, 0.59), blocks(1, 2, joint=0.75, variety=0.04), "CONCRETE"),
    "Gold": ((0.98, 0.78, 0.25), None, "METAL"),
    "Iron": ((0.38, 0.43, 0.49), blocks(1, 1, joint=0.65), "METAL"),
    "Leaves": ((0.29, 0.48, 0.27), None, "GENERIC"),
    "Planks": ((0.56, 0.39, 0.24), blocks(5, 1, joint=0.6, variety=0.1), "WOOD"),
    "Plaster": ((0.92, 0.88, 0.8), grain(0.01), "PLASTER"),
    "Rock": ((0.68, 0.66, 0.62), blocks(2, 4), "ROCK"),
    "Sandstone": ((0.87, 0.74, 0.54), blocks(1, 2, joint=0.82, variety=0.03), "BRICK"),
    "Terracotta": ((0.76, 0.42, 0.27), None, "CERAMIC"),
    "Tiles": ((0.87, 0.84, 0.77), stripes(2, 2, (0.36, 0.55, 0.6)), "CERAMIC"),
    "sky_day": ((0.6, 0.78, 0.96), None, "GENERIC"),
}


def material(name, colour, pattern, acoustics):
    made = bpy.data.materials.new(name)
    made.hammerite.preset = acoustics
    made.use_backface_culling = True  # walls face inward, so the level can be looked into from outside
    if not made.node_tree:
        made.use_nodes = True
    shader = next(node for node in made.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    made.diffuse_color = shader.inputs["Base Color"].default_value = (*[part**2.2 for part in colour], 1)
    made.roughness = shader.inputs["Roughness"].default_value = 0.85
    if name.startswith("sky_"):
        shader.inputs["Emission Color"].default_value = made.diffuse_color
        shader.inputs["Emission Strength"].default_value = 1
    if pattern is not None:
        texture = made.node_tree.nodes.new("ShaderNodeTexImage")
        texture.image, texture.location = packed_image(name, np.atleast_3d(pattern) * colour), (-300, 300)
        made.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
    return made


def packed_image(name, colours):
    image = bpy.data.images.new(name, TEXTURE_SIZE, TEXTURE_SIZE)
    image.pixels.foreach_set(np.dstack([colours.clip(0, 1), np.ones(colours.shape[:2])]).astype(np.float32).ravel())
    image.pack()
    return image


if __name__ == "__main__":
    build()
