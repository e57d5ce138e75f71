extends RefCounted
## What doors pass, as they stand. The doors of one opening make a barrier, which has two sides.

## Of a door's loss, what each band loses, so that the three together lose about all of it.
const BAND_LOSSES := 0.94 * Vector3(1.0, 1.12, 1.4)

## For each side, the share of what strikes the opposite side that comes out of it.
var passed := PackedVector3Array()
## The dB of all changes to that so far, added up. No sound has changed by more than this has grown.
var travel := 0.0

var _door_layers: PackedInt32Array
var _door_shares: PackedFloat32Array
var _layer_barriers: PackedInt32Array
var _by_door := PackedVector3Array()
## For each barrier, a list of the doors in each of its layers, by layer.
var _members: Array[Dictionary] = []


## All start open.
func _init(arrays: Dictionary) -> void:
	_door_layers = arrays["places.door_layer"]
	_door_shares = arrays["places.door_share"]
	_layer_barriers = arrays["places.layer_barrier"]
	passed.resize(arrays["places.side_area"].size())
	passed.fill(Vector3.ONE)
	_by_door.resize(_door_layers.size())
	_by_door.fill(Vector3.ONE)
	for _barrier in passed.size() >> 1:
		_members.append({})
	for door in _door_layers.size():
		if _door_layers[door] >= 0:
			_members[_layer_barriers[_door_layers[door]]].get_or_add(_door_layers[door], []).append(door)


## A door's gap passes everything, and its leaf covers the rest. Return the barrier that has changed, or -1.
func move(door: int, openness: float, loss_db: float) -> int:
	var losses := -2.0 * maxf(loss_db, 0.0) * BAND_LOSSES
	var own := Vector3(db_to_linear(losses.x), db_to_linear(losses.y), db_to_linear(losses.z)).lerp(
		Vector3.ONE, openness
	)
	if _door_layers[door] < 0 or own == _by_door[door]:
		return -1
	_by_door[door] = own
	var barrier := _layer_barriers[_door_layers[door]]
	var gain := Vector3.ONE
	for layer: Array in _members[barrier].values():
		var side_by_side := Vector3.ZERO
		for each: int in layer:
			side_by_side += _by_door[each] * _door_shares[each]
		gain *= side_by_side.minf(1.0)
	travel += absf(HammeriteHeard.decibels(gain.x) - HammeriteHeard.decibels(passed[2 * barrier].x)) + 1e-6
	passed[2 * barrier] = gain
	passed[2 * barrier + 1] = gain
	return barrier
