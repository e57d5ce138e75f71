extends RefCounted
## One sound's turns to ask the level. However many play, their queries share a fixed time in each physics tick, and
## the louder ones get more of it.

const Turns := preload("turns.gd")

const MICROSECONDS_PER_TICK := 550.0
## A sound that is this much louder than another asks twice as often.
const DOUBLING_DB := 20.0
const LEAST_TICKS_WHEN_SILENT := 6

## Those that want a turn in the next tick.
static var _queue: Array[Turns] = []
static var _tick := -1

## The ticks between its last two turns, and since the last.
var period := 1
var waited := 0

var _due := false
var _audible := true
var _weight := 1.0
var _microseconds := 100.0
var _began := 0


## Call it once in each tick.
func is_due() -> bool:
	if _tick != Engine.get_physics_frames():
		_tick = Engine.get_physics_frames()
		_give_turns()
	waited += 1
	if _audible or waited >= LEAST_TICKS_WHEN_SILENT:
		_queue.append(self)
	return _due


func begin() -> void:
	_began = Time.get_ticks_usec()


func end(level_db: float, audible: bool) -> void:
	# A query that took very long was probably interrupted.
	_microseconds = lerpf(_microseconds, minf(Time.get_ticks_usec() - _began, 3.0 * _microseconds), 0.5)
	_weight = 2.0 ** (clampf(level_db, -75.0, -15.0) / DOUBLING_DB)
	_audible = audible
	_due = false
	period = waited
	waited = 0


func leave() -> void:
	_queue.erase(self)


## To those that have waited longest for their loudness, as long as the time that they are likely to take is left.
static func _give_turns() -> void:
	var order := PackedVector2Array()
	for index in _queue.size():
		order.append(Vector2(-_queue[index]._weight * (_queue[index].waited + 1), index))
	order.sort()
	var left := MICROSECONDS_PER_TICK
	for rank in order.size():
		var turns := _queue[int(order[rank].y)]
		if turns._microseconds <= left or rank == 0:
			left -= turns._microseconds
			turns._due = true
	_queue.clear()
