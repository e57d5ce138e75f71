"""What an object is to Hammerite."""

from bpy.types import Object

BRUSH_KINDS = ("AIR", "SOLID")
ENTITY_KINDS = ("DOOR", "WEATHER", "SOUND")


def kind_of(obj: Object) -> str:
    """Reading ``obj.hammerite`` would add our settings to an object that has none."""
    return str(obj.hammerite.kind) if obj.is_property_set("hammerite") else "NONE"


def is_marked(obj: Object) -> bool:
    return kind_of(obj) in BRUSH_KINDS + ENTITY_KINDS


def may_instance(obj: Object) -> bool:
    """Whether evaluating it may put out instances. A curve or a text puts out its mesh as one."""
    if obj.instance_type != "NONE" or any(each.type in ("NODES", "PARTICLE_SYSTEM") for each in obj.modifiers):
        return True
    return obj.type != "MESH" and kind_of(obj) in BRUSH_KINDS
