"""What Find Rooms remembers, so that it can be run again."""

from bpy.props import BoolProperty, CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Object, PropertyGroup, Scene


class FoundSettings(PropertyGroup):
    """Of an air brush that Find Rooms made, or of a mesh that it passes over."""

    search: StringProperty(description="The name of the search that found it", options={"HIDDEN"})
    shape: StringProperty(description="Stands for the brush as it was made", options={"HIDDEN"})
    place: StringProperty(description="Its matrix then, as JSON", options={"HIDDEN"})
    no_wall: BoolProperty(description="Never take this mesh for a wall, as it is water or the like", options={"HIDDEN"})


class SearchedObject(PropertyGroup):
    object: PointerProperty(type=Object)


class RoomSearch(PropertyGroup):
    """One level's worth of found rooms. Lengths are in metres."""

    meshes: CollectionProperty(type=SearchedObject, description="The ordinary meshes that are its walls")
    divided: CollectionProperty(type=SearchedObject, description="The air brushes that were set aside")
    markers: CollectionProperty(type=SearchedObject, description="The objects that stand where play goes on")
    widest_opening: FloatProperty()
    smallest_room: FloatProperty()
    inside: StringProperty(default="[]", description="In a file of version 0.2, where the markers stood, as JSON")
    leak: StringProperty(default="[]", description="The points of a way out into the void, as JSON")
    leak_at: IntProperty(description="Which of those is in the hole")
    may_leak: BoolProperty(description="Whether it is meant to be sealed")
    walls: StringProperty(description="Stands for the walls as they were")


def wall_meshes(scene: Scene) -> set[Object]:
    """The ordinary objects that rooms were found between."""
    return {each.object for search in scene.hammerite.searches for each in search.meshes if each.object}


CLASSES = (FoundSettings, SearchedObject, RoomSearch)
