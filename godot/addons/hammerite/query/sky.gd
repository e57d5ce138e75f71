extends RefCounted
## The weather's power at each place, once it has gone back and forth through all the doors.
##
## When a door moves, only the sides that it makes a difference to are worked out again.

const Doors := preload("doors.gd")

## A side is worked out again once what strikes it may be wrong by this share, or by a power that nobody hears.
const TOLERANCE := 0.001
const NEGLIGIBLE := Vector3.ONE * 1e-15

var exposures: PackedFloat32Array

var _doors: Doors
var _probes: int
var _without_doors: PackedVector3Array
var _first: PackedInt32Array
var _sides: PackedInt32Array
var _gains: PackedVector3Array
## For each side, pairs of a side that it shines on and the entry that says how much.
var _shines_on: Array[PackedInt32Array] = []
var _glows := PackedVector3Array()
## For each side, how much more may change before it is worked out again.
var _slack := PackedVector3Array()
var _waiting: Dictionary[int, bool] = {}
var _powers: Dictionary[int, Vector3] = {}


func _init(arrays: Dictionary, doors: Doors) -> void:
	_doors = doors
	exposures = arrays["places.exposure"]
	_without_doors = arrays["sky.power"]
	_first = arrays["sky.first"]
	_sides = arrays["sky.side"]
	_gains = arrays["sky.gain"]
	var count := doors.passed.size()
	_probes = exposures.size() - count
	_glows.resize(count)
	_slack.resize(count)
	_shines_on.resize(count)
	for side in count:
		_waiting[side] = true
		for entry in range(_first[_probes + side], _first[_probes + side + 1]):
			_shines_on[_sides[entry]].append_array([side, entry])


func note_move(barrier: int) -> void:
	_waiting[2 * barrier] = true
	_waiting[2 * barrier + 1] = true
	_powers.clear()


## As a share of the power outdoors. A side's is what strikes it.
func power_at(place: int) -> Vector3:
	if exposures[place] >= 1.0:
		return Vector3.ONE
	if not _powers.has(place):
		settle()
		_powers[place] = _gathered(place).minf(1.0).lerp(Vector3.ONE, exposures[place])
	return _powers[place]


func settle() -> void:
	while not _waiting.is_empty():
		for struck: int in _waiting.keys():
			_waiting.erase(struck)
			_pass_on(struck)


func _pass_on(struck: int) -> void:
	var out := struck ^ 1
	var power := _gathered(_probes + struck)
	var own := exposures[_probes + out]
	var open_air := maxf(exposures[_probes + struck] - own, 0.0) / maxf(1.0 - own, 1e-9)
	var glow := _doors.passed[out] * power.lerp(Vector3.ONE, open_air)
	var change := (glow - _glows[out]).abs()
	_glows[out] = glow
	_slack[struck] = power * TOLERANCE + NEGLIGIBLE
	var lit := _shines_on[out]
	for index in range(0, 0 if change == Vector3.ZERO else lit.size(), 2):
		var slack := _slack[lit[index]] - _gains[lit[index + 1]] * change
		_slack[lit[index]] = slack
		if slack != slack.abs():
			_waiting[lit[index]] = true


func _gathered(place: int) -> Vector3:
	var power := _without_doors[place]
	for entry in range(_first[place], _first[place + 1]):
		power += _gains[entry] * _glows[_sides[entry]]
	return power
