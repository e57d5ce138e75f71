"""``Object.hammerite.leaf``. Files store enum numbers, so those never change."""

import math

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty
from bpy.types import PropertyGroup


class LeafSettings(PropertyGroup):
    enabled: BoolProperty(description="Whether this child of a door is one of its leaves", options={"HIDDEN"})
    turn: FloatProperty(
        name="Swing",
        description="How far the leaf turns about its origin, round the door's Z axis, when it is wide open",
        subtype="ANGLE",
        soft_min=-math.pi,
        soft_max=math.pi,
        step=500,
        precision=0,
    )
    slide: FloatVectorProperty(
        name="Slide",
        description="How far the leaf moves along the door's axes when it is wide open",
        subtype="TRANSLATION",
    )
    look: EnumProperty(
        items=(
            ("OWN", "Own", "It carries an object of the user's, which is never fitted", 0),
            ("PANELLED", "Panelled", "", 1),
            ("GLAZED", "Glazed", "", 2),
            ("MODEL", "Model", "It carries a copy of the user's model, stretched to fit", 3),
        ),
        options={"HIDDEN"},
    )
    side: IntProperty(description="Where it is hinged, or slides to: -1 left, 1 right", default=-1, options={"HIDDEN"})
    share: FloatProperty(description="Of the opening's width", default=1, options={"HIDDEN"})
    fitted_to: FloatVectorProperty(description="The width, height and area of the opening", options={"HIDDEN"})
    checksum: IntProperty(description="Of its vertices as they were made", options={"HIDDEN"})


CLASSES = (LeafSettings,)
