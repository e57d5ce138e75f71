class_name HammeritePortal
extends Area3D
## A named opening, as a thin box. Its +Z points into the front room.

@export var id: int
@export var opening: String
@export var back_room: HammeriteRoom
@export var front_room: HammeriteRoom
