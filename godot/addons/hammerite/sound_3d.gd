@tool
class_name HammeriteSound3D
extends Node3D
## A sound that comes round corners and through doors, with the reverb of its place.
##
## Use it like an [AudioStreamPlayer3D], anywhere in the scene. It finds the [HammeriteLevel] that it is in. Outside
## any level it only fades with distance.

## The stream has played to its end.
signal finished

const Voice := preload("audio/voice.gd")

## Every one that is in the scene is in this group.
const GROUP := &"hammerite_sounds"

@export var stream: AudioStream:
	set(value):
		stream = value
		_set_stream()
## For a sound under a level: the file to load if it has no stream. See [method HammeriteLevel.load_sound].
@export var sound_file: String
## The level one metre away in the open.
@export_range(-80, 80, 0.1, "suffix:dB") var volume_db := 0.0
@export_range(0.01, 4, 0.01, "or_greater") var pitch_scale := 1.0:
	set(value):
		pitch_scale = value
		_voice.player.pitch_scale = value
## Start on entering the scene.
@export var autoplay := false
## Loop a WAV, Ogg or MP3 stream, whatever its import settings say. A [member sound_file] loops only if this is on.
@export var loop := false:
	set(value):
		loop = value
		_set_stream()
## How many times it can play at once.
@export_range(1, 128) var max_polyphony := 1:
	set(value):
		max_polyphony = value
		_voice.player.max_polyphony = value
## Where the sound goes, with its reverb.
@export var bus := &"Master"

var volume_linear: float:
	get:
		return db_to_linear(volume_db)
	set(value):
		volume_db = linear_to_db(value)
var playing: bool:
	get:
		return _voice.player.playing
	set(value):
		if value:
			play()
		else:
			stop()
var stream_paused: bool:
	get:
		return _voice.player.stream_paused
	set(value):
		_voice.player.stream_paused = value

var _voice := _add_voice()


func play(from_position := 0.0) -> void:
	_voice.play(from_position)


func stop() -> void:
	_voice.player.stop()


func seek(to_position: float) -> void:
	_voice.player.seek(to_position)


func is_playing() -> bool:
	return playing


func get_playback_position() -> float:
	return _voice.player.get_playback_position()


func has_stream_playback() -> bool:
	return _voice.player.has_stream_playback()


func get_stream_playback() -> AudioStreamPlayback:
	return _voice.player.get_stream_playback()


# Unlike _ready(), this also runs when a script that extends the class has its own.
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY and not Engine.is_editor_hint():
		add_to_group(GROUP)
		if sound_file and not stream and HammeriteLevel.above(self):
			stream = HammeriteLevel.above(self).load_sound(sound_file)
		if autoplay and stream:
			play()


func _validate_property(property: Dictionary) -> void:
	if property.name == "bus":
		property.hint = PROPERTY_HINT_ENUM
		property.hint_string = ",".join(range(AudioServer.bus_count).map(AudioServer.get_bus_name))


func _find_level(ears: Vector3) -> HammeriteLevel:
	var level := HammeriteLevel.at(global_position, get_world_3d())
	return level if level else HammeriteLevel.at(ears, get_world_3d())


## What is heard of it at a volume of 0 dB. The level is null if there is none about.
func _hear(level: HammeriteLevel, ears: Vector3) -> HammeriteHeard:
	if level and level.holds(global_position):
		return level.hear(global_position, ears, 0.0, true)
	var heard := HammeriteHeard.in_the_open(global_position, ears)
	if level:  # from beyond the level, as from an aeroplane, it comes in as the weather does
		heard.bands *= level.weather_at(ears).bands
		heard.come_from(ears, global_position)
	return heard


func _add_voice() -> Voice:
	var voice := Voice.new(self)
	voice.player.finished.connect(finished.emit)
	add_child(voice, false, INTERNAL_MODE_FRONT)
	return voice


func _set_stream() -> void:
	var played := stream
	# On a copy, as other players may share the stream. The samples are not copied.
	if stream and (loop or sound_file):
		if stream is AudioStreamWAV and loop == (stream.loop_mode == AudioStreamWAV.LOOP_DISABLED):
			played = stream.duplicate()
			played.loop_mode = AudioStreamWAV.LOOP_FORWARD if loop else AudioStreamWAV.LOOP_DISABLED
			played.loop_end = roundi(stream.get_length() * stream.mix_rate)
		elif "loop" in stream and stream.loop != loop:
			played = stream.duplicate()
			played.loop = loop
	_voice.player.stream = played
