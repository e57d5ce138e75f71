class_name HammeritePortal
extends Area3D
## An opening that has a name or a door, as a box. Its +Z points into the front room.

@export var id: int
## Its name in Blender, or empty.
@export var opening: String
@export var size: Vector3
@export var back_room: HammeriteRoom
@export var front_room: HammeriteRoom
