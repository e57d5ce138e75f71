class_name HammeriteRoom
extends Area3D
## A room, less what it shares with bigger ones. Sounds that play in it get its reverb.

## AudioEffectReverb runs sound round delays of about this many seconds. Its room size sets what each pass keeps.
const DELAY := 0.031
const KEPT_AT_LEAST := 0.7
const KEPT_AT_MOST := 0.98
## Rooms share a bus when their reverb times round to the same step, of this many to each doubling.
const STEPS := 4.0

## Where sounds that play in a room go, along with their reverb. Set it before the level enters the tree.
static var direct_bus := &"Master"

@export var id: int
@export var brush: String
@export_enum("interior", "exterior", "semi_exterior") var zone := "interior"
@export_range(0, 1) var exposure: float
## Seconds for sound to fall by 60 dB in the low, middle and high band. Zero for a passage.
@export var reverb: Vector3


func _ready() -> void:
	if reverb.y > 0:
		# In an area with a reverb bus, Godot drops the direct sound unless the area names a bus for that too.
		audio_bus_override = true
		audio_bus_name = direct_bus
		reverb_bus_enabled = true
		reverb_bus_name = _bus_for(reverb.y)
		reverb_bus_amount = lerpf(0.5, 0.1, exposure)


static func _bus_for(seconds: float) -> String:
	seconds = clampf(2.0 ** snappedf(log(seconds) / log(2.0), 1.0 / STEPS), 0.61, 10.0)
	var bus := "Reverb %.2f s" % seconds
	if AudioServer.get_bus_index(bus) < 0:
		var effect := AudioEffectReverb.new()
		effect.room_size = inverse_lerp(KEPT_AT_LEAST, KEPT_AT_MOST, db_to_linear(-60.0 * DELAY / seconds))
		effect.damping = 1.0  # the widest band that it keeps
		effect.dry = 0.0
		effect.predelay_msec = 20.0
		AudioServer.add_bus()
		AudioServer.set_bus_name(AudioServer.bus_count - 1, bus)
		AudioServer.set_bus_send(AudioServer.bus_count - 1, direct_bus)
		AudioServer.add_bus_effect(AudioServer.bus_count - 1, effect)
	return bus
