extends Node
## Plays one [HammeriteSound3D] as its level says that it is heard, and glides from each answer to the next.
##
## The stream plays once, so random, generated and interactive streams work. Its player stands in the direction that the
## sound comes from, which leaves panning to Godot on any speakers. It feeds a bus with the reverb and the bands.

const EffectBus := preload("effect_bus.gd")
const Turns := preload("turns.gd")

const AUDIBLE_DB := -80.0
const FLOOR_DB := -120.0
## Further sounds play at the right level and side, but with no filter or reverb.
const MOST_BUSES := 64
const MOST_BUSES_WHEN_SILENT := 40
const GLIDE_SECONDS := 0.025
## Godot does not ramp the settings of filters and reverbs, so they may only change this fast, or they would click.
const TILT_DB_PER_SECOND := 40.0
const RING_PER_SECOND := 1.2
## A tail lags behind its input, but a door that shuts must cut it off too. So the level is set after the reverb, and
## the input follows by only this much in each reverb time. It follows so that a player that loses its bus is not loud.
const INPUT_DB_PER_TAIL := 8.0
const MOST_GAIN_DB := 24.0
## Some direct sound always stays, as it carries the attack.
const MOST_REVERBERANT := 0.9
const REVERB_FOCUS := 0.6
## The far ear always hears a little.
const WIDEST_PAN := 0.9
## Godot shares a sound's power between the ears, whereas 0 dB all round gives each of them all of it.
const BOTH_EARS_DB := 3.0103
const PLAYER_DISTANCE := 100.0

var player := AudioStreamPlayer3D.new()
## The last answer, for a volume of 0 dB.
var heard := HammeriteHeard.new()

var _sound: HammeriteSound3D
var _turns := Turns.new()
var _bus: EffectBus
var _level: HammeriteLevel
var _starting := false
var _audible := false
var _seconds_ended := 0.0

# What the last answer asks for, and what is played now.
var _wanted_db := FLOOR_DB
var _wanted_tilt: Vector2
var _wanted_toward: Vector3
var _wanted_ring := 0.0
var _wanted_seconds := 1.0
var _db := FLOOR_DB
var _tilt: Vector2
var _toward: Vector3
var _ring := 0.0
var _seconds := 1.0
var _makeup_db := 0.0
var _input_db := FLOOR_DB


func _init(sound: HammeriteSound3D) -> void:
	_sound = sound
	player.top_level = true
	player.attenuation_model = AudioStreamPlayer3D.ATTENUATION_DISABLED
	player.attenuation_filter_db = 0.0
	player.max_db = INF
	player.area_mask = 0
	player.volume_db = FLOOR_DB
	player.playback_type = AudioServer.PLAYBACK_TYPE_STREAM  # the web's default has no bus effects
	add_child(player)  # a child, so that in each tick it is set before it plays


func _ready() -> void:
	set_physics_process(player.playing)


func _exit_tree() -> void:
	_rest(_seconds)
	request_ready()


func play(from_position: float) -> void:
	_starting = true
	_seconds_ended = 0.0
	player.play(from_position)
	set_physics_process(true)


func _physics_process(delta: float) -> void:
	var listener := HammeriteLevel.listener_of(get_viewport())
	if not listener:
		return
	var ears := listener.global_transform
	if _turns.is_due() or _starting:
		_seconds_ended = 0.0 if player.playing or player.stream_paused else _seconds_ended + delta * _turns.waited
		_turns.begin()
		_ask(ears.origin)
		_turns.end(heard.level_db + _sound.volume_db, _audible)
		if _seconds_ended > _seconds + 0.5:
			_rest(0.0)
			set_physics_process(false)
			return
	if _audible or _bus or _turns.waited == 0:
		_glide(delta)
		_pan(ears)


func _ask(ears: Vector3) -> void:
	_level = _sound._find_level(ears)
	heard = _sound._hear(_level, ears)
	var bands := heard.bands_db
	_wanted_db = bands.y
	_wanted_tilt = Vector2(bands.x - bands.y, bands.z - bands.y)
	# The direct sound and its reverb are panned together, so the reverb has to lean its way too.
	_wanted_toward = heard.toward()
	if heard.reverb_share.y > 0.0:
		var focus := (1.0 - heard.arrivals[0].spread) * lerpf(1.0, REVERB_FOCUS, heard.reverb_share.y)
		_wanted_toward = heard.arrivals[0].direction * focus
	_wanted_seconds = clampf(heard.reverb_time.y, EffectBus.SHORTEST_REVERB, 10.0)
	# The effect cannot ring as briefly as a small room does, so there it rings less instead.
	var share := heard.reverb_share.y * minf(heard.reverb_time.y / EffectBus.SHORTEST_REVERB, 1.0) ** 2
	share = minf(share, MOST_REVERBERANT)
	_wanted_ring = sqrt(share / (1.0 - share))

	if _starting:
		# The input jumps, so that what still rings of the last sound keeps its level.
		_input_db = minf(_input_db + _wanted_db - _db, maxf(_input_db, _wanted_db))
		_db = _wanted_db
		_toward = _wanted_toward
	_audible = maxf(bands[bands.max_axis_index()], _db) + _sound.volume_db > AUDIBLE_DB
	_route()
	_starting = false


## Get a bus or give it up. A sound that is not heard keeps its own, unless they are scarce.
func _route() -> void:
	var idle := not _audible and _input_db + _sound.volume_db < AUDIBLE_DB
	var room := (MOST_BUSES if _audible else MOST_BUSES_WHEN_SILENT) - EffectBus.count
	var fresh := _starting
	if _bus and idle and room < 0:
		_give_up_bus(0.0)
	elif not _bus and (_audible or _starting):
		var with_reverb := _sound is not HammeriteWeather
		_bus = _level._spare_buses.take(with_reverb) if _level else null
		if not _bus and room > 0:
			_bus = EffectBus.new(with_reverb)
		_input_db = _db - maxf(_bus.gain.volume_db, 0.0) if _bus else _db
		fresh = true
	if _bus:
		if fresh or not _audible:
			_tilt = _wanted_tilt
			_ring = _wanted_ring
			_seconds = _wanted_seconds
			_makeup_db = _bus.shape(_tilt, _ring, _seconds)
		_bus.send_to(_sound.bus)
		_bus.bypass(idle)
	player.bus = _bus.name if _bus else _sound.bus


func _glide(delta: float) -> void:
	var step := 1.0 - exp(-delta / maxf(GLIDE_SECONDS, 0.6 * delta * mini(_turns.period, 12)))
	_db = lerpf(_db, _wanted_db, step)
	_toward = _toward.lerp(_wanted_toward, step)
	if _bus and (_tilt != _wanted_tilt or _ring != _wanted_ring or _seconds != _wanted_seconds):
		_tilt = _tilt.move_toward(_wanted_tilt, TILT_DB_PER_SECOND * delta)
		_ring = move_toward(_ring, _wanted_ring, RING_PER_SECOND * (1.0 + _ring) * delta)
		_seconds = move_toward(_seconds, _wanted_seconds, 2.0 * _seconds * delta)
		_makeup_db = _bus.shape(_tilt, _ring, _seconds)
	if _bus and _bus.has_reverb():
		_input_db = maxf(move_toward(_input_db, _db, INPUT_DB_PER_TAIL * delta / _seconds), _db - MOST_GAIN_DB)
		_bus.gain.volume_db = _db - _input_db
	else:
		_input_db = _db
	player.volume_db = _sound.volume_db + _input_db + _makeup_db + BOTH_EARS_DB


func _pan(ears: Transform3D) -> void:
	var up := ears.basis.y.normalized()
	var flat := _toward - up * _toward.dot(up)
	var pan := WIDEST_PAN * flat.length()
	# By Godot's law of panning, and its default strength of 0.5, this gives the ears powers of 1 - pan and 1 + pan.
	player.panning_strength = 2.0 - 2.0 * sqrt((1.0 - pan) / (1.0 + pan))
	player.position = ears.origin + (flat.normalized() if pan > 0.001 else up) * PLAYER_DISTANCE


func _give_up_bus(ringing_seconds: float) -> void:
	if _bus and is_instance_valid(_level) and _level._spare_buses.is_inside_tree():
		_level._spare_buses.give(_bus, ringing_seconds)
	elif _bus:
		_bus.close()
	_bus = null
	_makeup_db = 0.0


func _rest(ringing_seconds: float) -> void:
	_give_up_bus(ringing_seconds)
	_turns.leave()
	_starting = true
