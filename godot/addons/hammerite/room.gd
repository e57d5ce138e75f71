class_name HammeriteRoom
extends Area3D
## A room, with a shape for each of its convex cells. Where rooms overlap, the bigger has the higher [member priority].

@export var id: int
## The name of the air brush that it was carved from.
@export var brush: String
## A point well inside it.
@export var center: Vector3
@export_enum("interior", "exterior", "semi_exterior") var zone := "interior"
@export_range(0, 1) var exposure: float
## Whether it is a doorway or a window through a wall.
@export var passage: bool
## Seconds for sound to fall by 60 dB in the low, middle and high band. Zero for a passage.
@export var reverb: Vector3
