extends RefCounted
## The weather's level at any point, and the ways that it comes from.

const Doors := preload("doors.gd")
const Places := preload("places.gd")
const SkyPower := preload("sky.gd")

const MOST_ARRIVALS := 4
## A way has its full share once it leads the fifth by this much of its own strength.
const LEAD := 0.5


## Sums over the places that know one way out, each weighted by the strength that it gives it.
class Way:
	var position: Vector3
	var strength := 0.0
	var filled := 0.0
	var lean := Vector3.ZERO


var sky: SkyPower

var _places: Places
var _doors: Doors
var _side_floors: PackedFloat32Array
var _portals: PackedInt32Array
var _points: PackedVector3Array
var _areas: PackedFloat32Array
var _near: PackedInt32Array
var _far: PackedInt32Array
var _first: PackedInt32Array
var _ways: PackedInt32Array
var _vias: PackedInt32Array
var _extras: PackedFloat32Array


func _init(arrays: Dictionary, places: Places, doors: Doors) -> void:
	sky = SkyPower.new(arrays, doors)
	_places = places
	_doors = doors
	_side_floors = arrays["places.side_floor"]
	_portals = arrays["ways.portal"]
	_points = arrays["ways.points"]
	_areas = arrays["ways.area"]
	_near = arrays["ways.near"]
	_far = arrays["ways.far"]
	_first = arrays["ways.first"]
	_ways = arrays["ways.way"]
	_vias = arrays["ways.via"]
	_extras = arrays["ways.extra"]


func hear(near: Places.Blend) -> HammeriteHeard:
	var heard := HammeriteHeard.new()
	if near.places.is_empty():
		return heard
	var exposure := sky.exposures[near.places[0]]
	heard.bands = Vector3.ONE if exposure >= 1.0 else HammeriteHeard.powers_of(_blended(near))
	# The listener's own exposure is heard all round, and the ways share the rest.
	var directed := (heard.bands - Vector3.ONE * exposure).maxf(0.0)
	if directed != Vector3.ZERO and heard.bands.x > 1.001 * HammeriteHeard.SILENCE:
		heard.arrivals = _arrivals(near, exposure, directed)
	return heard


## In dB. Near open air the level is lifted to meet it, since no blending happens on that side.
func _blended(near: Places.Blend) -> Vector3:
	var mean := Vector3.ZERO
	var total := 0.0
	for index in near.places.size():
		if near.places[index] < _places.probes:
			mean += HammeriteHeard.levels_of(sky.power_at(near.places[index])) * near.weights[index]
			total += near.weights[index]
	mean /= total
	var level := mean
	var met := PackedVector3Array()
	var near_a_door := false
	for index in near.places.size():
		var place := near.places[index]
		if place < _places.probes:
			met.append(Vector3.ONE * HammeriteHeard.decibels(sky.exposures[place]))
			level = level.max(mean.lerp(met[index], near.nearness[index] ** 2))
		else:
			met.append(HammeriteHeard.levels_of(_in_door(place - _places.probes)))
			near_a_door = true
	return _meeting_doors(level, met, near) if near_a_door else level


## Move the level to that of the doors near it. [param met] has each place's level in the door, or its floor.
## Where two doors, or a door and the open air, are both close, a mean would be too steep or miss them both. So the
## level is then held within a cone round each, and the louder wins.
func _meeting_doors(level: Vector3, met: PackedVector3Array, near: Places.Blend) -> Vector3:
	var rise := Vector3.ZERO
	var closest := 0.0
	var total := 1e-30
	for index in met.size():
		var close := near.nearness[index] ** 2 if near.places[index] >= _places.probes else 0.0
		rise += (met[index] - level) * close
		closest = maxf(closest, close)
		total += close
	var mean := level + rise * (closest / total)
	var most := mean
	var least := -Vector3.INF
	for index in met.size():
		var cone := (1.0 - near.nearness[index]) * Places.CONE_DB
		var towards_mean := (1.0 - near.nearness[index] ** 2) * (mean - met[index])
		var below := met[index] + towards_mean.minf(-cone)
		if near.places[index] >= _places.probes:
			most = most.min(met[index] + towards_mean.maxf(cone))
		else:
			below = below.min(level)
		least = least.max(below)
	return most.max(least)


## A listener in a door hears half of what strikes each side. It is lifted onto the cone of a louder one close by,
## so that its two sides agree though only one blends that.
func _in_door(start: int) -> Vector3:
	var power := Vector3.ZERO
	var kept: Dictionary[int, Vector3] = {start: Vector3.ONE}
	var waiting := [start]
	while not waiting.is_empty():
		var side: int = waiting.pop_back()
		var passed := _doors.passed[side]
		var own := (sky.power_at(_places.probes + side) + passed * sky.power_at(_places.probes + (side ^ 1))) / 2.0
		power = power.max(own.maxf(_side_floors[side]) * kept[side])
		var onward := _places.sides_close_by(side).merged({side ^ 1: passed})
		for other: int in onward:
			var known: Vector3 = kept.get(other, Vector3.ZERO)
			kept[other] = known.max(kept[side] * onward[other])
			if kept[other] != known:
				waiting.append(other)
	return power


func _arrivals(near: Places.Blend, exposure: float, directed: Vector3) -> Array[HammeriteHeard.Arrival]:
	var found: Dictionary[Vector4, Way] = {}
	var enveloped := 0.0
	for index in near.places.size():
		var place := near.places[index]
		var nearness := near.nearness[index]
		# In a door, or in more exposed air, weather is heard all round. Arrivals widen on the way there.
		var beyond := 1.0 if place >= _places.probes else sky.exposures[place]
		enveloped = maxf(enveloped, nearness ** 4 * minf((beyond - exposure) / maxf(directed.y, 1e-12), 1.0))
		if beyond < 1.0:
			for entry in range(_first[place], _first[place + 1]):
				_add_way(found, entry, near.point, nearness / (2.0 - nearness))

	# A way keeps only its lead over the fifth, so it has faded out when the two swap.
	var ranked := found.values()
	ranked.sort_custom(func(one: Way, other: Way) -> bool: return one.strength > other.strength)
	var fifth: float = ranked[MOST_ARRIVALS].strength if ranked.size() > MOST_ARRIVALS else 0.0
	var arrivals: Array[HammeriteHeard.Arrival] = []
	var total := 0.0
	for way: Way in ranked.slice(0, MOST_ARRIVALS):
		var share := minf(way.strength, (way.strength - fifth) / LEAD)
		if share > 0.0:
			var arrival := HammeriteHeard.Arrival.new()
			var focus := (1.0 - enveloped) * (1.0 - way.filled / way.strength) * (way.lean / way.strength).length()
			arrival.position = way.position
			arrival.direction = (way.lean / way.strength).normalized()
			arrival.spread = maxf(1.0 - focus, 0.0)
			arrival.bands = directed * share
			arrivals.append(arrival)
			total += share
	for arrival in arrivals:
		arrival.bands /= maxf(total, fifth)
	return arrivals


## It counts if more weather comes in by it than goes out.
func _add_way(found: Dictionary[Vector4, Way], entry: int, listener: Vector3, weight: float) -> void:
	var row := _ways[entry]
	var inflow := sky.power_at(_far[row]).y - sky.power_at(_near[row]).y
	if _near[row] >= _places.probes:
		inflow *= _doors.passed[_near[row] - _places.probes].y
	if inflow <= 0.0:
		return
	var position := _points[row]
	var corner := _places.corner(_vias[entry], listener, position)
	var length := listener.distance_to(corner) + corner.distance_to(position) + _extras[entry]
	var filled := _areas[row] / (_areas[row] + PI * length * length)
	var strength := weight * inflow * filled
	var key := Vector4(position.x, position.y, position.z, _portals[row])
	if not found.has(key):
		found[key] = Way.new()
	var way := found[key]
	way.position = position
	way.strength += strength
	way.filled += strength * filled
	way.lean += strength * listener.direction_to(corner)
