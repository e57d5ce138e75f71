class_name HammeriteWalk
extends Node3D
## A scene that walks through one level, from its Player Start. Play in Godot runs it.

const Blockout := preload("blockout.gd")

const KEYS := "W A S D walk   Shift run   Space jump   E door\nTab debug view   R restart   Esc free the mouse"
## A walker who falls this far below the level starts again.
const DEEPEST_FALL := 20.0

@export_file("*.glb") var level_file: String

var level: HammeriteLevel
var walker: HammeriteWalker

var _ground: NavigationRegion3D
var _status := Label.new()
var _prompt := Label.new()


func _ready() -> void:
	_add_label(_status, Control.PRESET_TOP_LEFT)
	_add_label(_prompt, Control.PRESET_CENTER)
	var keys := Label.new()
	keys.text = KEYS
	_add_label(keys, Control.PRESET_BOTTOM_LEFT)
	if ResourceLoader.exists(level_file):
		level = load(level_file).instantiate() as HammeriteLevel
	if not level:
		_status.text = "Export a level from Blender to " + level_file
		set_process(false)
		return
	add_child(level)
	walker = HammeriteWalker.new()
	_ground = level.get_node_or_null("Navigation")
	if _ground:
		walker.highest_step = _ground.navigation_mesh.agent_max_climb + 0.02
	add_child(walker)
	_restart()
	if not get_world_3d().environment:
		add_child(Blockout.environment())
		walker.camera.add_child(Blockout.head_lamp())
		Blockout.dress(level)
		if level.find_children("*", "DirectionalLight3D").is_empty():
			add_child(Blockout.sun())
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _process(_delta: float) -> void:
	var lines := level.errors.duplicate()
	var room := level.listener_room
	if room:
		var weather := level.weather_at(walker.camera.global_position).level_db
		var zone := room.zone.replace("_", "-")
		lines.append("%s: %s, reverb %.1f s, weather %.0f dB" % [room.brush, zone, room.reverb.y, weather])
	_status.text = "\n".join(lines)
	var door := walker.door_in_reach
	_prompt.text = ("E  close" if door.openness >= 0.5 else "E  open") if door else ""
	if walker.position.y < level.bounds.position.y - DEEPEST_FALL:
		_restart()


func _unhandled_key_input(event: InputEvent) -> void:
	if level and event.pressed and not event.echo:
		if event.physical_keycode == KEY_TAB:
			level.debug_view = not level.debug_view
		elif event.physical_keycode == KEY_R:
			_restart()


func _restart() -> void:
	var start := level.player_start.global_transform if level.player_start else Transform3D(Basis.IDENTITY, _clearing())
	walker.stand_at(start.translated(Vector3.UP * 0.02))


## The middle of the largest piece of ground, indoors if there is any. Outdoors it may well be a roof.
func _clearing() -> Vector3:
	var found := level.to_global(level.bounds.get_center())
	if not _ground:
		return found
	var best := Vector2.ZERO  # whether it is indoors, and its area
	var vertices := _ground.global_transform * _ground.navigation_mesh.vertices
	for index in _ground.navigation_mesh.get_polygon_count():
		var corners := _ground.navigation_mesh.get_polygon(index)
		var middle := Vector3.ZERO
		var area := Vector3.ZERO
		for corner in corners.size():
			middle += vertices[corners[corner]] / corners.size()
			area += vertices[corners[corner]].cross(vertices[corners[corner - 1]])
		if Vector2(1, area.length()) > best:
			var room := level.room_at(middle + Vector3.UP)
			var score := Vector2(int(room != null and room.zone == "interior"), area.length())
			if score > best:
				best = score
				found = middle + Vector3.UP * walker.highest_step  # on stairs, the mesh runs under the steps
	return found


func _add_label(label: Label, corner: Control.LayoutPreset) -> void:
	label.add_theme_constant_override("outline_size", 5)
	label.add_theme_color_override("font_outline_color", Color(0, 0, 0, 0.7))
	add_child(label)
	label.set_anchors_and_offsets_preset(corner, Control.PRESET_MODE_MINSIZE, 14)
