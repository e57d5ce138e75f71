extends Node3D
## Draws a level's rooms by zone, its portals by how open they are, and the arrivals of each sound that plays.

const ZONE_COLOURS := {"interior": Color.ORANGE, "exterior": Color.DODGER_BLUE, "semi_exterior": Color.LIME_GREEN}
const OPEN := Color.HOT_PINK
const SHUT := Color.RED
const WEATHER := Color.CYAN
const SOUND := Color.YELLOW
## Lines start this far below the listener, where they can be seen.
const BELOW_EARS := Vector3(0, -0.35, 0)
const FAINTEST_DB := -70.0

var _level: HammeriteLevel
var _lines := ImmediateMesh.new()
var _through_walls := _material(true)
var _labels: Array[Label3D] = []


func _init(level: HammeriteLevel) -> void:
	_level = level
	var cells := SurfaceTool.new()
	cells.begin(Mesh.PRIMITIVE_LINES)
	for room in level.rooms:
		cells.set_color(ZONE_COLOURS[room.zone])
		for cell: CollisionShape3D in room.find_children("*", "CollisionShape3D", false):
			var middle := cell.shape.get_debug_mesh().get_aabb().get_center()
			for point in _edges(cell.shape):
				cells.add_vertex(point.move_toward(middle, 0.02))  # off the walls, which would hide it
	_add_mesh(cells.commit(), _material(false))
	_add_mesh(_lines, _through_walls)


func _process(_delta: float) -> void:
	var listener := HammeriteLevel.listener_of(get_viewport())
	_lines.clear_surfaces()
	_lines.surface_begin(Mesh.PRIMITIVE_LINES)
	_line(Vector3.ZERO, Vector3.ZERO, OPEN)  # a surface may not be empty
	for portal in _level.portals:
		var openness := 1.0
		for door: HammeriteDoor in _level.doors_in(portal):
			openness = minf(openness, door.openness)
		var edges := _edges(portal.get_child(0).shape)
		for index in range(0, edges.size(), 2):
			_line(portal.to_global(edges[index]), portal.to_global(edges[index + 1]), SHUT.lerp(OPEN, openness))
	var used := 0
	for sound: HammeriteSound3D in get_tree().get_nodes_in_group(HammeriteSound3D.GROUP):
		if listener and sound.playing and sound._voice._level == _level:
			var colour := WEATHER if sound is HammeriteWeather else SOUND
			for arrival in sound._voice.heard.arrivals:
				var decibels := arrival.level_db + sound.volume_db
				if decibels > FAINTEST_DB:
					_line(listener.global_position + BELOW_EARS, arrival.position, colour)
					_label(used, arrival.position, "%s %.0f dB" % [sound.name, decibels], colour)
					used += 1
	_lines.surface_end()
	for index in _labels.size():
		_labels[index].visible = index < used


func _line(from: Vector3, to: Vector3, colour: Color) -> void:
	_lines.surface_set_color(colour)
	_lines.surface_add_vertex(to_local(from))
	_lines.surface_add_vertex(to_local(to))


func _label(index: int, at: Vector3, text: String, colour: Color) -> void:
	if index == _labels.size():
		var label := Label3D.new()
		label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		label.no_depth_test = true
		label.fixed_size = true
		label.pixel_size = 0.0012
		_labels.append(label)
		add_child(label)
	_labels[index].global_position = at
	_labels[index].text = text
	_labels[index].modulate = colour


func _add_mesh(mesh: Mesh, material: Material) -> void:
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.material_override = material
	instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)


## Both ends of each edge.
static func _edges(shape: Shape3D) -> PackedVector3Array:
	var mesh := shape.get_debug_mesh()
	return mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX] if mesh.get_surface_count() else PackedVector3Array()


static func _material(through_walls: bool) -> Material:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.vertex_color_use_as_albedo = true
	material.disable_fog = true
	material.no_depth_test = through_walls
	return material
