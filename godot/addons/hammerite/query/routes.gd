extends RefCounted
## The routes of a point sound from one place to another, with the doors as they stand.
##
## The reference query follows each source through all the doors. A game has many sources and one listener, so this
## follows each listener back instead, which gives the same levels. Sound that passes several doors becomes one route.

const Bake := preload("bake.gd")
const Doors := preload("doors.gd")
const Places := preload("places.gd")

## What a route has in place of a border to go by.
const IN_SIGHT := -1
const THROUGH_WALL := -2
const NO_WAY := -3
const BY_POINT := -4

const LOUDEST_DB := 30.0
const DB_STEP := 0.5
const SILENT := 255
const EXTRA_STEPS := 16.0
## Air passes exp(-AIR * metres) of the power.
const AIR := 2.0 * Vector3(0.0002, 0.0017, 0.0182)
## Maekawa's barrier curve passes 1 / (1 + BENDING * detour), which is 40 over each wavelength.
const BENDING := 40.0 / 343.0 * Vector3(400, 2500, 15000)
## In dB for each metre of detour. A sharper edge would be heard as a step.
const STEEPEST_SHADOW := 20.0
## Sound is followed through doors until what is left is this share of what has been counted, or cannot be heard.
const TOLERANCE := 0.02
const NEGLIGIBLE := Vector3.ONE * 1e-14
## A route with less than this share of its pair's power counts for the level, but not for the direction.
const FAINT := 0.01
## How much shorter a route may be for points than for the places round them.
const SLACK := 4.0
## In each physics tick, on average, for following sound through doors that have moved.
const RENEWING_MICROSECONDS := 120.0
const MOST_KEPT := 512


## How one place hears a sound at another.
class Pair:
	## The doors' travel when it was worked out.
	var travel: float
	## The share of it that passes doors.
	var by_doors: float
	var reflected := Vector3.ZERO
	var reflected_db: Vector3
	## Three for each route: the share of direct sound that it leaves; its border, extra metres and reflected middle
	## band; and the point where it bends, if its border is [constant BY_POINT].
	var rows := PackedVector3Array()


## How one place hears a sound that comes out of each side of each door.
class Response:
	var travel: float
	## For each side, the place's own entry of the couplings, or -1.
	var entries := PackedInt32Array()
	## For each side, the power that arrives through further doors.
	var beyond := PackedVector3Array()
	## For each side, that power's middle band times the point of its last bend, and in w, the metres up to there.
	var bends := PackedVector4Array()


var _bake: Bake
var _places: Places
var _doors: Doors
var _border_points: PackedVector3Array
var _side_areas: PackedFloat32Array
var _first: PackedInt32Array
var _sides: PackedInt32Array
var _gains: PackedVector3Array
var _seen: PackedVector3Array
var _vias: PackedInt32Array
var _lengths: PackedFloat32Array
var _powers := PackedFloat32Array()
var _responses: Dictionary[int, Response] = {}
## By listener, and then by source.
var _pairs: Dictionary[int, Dictionary] = {}
var _blocks: Dictionary[Vector2i, PackedByteArray] = {}
## The physics tick up to which the time for renewing is used up.
var _busy_until := 0.0


func _init(bake: Bake, places: Places, doors: Doors) -> void:
	_bake = bake
	_places = places
	_doors = doors
	_border_points = bake.arrays["places.border_points"]
	_side_areas = bake.arrays["places.side_area"]
	_first = bake.arrays["couplings.first"]
	_sides = bake.arrays["couplings.side"]
	_gains = bake.arrays["couplings.gain"]
	_seen = bake.arrays["couplings.seen"]
	_vias = bake.arrays["couplings.via"]
	_lengths = bake.arrays["couplings.length"]
	for code in SILENT:
		_powers.append(db_to_linear(2.0 * (LOUDEST_DB - DB_STEP * code)))
	_powers.append(0.0)


## Bring a listener's places up to date with the doors. If [param gradually], only the stalest, and only if there is
## time: a sound that passes more than one door then lags behind by a few ticks.
func prepare(listeners: PackedInt32Array, gradually: bool) -> void:
	if _responses.size() > MOST_KEPT:
		_responses.clear()
		_pairs.clear()
	var stalest := -1
	for place in listeners:
		for half: int in [place] if place < _places.probes else [place, _opposite(place)]:
			var known: Response = _responses.get(half)
			if not known or (known.travel != _doors.travel and not gradually):
				_responses[half] = _respond(half)
			elif known.travel < (_doors.travel if stalest < 0 else _responses[stalest].travel):
				stalest = half
	var tick := Engine.get_physics_frames()
	if stalest >= 0 and _busy_until < tick + 1:
		var began := Time.get_ticks_usec()
		_responses[stalest] = _respond(stalest)
		_busy_until = maxf(_busy_until, tick) + minf((Time.get_ticks_usec() - began) / RENEWING_MICROSECONDS, 6.0)


## The pairs of a listener that have been worked out, by source. Add to it with [method find].
func known(listener: int) -> Dictionary:
	var pairs: Dictionary = _pairs.get_or_add(listener, {})
	if pairs.size() > MOST_KEPT:
		pairs.clear()
	return pairs


## The listener must have been prepared.
func find(listener: int, source: int) -> Pair:
	var pair := Pair.new()
	var probes := _places.probes
	var by_no_door := 0.0
	pair.travel = _doors.travel
	# A point in a door is half on each side.
	var halves := (1.0 if listener < probes else 0.5) * (1.0 if source < probes else 0.5)
	for one in 1 if listener < probes else 2:
		for other in 1 if source < probes else 2:
			var passed := _doors.passed[listener - probes] if one else Vector3.ONE
			if other:
				passed *= _doors.passed[source - probes]
			var from := _opposite(source) if other else source
			var to := _opposite(listener) if one else listener
			_add_plain(pair, to, from, passed, halves)
			if not one and not other:
				by_no_door = pair.reflected.x
			_add_doors(pair, to, from, passed, halves)
	pair.by_doors = 1.000001 - by_no_door / (pair.reflected.x + NEGLIGIBLE.x)
	pair.reflected_db = HammeriteHeard.levels_of(pair.reflected)
	return pair


## The route that passes no door.
func _add_plain(pair: Pair, listener: int, source: int, passed: Vector3, halves: float) -> void:
	@warning_ignore_start("integer_division")
	var tile := source / Bake.TILE
	var row := _bake.listeners[tile].bsearch(listener)
	if row == _bake.listeners[tile].size() or _bake.listeners[tile][row] != listener:
		return
	var key := Vector2i(tile, row / Bake.BLOCK_ROWS)
	if not _blocks.has(key):
		if _blocks.size() > MOST_KEPT:
			_blocks.clear()
		_blocks[key] = _bake.unpack_block(key.x, key.y)
	var block := _blocks[key]
	var count := block.size() / Bake.PAIR_SIZE
	@warning_ignore_restore("integer_division")
	var at := row % Bake.BLOCK_ROWS * Bake.TILE + source % Bake.TILE
	var reflected := Vector3(_powers[block[3 * at]], _powers[block[3 * at + 1]], _powers[block[3 * at + 2]])
	var via := block.decode_s32(4 * count + 4 * at)
	if via != NO_WAY or reflected != Vector3.ZERO:
		var extra := (block[3 * count + at] / EXTRA_STEPS) ** 2
		reflected *= passed * halves
		pair.reflected += reflected
		_add_route(pair.rows, passed if via > THROUGH_WALL else Vector3.ZERO, via, extra, reflected.y)


## A route for each door that both places hear, and one for all that passes several. Direct sound passes only one.
func _add_doors(pair: Pair, listener: int, source: int, passed: Vector3, halves: float) -> void:
	var response := _responses[listener]
	var entries := response.entries
	var beyonds := response.beyond
	var bends := response.bends
	var gains := _doors.passed
	var ears := _places.points[listener]
	var origin := _places.points[source]
	var straight := ears.distance_to(origin) + SLACK
	var common := passed * (halves * 16.0 * PI)
	var total := pair.reflected
	var beyond := Vector3.ZERO
	var bend := Vector4.ZERO
	for entry in range(_first[source], _first[source + 1]):
		var out := _sides[entry] ^ 1
		var scale := gains[out] * common / _side_areas[out]
		var glow := scale * _gains[entry]
		beyond += glow * beyonds[out]
		bend += glow.y * (bends[out] + Vector4(0, 0, 0, beyonds[out].y * _lengths[entry]))
		var own := entries[out]
		if own < 0:
			continue
		var reflected := (glow * _gains[own] - scale * _seen[entry] * _seen[own]).maxf(0.0)
		total += reflected
		var length := _lengths[own] + _lengths[entry]
		var most_direct := gains[out].x / (length * length * (1.0 + BENDING.x * maxf(length - straight, 0.0)))
		if maxf(reflected.y, most_direct) > FAINT * total.y or length < 2.0 * SLACK:
			var via := out >> 1 if _vias[own] < 0 else _vias[own]
			var extra := length - ears.distance_to(_border_points[via]) - _border_points[via].distance_to(origin)
			var direct := gains[out] * passed if mini(_vias[own], _vias[entry]) >= IN_SIGHT else Vector3.ZERO
			_add_route(pair.rows, direct, via, maxf(extra, 0.0), reflected.y)
	pair.reflected = total + beyond
	pair.travel = minf(pair.travel, response.travel)
	if beyond.y > FAINT * total.y + 1e-25:
		bend /= beyond.y
		var point := Vector3(bend.x, bend.y, bend.z)
		_add_route(pair.rows, Vector3.ZERO, BY_POINT, maxf(bend.w - point.distance_to(origin), 0.0), beyond.y)
		pair.rows[-1] = point


func _add_route(rows: PackedVector3Array, direct: Vector3, via: int, extra: float, reflected: float) -> void:
	rows.append(direct * passing(extra, extra))
	rows.append(Vector3(via, extra, reflected))
	rows.append(Vector3.ZERO)


## The share of direct sound that is left after a detour, and so many metres of air.
static func passing(detour: float, metres: float) -> Vector3:
	var bent := (Vector3.ONE + BENDING * detour).inverse().maxf(db_to_linear(-2.0 * STEEPEST_SHADOW * detour))
	return bent * Vector3(exp(-AIR.x * metres), exp(-AIR.y * metres), exp(-AIR.z * metres))


## Follow what a place hears back through the doors, until too little is left to matter.
func _respond(place: int) -> Response:
	var response := Response.new()
	var count := _side_areas.size()
	var beyond := response.beyond
	var bends := response.bends
	response.travel = _doors.travel
	response.entries.resize(count)
	response.entries.fill(-1)
	beyond.resize(count)
	bends.resize(count)
	# The part of each side that has been followed. It starts below zero, so that what the place hears itself is left.
	var followed := beyond.duplicate()
	var followed_bends := bends.duplicate()
	for entry in range(_first[place], _first[place + 1]):
		var side := _sides[entry]
		var point := _border_points[side >> 1 if _vias[entry] < 0 else _vias[entry]]
		var length := _lengths[entry] - point.distance_to(_places.points[place])
		response.entries[side] = entry
		followed[side] = -_gains[entry]
		followed_bends[side] = -_gains[entry].y * Vector4(point.x, point.y, point.z, length)
	var busy := _first[place] < _first[place + 1]
	while busy:
		busy = false
		for side in count:
			var left := beyond[side] - followed[side]
			var spare := beyond[side] * TOLERANCE + NEGLIGIBLE / _doors.passed[side].maxf(1e-20) - left
			if spare == spare.abs():
				continue
			var passed := _doors.passed[side]
			var wave := left * passed
			var bend := (bends[side] - followed_bends[side]) * passed.y
			followed[side] = beyond[side]
			followed_bends[side] = bends[side]
			busy = true
			var struck := _places.probes + (side ^ 1)
			for entry in range(_first[struck], _first[struck + 1]):
				var gain := _gains[entry]
				beyond[_sides[entry]] += wave * gain
				bends[_sides[entry]] += (bend + Vector4(0, 0, 0, wave.y * _lengths[entry])) * gain.y
	return response


func _opposite(place: int) -> int:
	return _places.probes + ((place - _places.probes) ^ 1)
