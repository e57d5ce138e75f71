extends RefCounted
## Footsteps made from noise, so that the add-on needs no sound file.

const RATE := 44100
const SECONDS := 0.2
const VARIANTS := 4


static func stream() -> AudioStream:
	var steps := AudioStreamRandomizer.new()
	steps.random_pitch = 1.08
	steps.random_volume_offset_db = 1.5
	for variant in VARIANTS:
		steps.add_stream(-1, _step(variant))
	return steps


## The heel lands with a thud and a click, and the sole a moment later with a scuff.
static func _step(variant: int) -> AudioStreamWAV:
	var random := RandomNumberGenerator.new()
	random.seed = variant
	var sole_lands := random.randf_range(0.05, 0.08)
	var pitch := random.randf_range(85, 110)
	var samples := PackedByteArray()
	samples.resize(2 * int(SECONDS * RATE))
	var dull := 0.0
	var bright := 0.0
	for index in int(SECONDS * RATE):
		var time := float(index) / RATE
		var noise := random.randf_range(-1, 1)
		dull = lerpf(dull, noise, 0.06)
		bright = lerpf(bright, noise, 0.4)
		var heel := 0.35 * sin(TAU * pitch * time) * _burst(time, 0.018)
		heel += 2.0 * dull * _burst(time, 0.02) + 0.6 * bright * _burst(time, 0.005)
		var sole := (0.7 * dull + 0.2 * bright) * _burst(time - sole_lands, 0.018)
		samples.encode_s16(2 * index, roundi(32767 * tanh(heel + sole)))
	var step := AudioStreamWAV.new()
	step.format = AudioStreamWAV.FORMAT_16_BITS
	step.mix_rate = RATE
	step.data = samples
	return step


static func _burst(time: float, fade: float) -> float:
	return clampf(time / 0.001, 0, 1) * exp(-maxf(time, 0) / fade)
