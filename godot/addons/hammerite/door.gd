@tool
class_name HammeriteDoor
extends Node3D
## A door. Its [member openness] moves its leaves, and decides how much sound passes.

## [member openness] has changed.
signal moved
## [method open] has ended.
signal opened
## [method close] has ended.
signal closed
## The game is freeing it, as when it is smashed. That leaves its opening open.
signal destroyed

## 0 is shut and 1 is wide open.
@export_range(0, 1) var openness := 0.0:
	set(value):
		openness = clampf(value, 0.0, 1.0)
		_pose()
		moved.emit()
## How long it takes to open or close all the way.
@export_range(0, 10, 0.05, "or_greater", "suffix:s") var travel_time := 0.9
## What it takes off a sound when it is shut.
@export_range(0, 120, 0.1, "suffix:dB") var loss_db := 20.0:
	set(value):
		loss_db = value
		moved.emit()
## The opening that it fills, or null.
@export var portal: HammeritePortal
## For a door with no leaves: what bars the way until it is half open.
@export var barrier: CollisionShape3D
## Its place among the doors of the level's bake.
@export_storage var row := -1

## The id of [member portal], or 0.
var portal_id: int:
	get:
		return portal.id if portal else 0

var _travel: Tween
var _goal := 0.0


func open() -> void:
	_travel_to(1.0, opened)


func close() -> void:
	_travel_to(0.0, closed)


## Close it if it is open or opening, and open it otherwise.
func toggle() -> void:
	if (_goal if is_moving() else openness) >= 0.5:
		close()
	else:
		open()


func is_moving() -> bool:
	return _travel != null and _travel.is_running()


## Whether it has leaves, none of which move.
func is_pane() -> bool:
	var leaves := get_children().filter(func(child: Node) -> bool: return child is HammeriteLeaf)
	var moves := func(leaf: HammeriteLeaf) -> bool: return leaf.turn != 0.0 or leaf.slide != Vector3.ZERO
	return not leaves.is_empty() and not leaves.any(moves)


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		_pose()
	elif what == NOTIFICATION_PREDELETE and is_inside_tree():
		openness = 1.0
		destroyed.emit()


func _travel_to(goal: float, ended: Signal) -> void:
	if _travel:
		_travel.kill()
	_goal = goal
	_travel = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).set_trans(Tween.TRANS_SINE)
	_travel.tween_property(self, "openness", goal, travel_time * absf(goal - openness))
	_travel.tween_callback(ended.emit)


func _pose() -> void:
	for child in get_children():
		if child is HammeriteLeaf:
			child.pose(openness)
	if barrier:
		barrier.set_deferred("disabled", openness >= 0.5)  # an area's signal may have opened it, in mid-step
