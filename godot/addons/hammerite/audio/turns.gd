extends RefCounted
## One sound's turns to ask the level. However many play, their queries share a fixed time in each physics tick, and
## the louder ones get more of it.

const MICROSECONDS_PER_TICK := 650.0
## A sound that is this much louder than another asks twice as often.
const DOUBLING_DB := 15.0
const MOST_TICKS_WHEN_AUDIBLE := 30
const LEAST_TICKS_WHEN_SILENT := 6
## A query that took more microseconds was probably interrupted.
const LONGEST_QUERY := 1000.0

static var _total_weight := 0.0
static var _mean_cost := 100.0
static var _tick := -1
static var _spent := 0

## The ticks between two of its turns, and since the last.
var period := 1
var waited := 0

var _weight := 0.0
var _began := 0


## Call it once in each tick. When this tick's time is used up, a sound waits on, but not for ever.
func is_due() -> bool:
	waited += 1
	if waited < period:
		return false
	return _tick != Engine.get_physics_frames() or _spent < MICROSECONDS_PER_TICK or waited > 2 * period + 10


func begin() -> void:
	if _tick != Engine.get_physics_frames():
		_tick = Engine.get_physics_frames()
		_spent = 0
	_began = Time.get_ticks_usec()


func end(level_db: float, audible: bool) -> void:
	var cost := Time.get_ticks_usec() - _began
	_spent += cost
	_mean_cost = lerpf(_mean_cost, minf(cost, LONGEST_QUERY), 0.03)
	leave()
	_weight = 2.0 ** (clampf(level_db, -75.0, -15.0) / DOUBLING_DB)
	_total_weight += _weight
	waited = 0
	period = ceili(_total_weight / _weight * _mean_cost / MICROSECONDS_PER_TICK)
	period = clampi(period, 1, MOST_TICKS_WHEN_AUDIBLE) if audible else maxi(period, LEAST_TICKS_WHEN_SILENT)


func leave() -> void:
	_total_weight -= _weight
	_weight = 0.0
