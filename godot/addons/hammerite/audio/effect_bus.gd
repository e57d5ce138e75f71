extends RefCounted
## A bus for one sound alone, which gives it its reverb and the level of each band. Call [method close] to remove it.

## The bands meet here, in Hz.
const EDGES: Array[float] = [800.0, 8000.0]
## Two shelves at each edge, with these squares of Q, make one Butterworth shelf of twice the slope.
const RESONANCES: Array[float] = [0.2929, 1.7071]

# AudioEffectReverb is Freeverb: eight comb filters, each with a low-pass in its loop. These are its figures.
const COMBS := 8
const COMB_SECONDS := 0.0312
const LEAST_FEEDBACK := 0.7
const MOST_FEEDBACK := 0.98
const LOOP_CUTOFF := 10000.0
const WET_SCALE := 0.6
## The frequency that stands for each band when working out how much it rings.
const BAND_HERTZ := Vector3(400, 3000, 13000)
## The time that it rings for at its least feedback.
const SHORTEST_REVERB := 0.6

static var count := 0

var name := StringName("Hammerite %d" % absi(get_instance_id()))
## On the direct sound and the tail alike. Godot ramps it.
var gain := AudioEffectAmplify.new()

var _shelves: Array[AudioEffectFilter] = []
var _reverb: AudioEffectReverb
var _loop_gain: Vector3


func _init(with_reverb: bool) -> void:
	count += 1
	for edge in EDGES:
		for resonance in RESONANCES:
			var shelf: AudioEffectFilter = (
				AudioEffectLowShelfFilter.new() if edge == EDGES[0] else AudioEffectHighShelfFilter.new()
			)
			shelf.cutoff_hz = edge
			shelf.resonance = resonance
			_shelves.append(shelf)
	if with_reverb:
		_reverb = AudioEffectReverb.new()
		_reverb.damping = 1.0  # the widest band that it keeps
		_reverb.predelay_msec = 1.0
		_reverb.predelay_feedback = 0.0
		var pole := exp(-TAU * LOOP_CUTOFF / AudioServer.get_mix_rate())
		for band in 3:
			var turn := TAU * BAND_HERTZ[band] / AudioServer.get_mix_rate()
			_loop_gain[band] = (1.0 - pole) ** 2 / (1.0 + pole * pole - 2.0 * pole * cos(turn))


## Send to a bus of the game's. This also makes the bus again after the game has loaded another bus layout.
func send_to(target: StringName) -> void:
	var index := AudioServer.get_bus_index(name)
	if index < 0:
		index = _add()
	elif AudioServer.get_bus_send(index) == target:
		return
	AudioServer.set_bus_send(index, target)
	if AudioServer.get_bus_index(target) > index:  # a bus can only send to one before it
		AudioServer.lock()
		AudioServer.move_bus(index, -1)
		AudioServer.unlock()


func close() -> void:
	count -= 1
	var index := AudioServer.get_bus_index(name)
	if index > 0:
		AudioServer.remove_bus(index)


## [param tilt] is the dB of the low and the high band over the middle one, and [param ring] is the amplitude of the
## reverb over that of the direct sound. Return the gain in dB at which both together have the input's middle band.
func shape(tilt: Vector2, ring: float, seconds: float) -> float:
	var power := Vector3.ONE
	if _reverb:
		var feedback := db_to_linear(-60.0 * COMB_SECONDS / seconds) / _loop_gain.y ** 0.25
		feedback = clampf(feedback, LEAST_FEEDBACK, MOST_FEEDBACK)
		var kept := _loop_gain * (feedback * feedback)
		var built_up := kept / (Vector3.ONE - kept)
		_reverb.room_size = inverse_lerp(LEAST_FEEDBACK, MOST_FEEDBACK, feedback)
		_reverb.wet = ring / (WET_SCALE * sqrt(COMBS * built_up.y))
		power += built_up * (ring * ring / built_up.y)
	# A shelf's gain counts twice, and there are two of them.
	var low := db_to_linear(tilt.x / 4.0) * (power.y / power.x) ** 0.125
	var high := db_to_linear(tilt.y / 4.0) * (power.y / power.z) ** 0.125
	_shelves[0].gain = low
	_shelves[1].gain = low
	_shelves[2].gain = high
	_shelves[3].gain = high
	return -0.5 * linear_to_db(power.y)


func has_reverb() -> bool:
	return _reverb != null


## Spare the mixer its effects while nothing can be heard.
func bypass(enabled: bool) -> void:
	AudioServer.set_bus_bypass_effects(AudioServer.get_bus_index(name), enabled)


func _add() -> int:
	var index := AudioServer.bus_count
	AudioServer.lock()  # add_bus() takes no lock of its own, though the mixer reads the list
	AudioServer.add_bus()
	AudioServer.set_bus_name(index, name)
	for shelf in _shelves:
		AudioServer.add_bus_effect(index, shelf)
	AudioServer.add_bus_effect(index, gain)
	if _reverb:
		AudioServer.add_bus_effect(index, _reverb, 0)  # last of all: each addition makes every effect anew
	AudioServer.unlock()
	return index
