@tool
class_name HammeriteDoorLink
extends NavigationLink3D
## Leads across the gap that the navigation mesh has at a door, while the door is open far enough.

## Turn this off for agents that open doors themselves. The link then stays as [member NavigationLink3D.enabled] says.
@export var follows_doors := true:
	set(value):
		follows_doors = value
		if is_inside_tree():
			_follow()
## The doors in its way.
@export var doors: Array[HammeriteDoor] = []
## For each of them, the openness at which an agent fits through.
@export var passable_at := PackedFloat64Array()


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		for door in doors:
			if is_instance_valid(door) and not door.moved.is_connected(_follow):
				door.moved.connect(_follow)
		_follow()


func _follow() -> void:
	if not follows_doors:
		return
	var passable := true
	for index in doors.size():
		if is_instance_valid(doors[index]) and doors[index].openness < passable_at[index]:
			passable = false
	enabled = passable
