"""Quake maps, written as editors write them. Lengths are in map units."""

import numpy as np

STANDARD = "{} 0 0 0 1 1"
VALVE = "{} [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1"
QUAKE_2 = "{} 0 0 0 1 1 0 0 0"
QUAKE_2_VALVE = "{} [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1 0 0 0"
QUAKE_3 = "( ( 0.015625 0 0 ) ( 0 0.015625 0 ) ) {} 0 0 0"
PATCH = """{
patchDef2
{
base/trim
( 3 3 0 0 0 )
(
( ( 0 0 0 0 0 ) ( 0 32 0 0 1 ) ( 0 64 0 0 2 ) )
( ( 32 0 16 1 0 ) ( 32 32 16 1 1 ) ( 32 64 16 1 2 ) )
( ( 64 0 0 2 0 ) ( 64 32 0 2 1 ) ( 64 64 0 2 2 ) )
)
}
}
"""


def side(normal, point, tail):
    normal = np.array(normal, float)
    across = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    points = np.array([across, (0, 0, 0), np.cross(normal, across)]) + point
    return " ".join("( {!r} {!r} {!r} )".format(*each) for each in points.tolist()) + f" {tail}\n"


def box_sides(low, high, texture="wall", dialect=STANDARD):
    """In the order -X, -Y, -Z, X, Y, Z."""
    tail = dialect.format(texture)
    return [side(sign * axis, point, tail) for sign, point in ((-1, low), (1, high)) for axis in np.eye(3)]


def brush(sides):
    lines = "".join(sides)
    return f"{{\nbrushDef\n{{\n{lines}}}\n}}\n" if "( (" in lines else f"{{\n{lines}}}\n"


def box(low=(0, 0, 0), high=(64, 96, 32), texture="wall", dialect=STANDARD):
    return brush(box_sides(low, high, texture, dialect))


def entity(classname, *brushes, **keys):
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
    return f"{{\n{pairs}{''.join(brushes)}}}\n"


def world(*brushes, **keys):
    return entity("worldspawn", *brushes, **keys)


def yard_and_hall(door=None):
    """A sealed map: an 8 m yard under the sky, and a roofed hall through a door of 1.5 × 2.5 m at x = 8.25 m."""
    walls = [
        box((-16, -16, -16), (544, 272, 0), "floor"),
        box((-16, -16, 128), (256, 272, 144), "sky1"),
        box((256, -16, 128), (544, 272, 144)),
        box((-16, -16, 0), (0, 272, 128)),
        box((528, -16, 0), (544, 272, 128)),
        box((0, -16, 0), (528, 0, 128)),
        box((0, 256, 0), (528, 272, 128)),
        box((256, 0, 0), (272, 104, 128)),
        box((256, 152, 0), (272, 256, 128)),
        box((256, 104, 80), (272, 152, 128)),
    ]
    return (
        world(*walls, box((300, 0, 0), (320, 256, 128), "clip"), message="Yard and hall")
        + (door or entity("func_door", box((260, 104, 0), (268, 152, 80), "door"), targetname="gate", speed="80"))
        + entity("info_player_start", origin="128 128 24", angle="90")
        + entity("trigger_once", box((400, 0, 0), (420, 256, 128), "trigger"), target="gate")
    )
