class_name HammeriteDoor
extends Node3D
## A door as it was exported. Moving it, and what that does to sound, is up to the game.

## The portal that it fills, or 0.
@export var portal_id: int
@export_range(0, 1) var openness: float
## What it takes off a sound when it is shut.
@export var loss_db: float
