extends RefCounted
## One sound's place in the queue to ask the level. However many play, their queries share a fixed time in each tick.

## In each physics tick, for the sounds that are heard and for those that are not.
const AUDIBLE_MICROSECONDS := 650.0
const SILENT_MICROSECONDS := 100.0
const LEAST_TICKS_WHEN_SILENT := 10
## A query that took longer was probably interrupted.
const LONGEST_QUERY := 1000.0

static var _audible_count := 0
static var _silent_count := 0
static var _mean_cost := 100.0
static var _tick := -1
static var _spent := 0

## The ticks between two of its turns, and since the last.
var period := 1
var waited := 0

var _counted := false
var _audible := false
var _began := 0


## Call it once in each tick. When this tick's time is used up, a sound waits on, but not for ever.
func is_due() -> bool:
	waited += 1
	if waited < period:
		return false
	return _tick != Engine.get_physics_frames() or _spent < AUDIBLE_MICROSECONDS or waited > 3 * period + 10


func begin() -> void:
	if _tick != Engine.get_physics_frames():
		_tick = Engine.get_physics_frames()
		_spent = 0
	_began = Time.get_ticks_usec()


func end(audible: bool) -> void:
	var cost := Time.get_ticks_usec() - _began
	_spent += cost
	_mean_cost = lerpf(_mean_cost, minf(cost, LONGEST_QUERY), 0.03)
	leave()
	_counted = true
	_audible = audible
	_count(1)
	waited = 0
	if audible:
		period = ceili(_audible_count * _mean_cost / AUDIBLE_MICROSECONDS)
	else:
		period = maxi(LEAST_TICKS_WHEN_SILENT, ceili(_silent_count * _mean_cost / SILENT_MICROSECONDS))


func leave() -> void:
	if _counted:
		_count(-1)
	_counted = false


func _count(change: int) -> void:
	if _audible:
		_audible_count += change
	else:
		_silent_count += change
