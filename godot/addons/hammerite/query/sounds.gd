extends RefCounted
## A point sound at any point, heard at any other.

const Bake := preload("bake.gd")
const Doors := preload("doors.gd")
const Places := preload("places.gd")
const Routes := preload("routes.gd")

## A gradual query works a pair out again once doors may have put the level wrong by this much.
const STALE_DB := 0.05

var _places: Places
var _doors: Doors
var _routes: Routes
var _echoes: PackedVector3Array
var _reverbs: PackedVector3Array


func _init(bake: Bake, places: Places, doors: Doors) -> void:
	_places = places
	_doors = doors
	_routes = Routes.new(bake, places, doors)
	_echoes = bake.arrays["couplings.echo"]
	_reverbs = bake.arrays["reverb"]


func hear(near: Places.Blend, around: Places.Blend, gradually: bool) -> HammeriteHeard:
	var heard := HammeriteHeard.new()
	var listener := near.point
	var source := around.point
	heard.apparent_position = source
	if near.places.is_empty() or around.places.is_empty():
		return heard
	# Of two spaces that are joined, the slower decay is the one that is left.
	heard.reverb_time = _mean(_reverbs, near).max(_mean(_reverbs, around))
	_routes.prepare(near.places, gradually)

	# Reflected sound is smooth, so it blends in dB. Direct sound has shadows, which must not darken the light.
	var reflected_db := Vector3.ZERO
	var amplitude := Vector3.ZERO
	var lit := 0.0
	# Sums over all routes, each weighted by its power.
	var pulls := 0.0
	var lean := Vector3.ZERO
	var lengths := 0.0
	var first_legs := 0.0
	var strongest := 0.0
	var corner := source
	# For the border of the route in hand.
	var via := Routes.BY_POINT
	var bend := source
	var first_leg := 0.0
	var bent_length := 0.0
	var shadow := Vector3.ONE
	var straight := listener.distance_to(source)
	var travel := _doors.travel
	for one in near.places.size():
		var known := _routes.known(near.places[one])
		for other in around.places.size():
			var weight := near.weights[one] * around.weights[other]
			var pair: Routes.Pair = known.get(around.places[other])
			if not pair or (pair.travel != travel and (not gradually or _is_stale(pair, weight))):
				pair = _routes.find(near.places[one], around.places[other])
				known[around.places[other]] = pair
			var rows := pair.rows
			var most_direct := Vector3.ZERO
			var most_lit := 0.0
			for row in range(0, rows.size(), 3):
				var route := rows[row + 1]
				if via != int(route.x) or via == Routes.BY_POINT:
					via = int(route.x)
					bend = rows[row + 2] if via == Routes.BY_POINT else _places.corner(via, listener, source)
					first_leg = listener.distance_to(bend)
					bent_length = first_leg + bend.distance_to(source)
					var detour := maxf(bent_length - straight, 0.0)
					shadow = Routes.passing(detour, bent_length - 1.0)
				var length := bent_length + route.y
				var direct := rows[row] * shadow
				most_lit = maxf(most_lit, direct.x)
				direct /= maxf(length * length, HammeriteHeard.NEAREST * HammeriteHeard.NEAREST)
				most_direct = most_direct.max(direct)
				var pull := weight * (direct.y + route.z + 1e-30)
				pulls += pull
				lean += (bend - listener) * (pull / maxf(first_leg, 1e-6))
				lengths += pull * length
				first_legs += pull * first_leg
				if pull > strongest:
					strongest = pull
					corner = bend
			reflected_db += weight * pair.reflected_db
			amplitude += weight * Vector3(sqrt(most_direct.x), sqrt(most_direct.y), sqrt(most_direct.z))
			lit += weight * most_lit
	if pulls == 0.0:
		return heard

	# An opening or a wall that sound comes through is itself a source, with a direct part of its own.
	var reflected := HammeriteHeard.powers_of(reflected_db)
	var glow := 2.0 / (first_legs / pulls + 1.0) ** 2
	var moved := reflected * (maxf(1.0 - lit, 0.0) * glow) / (Vector3.ONE * glow + _mean(_echoes, near))
	var arrival := HammeriteHeard.Arrival.new()
	lean /= pulls
	arrival.position = corner
	arrival.direction = lean.normalized()
	arrival.spread = maxf(1.0 - lean.length(), 0.0)
	arrival.bands = amplitude * amplitude + moved
	heard.arrivals.append(arrival)
	heard.bands = amplitude * amplitude + reflected
	heard.reverb_share = (reflected - moved) / heard.bands
	heard.apparent_position = listener + arrival.direction * (lengths / pulls)
	return heard


## Most pairs count for little, or hardly pass a door, so a door that moves leaves them as they are for a while.
func _is_stale(pair: Routes.Pair, weight: float) -> bool:
	var growth := db_to_linear(2.0 * (_doors.travel - pair.travel))
	return weight * HammeriteHeard.decibels(1.0 + pair.by_doors * (growth - 1.0)) > STALE_DB


static func _mean(values: PackedVector3Array, near: Places.Blend) -> Vector3:
	var mean := Vector3.ZERO
	for index in near.places.size():
		mean += values[near.places[index]] * near.weights[index]
	return mean
