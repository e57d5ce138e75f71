@tool
class_name HammeriteLeaf
extends Node3D
## The part of a [HammeriteDoor] that moves. A pane is a leaf that neither turns nor slides.

## Its transform in the door when that is shut.
@export var shut: Transform3D
## How far it turns about its own origin and the door's +Y as the door opens.
@export_range(-360, 360, 0.1, "radians_as_degrees") var turn := 0.0
## How far it slides, in the door's axes.
@export var slide := Vector3.ZERO


func pose(openness: float) -> void:
	transform = Transform3D(Basis(Vector3.UP, turn * openness) * shut.basis, shut.origin + slide * openness)
