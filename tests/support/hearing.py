"""A house with rain to listen to, built in the open Blender."""

import bpy

from hammerite_addon.core.sound.render.rain import write_rain
from support.brushes import add_box


def add_entity(name, kind, location=(0, 0, 0), **settings):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    obj.location, obj.hammerite.kind = location, kind
    for key, value in settings.items():
        setattr(getattr(obj.hammerite, kind.lower()), key, value)
    return obj


def add_rain(folder, **settings):
    write_rain(folder / "rain.wav", seconds=1)
    bpy.context.scene.hammerite.hearing.sounds_folder = str(folder)
    return add_entity("Rain", "WEATHER", sound_file="rain.wav", **settings)


def add_street_and_cellar():
    """The street's wall is x = 0. The doorway is at y = 0, and a hatch at the back of the hall leads down."""
    add_box("Street", (-6, -10, 0), (0, 10, 6), sky=True)
    add_box("Doorway", (0, -0.5, 0), (0.3, 0.5, 2)).hammerite.passage = True
    add_box("Hall", (0.3, -3, 0), (8, 3, 3))
    add_box("Hatch", (6, 1, -0.4), (7.5, 2, 0)).hammerite.passage = True
    add_box("Cellar", (2, -3, -3), (8, 3, -0.4))
    bpy.ops.hammerite.rebuild_audio_graph()


def add_ears(*places, frames_apart=24):
    """A listener that faces along Y, so that the street is on its left, and walks through the places."""
    bpy.ops.hammerite.add_listener()
    listener, scene = bpy.context.object, bpy.context.scene
    for index, listener.location in enumerate(places):
        if len(places) > 1:
            listener.keyframe_insert("location", frame=1 + index * frames_apart)
    scene.frame_end = len(places) * frames_apart
    bpy.context.view_layer.update()
    return listener
