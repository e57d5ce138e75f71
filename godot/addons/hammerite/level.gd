class_name HammeriteLevel
extends Node3D
## The root of an imported level. It knows its rooms and doors, and how sound travels among them.
##
## Points are in the world, so a level may be moved and turned, and several may be loaded at once.

## The listener has come into a room. The room's own [signal Area3D.body_entered] tells of other bodies.
signal room_entered(room: HammeriteRoom)
signal room_exited(room: HammeriteRoom)

const Acoustics := preload("query/acoustics.gd")
const Bake := preload("query/bake.gd")
const DebugView := preload("debug_view.gd")
const SpareBuses := preload("audio/spare_buses.gd")

## The project setting that says where sound files are looked for first.
const SOUNDS_FOLDER := "hammerite/sounds_folder"
## The power of weather in a level whose bake cannot be used: 40 dB down.
const WEATHER_WITHOUT_BAKE := 1e-4
## Weather with a direction is placed this many metres off.
const FAR_AWAY := 100.0

static var _loaded: Array[HammeriteLevel] = []

## The bus of the level's own weather and sounds, unless they name another than Master.
@export var bus := &"Master":
	set(value):
		_move_sounds(bus, value)
		bus = value
## Draw the rooms, the portals, and where each sound arrives from.
@export var debug_view := false:
	set(value):
		debug_view = value
		_show_debug_view()

@export_storage var source_file: String
@export_storage var bake: Bake
## What a bake that belongs to this level has as its own digest.
@export_storage var digest: String
## The box round all rooms, in the level's own space.
@export_storage var bounds: AABB

var rooms: Array[HammeriteRoom] = []
var portals: Array[HammeritePortal] = []
var doors: Array[HammeriteDoor] = []
## The first Player Start, or null. It stands at the feet, and faces its -Z.
var player_start: Node3D
## The room that the listener is in, or null.
var listener_room: HammeriteRoom
## The errors that it has reported: missing sound files, or why its bake cannot be used.
var errors := PackedStringArray()

var _acoustics: Acoustics
var _rooms_by_id: Dictionary[int, HammeriteRoom] = {}
var _own_sounds := []
var _spare_buses: SpareBuses
var _debug_view: DebugView
var _set_up := false


## The loaded level that a point is in, or null.
static func at(point: Vector3, world: World3D) -> HammeriteLevel:
	var found: HammeriteLevel
	for level in _loaded:
		if level.holds(point) and level.get_world_3d() == world and (not found or level.room_at(point)):
			found = level
	return found


## The level that a node is under, or null.
static func above(node: Node) -> HammeriteLevel:
	while node and node is not HammeriteLevel:
		node = node.get_parent()
	return node


## What hears in a viewport: its [AudioListener3D], or else its camera, or null.
static func listener_of(viewport: Viewport) -> Node3D:
	var listener := viewport.get_audio_listener_3d()
	if listener:
		return listener
	return viewport.get_camera_3d()


## Whether a point is in the box round all rooms.
func holds(point: Vector3) -> bool:
	return bounds.has_point(to_local(point))


## The room at a point, or null in solid. Where rooms overlap, the bigger one wins.
func room_at(point: Vector3) -> HammeriteRoom:
	return _rooms_by_id.get(_acoustics.room_at(_bake_space().affine_inverse() * point)) if _acoustics else null


## The opening with this name, or null. Godot changes some characters in the names of nodes, but not here.
func portal_named(opening: String) -> HammeritePortal:
	for portal in portals:
		if portal.opening == opening and opening:
			return portal
	return null


## The doors that fill an opening.
func doors_in(portal: HammeritePortal) -> Array[Node]:
	var found: Array[Node] = []
	found.assign(doors.filter(func(door: HammeriteDoor) -> bool: return portal and door.portal == portal))
	return found


## What is heard at a point of weather that has this volume outdoors. See [member HammeriteWeather.direction].
func weather_at(point: Vector3, volume_db := 0.0, direction := Vector3.ZERO) -> HammeriteHeard:
	var space := _bake_space()
	var heard: HammeriteHeard
	if _acoustics:
		heard = _acoustics.weather_at(space.affine_inverse() * point)
	else:
		heard = HammeriteHeard.new()
		heard.bands = Vector3.ONE * WEATHER_WITHOUT_BAKE
	heard.place(space, volume_db)
	if direction != Vector3.ZERO:
		heard.come_from(point, point - (global_basis * direction).normalized() * FAR_AWAY)
	return heard


## What a listener hears of a noise that has this volume one metre away in the open.
##
## With [param gradually], the work that a moving door causes is spread over the next few physics ticks.
func hear(source: Vector3, listener: Vector3, volume_db := 0.0, gradually := false) -> HammeriteHeard:
	var space := _bake_space()
	var from := space.affine_inverse() * source
	var to := space.affine_inverse() * listener
	var heard := _acoustics.sound_at(from, to, gradually) if _acoustics else HammeriteHeard.in_the_open(from, to)
	heard.place(space, volume_db)
	return heard


## The stream of a sound file, from the project's sounds folder or from beside the level. Null if it is in neither.
func load_sound(sound_file: String) -> AudioStream:
	var folders := [ProjectSettings.get_setting(SOUNDS_FOLDER, ""), source_file.get_base_dir()]
	folders.erase("")
	for folder: String in folders:
		if ResourceLoader.exists(folder.path_join(sound_file), "AudioStream"):
			return load(folder.path_join(sound_file))
	if sound_file.get_extension().to_lower() in ["wav", "ogg", "mp3"]:
		_report('its sound file "%s" is missing. Put it in %s' % [sound_file, " or ".join(folders)])
	else:
		_report('Godot cannot play its sound file "%s". Use WAV, Ogg Vorbis or MP3' % sound_file)
	return null


# Unlike _ready() and the like, this also runs when a script that extends the class has its own.
func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			if not _set_up:
				_set_up = true
				_spare_buses = SpareBuses.new()
				add_child(_spare_buses, false, INTERNAL_MODE_FRONT)
				_gather()
				_move_sounds(&"Master", bus)
				_load_bake()
			_loaded.append(self)
		NOTIFICATION_READY:
			set_physics_process(true)
			_show_debug_view()
		NOTIFICATION_PHYSICS_PROCESS:
			_follow_listener()
		NOTIFICATION_EXIT_TREE:
			_loaded.erase(self)


func _gather() -> void:
	for node in find_children("*", "Node3D"):
		if above(node) != self:
			continue
		if node is HammeriteRoom:
			rooms.append(node)
			_rooms_by_id[node.id] = node
		elif node is HammeritePortal:
			portals.append(node)
		elif node is HammeriteDoor:
			doors.append(node)
			node.destroyed.connect(func() -> void: doors.erase(node))
		elif node is HammeriteSound3D and node.sound_file:
			_own_sounds.append(node)
		elif node.is_in_group("hammerite_player_start") and not player_start:
			player_start = node


func _move_sounds(from: StringName, to: StringName) -> void:
	for sound: Variant in _own_sounds:
		if is_instance_valid(sound) and sound.bus == from:
			sound.bus = to


func _load_bake() -> void:
	var problem := bake.problem(digest) if bake else "it has no bake. Export it again from Blender"
	if problem:
		_report(problem)
		return
	_acoustics = Acoustics.new(bake)
	for door in doors:
		if door.row >= 0:
			door.moved.connect(_door_moved.bind(door))
			_door_moved(door)
	_acoustics.warm_up()


func _bake_space() -> Transform3D:
	return global_transform * Acoustics.Y_UP


func _door_moved(door: HammeriteDoor) -> void:
	_acoustics.move_door(door.row, door.openness, door.loss_db)


func _follow_listener() -> void:
	var listener := listener_of(get_viewport())
	var room := room_at(listener.global_position) if listener else null
	if room != listener_room:
		var left := listener_room
		listener_room = room
		if left:
			room_exited.emit(left)
		if room:
			room_entered.emit(room)


func _show_debug_view() -> void:
	if debug_view and not _debug_view and is_inside_tree():
		_debug_view = DebugView.new(self)
		add_child(_debug_view, false, INTERNAL_MODE_BACK)
	elif _debug_view and not debug_view:
		_debug_view.queue_free()
		_debug_view = null


func _report(problem: String) -> void:
	var message := "Hammerite level %s: %s." % [source_file, problem]
	if message not in errors:
		errors.append(message)
		push_error(message)
