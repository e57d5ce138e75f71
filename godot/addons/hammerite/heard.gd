class_name HammeriteHeard
extends RefCounted
## What a listener hears of one source. Positions are in the world.
##
## The x, y and z of a band vector are for below 800 Hz, 800 Hz to 8 kHz, and above. The arrivals and the part that is
## heard all round add up, in power, to [member bands].

## The power that counts as silence: -120 dB.
const SILENCE := 1e-12
## A sound gets no louder than at this distance.
const NEAREST := 0.6


## One way by which the sound comes.
class Arrival:
	## Where it comes in, or seems to be.
	var position: Vector3
	## A unit vector from the listener towards it.
	var direction: Vector3
	## From 0, at one point, to 1, all round.
	var spread := 0.0
	## Power, where 1 is 0 dB.
	var bands: Vector3
	var level_db: float:
		get:
			return HammeriteHeard.decibels((bands.x + bands.y + bands.z) / 3.0)


## Power, where 1 is 0 dB.
var bands := Vector3.ZERO
var bands_db: Vector3:
	get:
		return levels_of(bands)
## The power mean of the bands.
var level_db: float:
	get:
		return decibels((bands.x + bands.y + bands.z) / 3.0)
## At most four, the loudest first.
var arrivals: Array[Arrival] = []
## Where a point sound seems to be: as far away as its path is long, in the direction that it arrives from.
var apparent_position := Vector3.ZERO
## The share of each band that is reverberant.
var reverb_share := Vector3.ZERO
## The seconds that it takes to fall by 60 dB.
var reverb_time := Vector3.ZERO


static func decibels(power: float) -> float:
	return 0.5 * linear_to_db(maxf(power, SILENCE))


static func levels_of(powers: Vector3) -> Vector3:
	var heard := powers.maxf(SILENCE)
	return 0.5 * Vector3(linear_to_db(heard.x), linear_to_db(heard.y), linear_to_db(heard.z))


static func powers_of(levels: Vector3) -> Vector3:
	return Vector3(db_to_linear(2.0 * levels.x), db_to_linear(2.0 * levels.y), db_to_linear(2.0 * levels.z))


## A point sound with nothing in its way.
static func in_the_open(source: Vector3, listener: Vector3) -> HammeriteHeard:
	var heard := HammeriteHeard.new()
	heard.bands = Vector3.ONE / maxf(source.distance_squared_to(listener), NEAREST * NEAREST)
	heard.come_from(listener, source)
	return heard


## Have all of it arrive from one position.
func come_from(listener: Vector3, position: Vector3) -> void:
	var arrival := Arrival.new()
	arrival.position = position
	arrival.direction = listener.direction_to(position)
	arrival.bands = bands
	arrivals = [arrival]
	apparent_position = position


## Move it from a level's space into the world, and give it a volume.
func place(level: Transform3D, volume_db: float) -> void:
	var gain := db_to_linear(2.0 * volume_db)
	bands *= gain
	apparent_position = level * apparent_position
	for arrival in arrivals:
		arrival.bands *= gain
		arrival.position = level * arrival.position
		arrival.direction = (level.basis * arrival.direction).normalized()


## The mean direction that the sound comes from. Its length is 1 if all of it comes from one point, and 0 if all round.
func toward() -> Vector3:
	var sum := Vector3.ZERO
	for arrival in arrivals:
		sum += arrival.direction * ((1.0 - arrival.spread) * arrival.bands.dot(Vector3.ONE))
	return (sum / maxf(bands.dot(Vector3.ONE), SILENCE)).limit_length()
