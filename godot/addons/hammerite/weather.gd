@tool
class_name HammeriteWeather
extends HammeriteSound3D
## Rain or wind: all round outdoors, and from the ways out indoors. Where the node stands does not matter.
##
## Its [member volume_db] is its level outdoors. It belongs to the level that it is under, or else to the listener's.

## The way that the sound travels, in the level's axes: (0, -1, 0) is thunder overhead. Zero is by the ways out.
@export var direction := Vector3.ZERO


func _find_level(ears: Vector3) -> HammeriteLevel:
	var level := HammeriteLevel.above(self)
	return level if level else HammeriteLevel.at(ears, get_world_3d())


func _hear(level: HammeriteLevel, ears: Vector3) -> HammeriteHeard:
	return level.weather_at(ears, 0.0, direction) if level else HammeriteHeard.new()
