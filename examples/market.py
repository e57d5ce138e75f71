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
BRAZIER = (6.3, 6.7, 0)
TEXTURE_SIZE = 128
SAMPLE_RATE = 44100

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
    timbers(level)
    furniture(level)
    trimmings(level)
    lights(level)
    sounds(level)
    name_openings()
    doors(level)
    level.entity("Player Start", "PLAYER_START", (2, 12.8, 0)).rotation_euler.z = math.pi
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
    layers = [(x + up / 2, y + up / 2, up) for up in (0, 1) for x in range(-3, 4 - up) for y in range(-1, 2 - up)]
    heap = np.multiply(layers, (0.17, 0.17, 0.11)) + np.array([0, 0, 0.97])
    fruit = level.mesh("Fruit", joined(*[ball(center, 0.085) for center in heap]), "Fruit")
    tree = level.mesh("Cypress", turned([(0.15, 0.5), (0.55, 1.1), (0.48, 2.1), (0.03, 3.8)], sides=7), "Leaves")
    pot = level.mesh("Pot", turned([(0.32, 0), (0.48, 0.55)]), "Terracotta")
    gold = level.mesh("Gold", turned([(0.6, 0), (0.4, 0.25), (0.05, 0.5)], sides=9), "Gold")
    for mesh in (crate, barrel, stall, pot, gold):
        mesh.name += "-convcol"  # Godot gives a mesh that is named so a convex body
    for position in ((-0.2, 7.7, 0), (4.2, 7.7, 0), (0.5, -2.6, 0)):
        level.add("Props", awning).parent = level.add("Props", fruit).parent = level.add("Props", stall, position)
    for position in ((-3, 4.1, 0), (7.1, 4.1, 0), (-3, -3.3, 0)):
        level.add("Props", tree).parent = level.add("Props", pot, position)
    for turn, position in enumerate(((7.2, 9.2, 0), (-3.2, 6.4, 0), (2.3, -3.1, 0), (2.8, -10.2, CELLAR_FLOOR))):
        level.add("Props", crate, position).rotation_euler.z = 0.4 * turn
    for y in (-10.2, -9.2, -8.2, -7.2, -3.2, -2.3, -1.4, -0.5):
        level.add("Props", barrel, (7.3, y, CELLAR_FLOOR))
    for position in ((-2.2, -9.2, CELLAR_FLOOR), (-0.6, -9.7, CELLAR_FLOOR)):
        level.add("Props", gold, position)


def timbers(level):
    """Beams under the ceilings, and eaves round the street and the courtyard."""
    beams = [box((-13.5, y - 0.14, 4.65), (-4.5, y + 0.14, 5)) for y in (-7, -4.5, -2, 0.5, 3, 5.5, 8)]
    beams += [box((x - 0.17, -7.5, 4.45), (x + 0.17, 10, 4.75)) for x in (-10.2, -7.2)]
    beams += [box((x - 0.1, 5.5, 3.55), (x + 0.1, 10, 3.8)) for x in (-3, -1, 1, 3, 5, 7)]
    level.add("Props", level.mesh("Beams", joined(*beams), "Oak"))
    eaves = []
    for west, south, east, north in ((-13.5, 10.5, 8, 14), (-4, -4, 8, 5)):
        for axis, start, end, walls in (("X", west, east, (south, north)), ("Y", south, north, (west, east))):
            for wall, out in zip(walls, (0.55, -0.55), strict=True):
                eaves.append(prism(axis, [(wall, 4.55), (wall + out, 4.55), (wall + out, 4.65), (wall, 5)], start, end))
    level.add("Props", level.mesh("Eaves", joined(*eaves), "Roof"))


def furniture(level):
    """Benches face the apse, where a music box plays. A brazier warms the market."""
    legs = [box((-0.17, y - 0.04, 0), (0.17, y + 0.04, 0.4)) for y in (-0.75, 0.75)]
    bench = level.mesh("Bench-convcol", joined(box((-0.2, -0.95, 0.4), (0.2, 0.95, 0.47)), *legs), "Planks")
    for position in [(x, y, 0) for x in (-11.9, -10.7, -9.5, -8.3) for y in (-2, 3)]:
        level.add("Props", bench, position)
    plinth = turned([(0.5, 0), (0.5, 0.12), (0.3, 0.2), (0.3, 0.85), (0.48, 1)], sides=8)
    level.add("Props", level.mesh("Plinth-convcol", plinth, "Rock"), (-14.3, 0.5, 0))
    level.add("Props", level.mesh("Casket", box((-0.16, -0.25, 0), (0.16, 0.25, 0.22)), "Gold"), (-14.3, 0.5, 1))
    bowl = turned([(0.28, 0), (0.06, 0.1), (0.06, 0.55), (0.3, 0.65), (0.42, 0.9)])
    level.add("Props", level.mesh("Brazier-convcol", bowl, "Iron"), BRAZIER)
    flames = [
        lofted([[(x, y, z) for x, y in circle(center, radius, 5)] for radius, z in ((0.14, 0.88), (0.005, top))])
        for center, top in zip([(0, 0), *circle((0, 0), 0.19, 5)], (1.4, 1.15, 1.25, 1.1, 1.22, 1.17), strict=True)
    ]
    level.add("Props", level.mesh("Flames", joined(*flames), "Flame"), BRAZIER)


def trimmings(level):
    """Lit windows of the houses round about, and strings of bulbs across the street and the courtyard."""
    walls = [(x, -4, 0) for x in (-1.5, 2, 5.5)] + [(8, y, 90) for y in (-1.5, 2.5)]
    walls += [(x, 14, 180) for x in (-11, -7, -3, 1, 5)]
    bars = [box((x - 0.04, 0, 0), (x + 0.04, 0.07, 1.2)) for x in (-0.45, 0, 0.45)]
    bars += [box((-0.52, 0, z - 0.04), (0.52, depth, z + 0.04)) for z, depth in ((0, 0.16), (0.8, 0.06), (1.2, 0.1))]
    frame = level.mesh("Window Frame", joined(*bars), "Oak")
    pane = level.mesh("Lit Window", box((-0.45, 0, 0), (0.45, 0.02, 1.2)), "Lamplight")
    for x, y, degrees in walls:
        window = level.add("Props", pane).parent = level.add("Props", frame, (x, y, 2.7))
        window.rotation_euler.z = math.radians(degrees)
    bulbs, wires, along = [], [], np.linspace(0, 1, 20)[:, None]
    for start, end in (((-4, -3, 4.3), (8, 4, 4.3)), ((-4, 4, 4.3), (8, -3, 4.3)), ((-13, 14, 4.3), (8, 11, 4.3))):
        line = np.add(start, along * np.subtract(end, start)) - along * (1 - along) * (0, 0, 3)
        bulbs += [ball(center, 0.04) for center in line[1:-1]]
        wires.append(lofted([[(x, *point) for point in circle((y, z + 0.04), 0.009, 4)] for x, y, z in line]))
    level.add("Props", level.mesh("Bulbs", joined(*bulbs), "Flame"))
    level.add("Props", level.mesh("Wires", joined(*wires), "Oak"))


def lights(level):
    """Hammerite's Sun comes light-linked, so it stays out of the cellar."""
    bpy.ops.hammerite.add_sun()
    sun = bpy.context.active_object
    sun.location, sun.rotation_euler = (2, 0, 8), (math.radians(38), 0, math.radians(50))
    sun.data.color = 1, 0.94, 0.84
    sun.users_collection[0].objects.unlink(sun)
    level.collections["Lights"].objects.link(sun)
    lamps = {
        "Street Lamp": ((0, 11, 2.9), 25),
        "Corner Lamp": ((4, 11, 2.9), 25),
        "Market Lamp": ((2, 7.7, 2.7), 35),
        "Yard Lamp": ((-3.6, 1.9, 2.7), 25),
        "Hall Lamp South": ((-8.7, -2, 3.2), 60),
        "Hall Lamp North": ((-8.7, 5.5, 3.2), 60),
        "Apse Lamp": ((-14.3, 0.5, 2.7), 35),
        "Stairs Lamp": ((-1.5, -6, 0.6), 12),
        "Cellar Lamp": ((5, -5, -1.3), 35),
        "Vault Lamp": ((-1.2, -9.4, -1.4), 50),
    }
    # The lantern hangs just over its light, so as not to shade it.
    glass = level.mesh("Lantern", turned([(0.06, 0.12), (0.11, 0.36)], sides=6), "Flame")
    cap = level.mesh("Lantern Cap", turned([(0.15, 0.36), (0.012, 0.48), (0.012, 1.7)], sides=6), "Iron")
    for name, (position, watts) in lamps.items():
        lamp = level.add("Lights", point_light(name, watts, (1, 0.72, 0.42)), position)
        level.add("Props", glass).parent = level.add("Props", cap).parent = lamp
    level.add("Lights", point_light("Bulb Light", 22, (1, 0.72, 0.42)), (2, 0.5, 3.1))
    level.add("Lights", point_light("Firelight", 20, (1, 0.45, 0.15)), (*BRAZIER[:2], 1.55))


def point_light(name, watts, colour):
    light = bpy.data.lights.new(name, "POINT")
    light.energy, light.color, light.shadow_soft_size = watts, colour, 0.1
    return light


def sounds(level):
    """The sound files go beside the .blend file or, if there is none yet, among Blender's own data."""
    if not bpy.data.filepath:
        folder = bpy.utils.user_resource("DATAFILES", path="hammerite", create=True)
        level.scene.hammerite.hearing.sounds_folder = folder
    with bpy.context.temp_override(active_object=level.entity("Rain", "WEATHER", (2, 0, 6))):
        bpy.ops.hammerite.make_rain()
    folder = Path(bpy.path.abspath(level.scene.hammerite.hearing.sounds_folder))
    for name, position, volume, make in (
        ("Drip", (*WELL, CELLAR_FLOOR + 0.3), -18, drip),
        ("Fire", (*BRAZIER[:2], 1.1), -8, fire),
        ("Music Box", (-14.3, 0.5, 1.3), -8, tune),
    ):
        sound = level.entity(name, "SOUND", position).hammerite.sound
        sound.sound_file, sound.volume = f"synthetic-{make.__name__}.wav", volume
        if not (folder / sound.sound_file).exists():
            write_sound(folder / sound.sound_file, make())
    listener = level.add("Sound", None, name="Listener")
    listener.empty_display_type, listener.empty_display_size, listener.show_in_front = "SPHERE", 0.2, True
    listener.rotation_euler = math.pi / 2, 0, math.pi
    level.scene.hammerite.hearing.listener = listener
    for frame, position in WALK.items():
        listener.location = position
        listener.keyframe_insert("location", frame=frame)
    level.scene.frame_start, level.scene.frame_end = min(WALK), max(WALK)
    level.scene.frame_set(min(WALK))


def write_sound(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((samples * (20000 / np.abs(samples).max())).astype(np.int16).tobytes())


def seconds(length):
    return np.arange(round(length * SAMPLE_RATE)) / SAMPLE_RATE


def drip():
    """A drop rings briefly, and its pitch rises as it does."""
    time = seconds(1.3)
    return np.sin(math.tau * (900 + 7000 * time) * time) * np.exp(-45 * time) * np.minimum(time / 0.001, 1)


def fire():
    """A low roar, and crackles at random. Filtering the whole loop at once leaves it no seam."""
    random, count = np.random.default_rng(0), len(seconds(6))
    roar = np.fft.rfft(random.standard_normal(count)) / (1 + np.fft.rfftfreq(count, 1 / SAMPLE_RATE) / 120)
    pops = (random.random(count) < 30 / SAMPLE_RATE) * random.random(count) ** 4
    envelope = np.fft.irfft(np.fft.rfft(pops) * np.fft.rfft(np.exp(-500 * seconds(6))), count)
    return 0.7 * np.fft.irfft(roar, count) + 0.5 * envelope * random.standard_normal(count)


def tune():
    """A waltz on plucked tines. The notes are semitones from A, and the last ones ring on into the first."""
    melody = (12, 15, 19, 17, 15, 14, 12, 8, 12, 15, 12, 8, 10, 14, 17, 15, 14, 10, 7, 11, 14, 19, 14, 11)
    bass = (-12, -5, -16, -9, -14, -7, -17, -5)
    time, beat = seconds(2.2), len(seconds(0.42))
    samples = np.zeros(beat * len(melody))
    for start, note in [*enumerate(melody), *[(3 * bar, note) for bar, note in enumerate(bass)]]:
        turns = math.tau * 440 * 2 ** (note / 12) * time
        tine = np.sin(turns) * np.exp(-3 * time) + 0.3 * np.sin(6.27 * turns) * np.exp(-14 * time)
        samples[(start * beat + np.arange(len(time))) % len(samples)] += tine * np.minimum(time / 0.002, 1)
    return samples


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
    """The hall's door stands open, and the cellar's opens for the listener. The hall's street windows have glass."""
    hall_door = add_door(level, "Hall Door", (-4.25, 0.5, 1), style="DOUBLE")
    hall_door.hammerite.door.portal, hall_door.hammerite.door.openness = "hall door", 1
    cellar_door = add_door(level, "Cellar Door", (-4.25, -6, 1), style="HINGED", outward=True)
    cellar_door.hammerite.door.portal = "cellar door"
    for frame, cellar_door.hammerite.door.openness in ((335, 1), (310, 0)):
        cellar_door.keyframe_insert("hammerite.door.openness", frame=frame)
    for number, x in enumerate((-11.5, -9, -6.5), 1):
        add_door(level, f"Pane {number}", (x, 10.25, 2), style="GLASS")
    level.scene.cursor.location = 0, 0, 0


def add_door(level, name, position, **settings):
    """With nothing selected, Add Door fills the opening at the 3D cursor."""
    bpy.ops.object.select_all(action="DESELECT")
    level.scene.cursor.location = position
    bpy.ops.hammerite.add_door(**settings)
    door = bpy.context.active_object
    door.name = name
    door.select_set(False)
    return door


class Level:
    """Makes objects, sorted into collections."""

    def __init__(self, scene):
        self.scene = scene
        self.materials = {name: material(name, *look) for name, look in LOOKS.items()}
        self.collections = {name: bpy.data.collections.new(name) for name in ("Brushes", "Props", "Lights", "Sound")}
        for collection in self.collections.values():
            scene.collection.children.link(collection)

    def add(self, collection, data, position=(0, 0, 0), name=None):
        obj = bpy.data.objects.new(name or data.name.removesuffix("-convcol"), data)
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

    def entity(self, name, kind, position):
        obj = self.add("Sound", None, position, name)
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


def ball(center, radius):
    rings = [(0.5, -0.85), (1, -0.25), (0.95, 0.35), (0.4, 0.9)]
    return lofted([[(x, y, center[2] + radius * up) for x, y in circle(center, radius * out, 7)] for out, up in rings])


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


def blocks(columns, rows, stagger=0.5, joint=0.7, variety=0.07, bevel=0.02):
    """Courses of blocks, each a slightly different shade, and darker where its edges round off."""
    v, u = np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE] / TEXTURE_SIZE
    row, up = np.divmod(v * rows, 1)
    column, along = np.divmod((u * columns + stagger * row) % columns, 1)
    shades = 1 + variety * np.random.default_rng(columns).uniform(-1, 1, (rows, columns))
    edges = np.stack([np.minimum(up, 1 - up) / rows, np.minimum(along, 1 - along) / columns])
    inside = 1 - np.hypot(*(1 - (edges + 0.004 * mottle(7)) / bevel).clip(0))
    face = shades[row.astype(int), column.astype(int)] * (0.82 + 0.18 * inside)
    return np.where(inside < 0.25, joint, face) * grain(0.045)


def mottle(seed):
    """Noise that tiles, with blotches of all sizes."""
    waves = np.fft.fftfreq(TEXTURE_SIZE, 1 / TEXTURE_SIZE)
    white = np.random.default_rng(seed).standard_normal((TEXTURE_SIZE, TEXTURE_SIZE))
    noise = np.fft.ifft2(np.fft.fft2(white) / (4 + np.hypot(waves, waves[:, None]))).real
    return noise / noise.std()


def grain(strength):
    return 1 + strength * mottle(0)


def stripes(across, down, darker):
    """Stripes, or a chequerboard if they run both ways."""
    v, u = np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE] / TEXTURE_SIZE
    return (
        np.where((np.floor(u * across) + np.floor(v * down))[..., None] % 2, darker, (1, 1, 1))
        * grain(0.025)[..., None]
    )


# Each material's sRGB colour, pattern and acoustic preset.
LOOKS = {
    "Brick": ((0.66, 0.42, 0.33), blocks(4, 10, joint=0.62, variety=0.13, bevel=0.016), "BRICK"),
    "Canvas": ((0.96, 0.92, 0.84), stripes(4, 0, (0.82, 0.28, 0.26)), "CARPET"),
    "Cobbles": ((0.55, 0.55, 0.55), blocks(5, 6, joint=0.5, variety=0.13, bevel=0.045), "ROCK"),
    "Flagstones": ((0.7, 0.66, 0.59), blocks(1, 2, joint=0.75, variety=0.04), "CONCRETE"),
    "Flame": ((1, 0.72, 0.36), None, "GENERIC"),
    "Fruit": ((0.95, 0.5, 0.12), None, "GENERIC"),
    "Gold": ((0.98, 0.78, 0.25), None, "METAL"),
    "Iron": ((0.38, 0.43, 0.49), blocks(1, 1, joint=0.65), "METAL"),
    "Lamplight": ((0.9, 0.62, 0.3), None, "GLASS"),
    "Leaves": ((0.29, 0.48, 0.27), None, "GENERIC"),
    "Oak": ((0.33, 0.23, 0.15), grain(0.07), "WOOD"),
    "Planks": ((0.56, 0.39, 0.24), blocks(5, 1, joint=0.6, variety=0.1), "WOOD"),
    "Plaster": ((0.92, 0.88, 0.8), grain(0.015), "PLASTER"),
    "Rock": ((0.68, 0.66, 0.62), blocks(2, 4), "ROCK"),
    "Roof": ((0.36, 0.25, 0.2), blocks(5, 1), "CERAMIC"),
    "Sandstone": ((0.87, 0.74, 0.54), blocks(1, 2, joint=0.82, variety=0.03), "BRICK"),
    "Terracotta": ((0.76, 0.42, 0.27), None, "CERAMIC"),
    "Tiles": ((0.87, 0.84, 0.77), stripes(2, 2, (0.36, 0.55, 0.6)), "CERAMIC"),
    "sky_day": ((0.6, 0.78, 0.96), None, "GENERIC"),
}
ROUGHNESS = {"Cobbles": 0.25, "Fruit": 0.5, "Tiles": 0.3, "Gold": 0.3}
GLOW = {"sky_day": 1, "Flame": 2, "Lamplight": 0.8}


def material(name, colour, pattern, acoustics):
    made = bpy.data.materials.new(name)
    made.hammerite.preset = acoustics
    made.use_backface_culling = True  # walls face inward, so the level can be looked into from outside
    if not made.node_tree:
        made.use_nodes = True
    shader = next(node for node in made.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    made.diffuse_color = shader.inputs["Base Color"].default_value = (*[part**2.2 for part in colour], 1)
    made.roughness = shader.inputs["Roughness"].default_value = ROUGHNESS.get(name, 0.85)
    if name in GLOW:
        shader.inputs["Emission Color"].default_value = made.diffuse_color
        shader.inputs["Emission Strength"].default_value = GLOW[name]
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
