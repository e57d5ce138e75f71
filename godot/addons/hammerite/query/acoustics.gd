extends RefCounted
## How one level sounds, with its doors as they stand. Points are in the level's own space, in Blender's axes.
##
## This folder is a port of Hammerite's Python query, and a test holds the two to the same answers.

const Bake := preload("bake.gd")
const Doors := preload("doors.gd")
const Places := preload("places.gd")
const Sounds := preload("sounds.gd")
const Weather := preload("weather.gd")

## From Blender's axes to Godot's.
const Y_UP := Transform3D(Vector3(1, 0, 0), Vector3(0, 0, -1), Vector3(0, 1, 0), Vector3.ZERO)

var _places: Places
var _doors: Doors
var _weather: Weather
var _sounds: Sounds
## Round the last listener, who is often the next one too.
var _near := Places.Blend.new()


func _init(bake: Bake) -> void:
	_places = Places.new(bake.arrays)
	_doors = Doors.new(bake.arrays)
	_weather = Weather.new(bake.arrays, _places, _doors)
	_sounds = Sounds.new(bake, _places, _doors)


func move_door(row: int, openness: float, loss_db: float) -> void:
	var barrier := _doors.move(row, openness, loss_db)
	if barrier >= 0:
		_weather.sky.note_move(barrier)


## Do now what would otherwise hold up the first query.
func warm_up() -> void:
	_weather.sky.settle()


## The room's id, or 0 in solid.
func room_at(point: Vector3) -> int:
	return _places.room_at(point)


func weather_at(listener: Vector3) -> HammeriteHeard:
	return _weather.hear(_blend_near(listener))


func sound_at(source: Vector3, listener: Vector3, gradually: bool) -> HammeriteHeard:
	return _sounds.hear(_blend_near(listener), _places.blend(source), gradually)


func _blend_near(listener: Vector3) -> Places.Blend:
	if listener != _near.point:
		_near = _places.blend(listener)
	return _near
