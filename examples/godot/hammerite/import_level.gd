@tool
extends EditorScenePostImport
## Turns NAME.glb and NAME.graph.json from Hammerite into a level. Other models pass through unchanged.

const Cells := preload("cells.gd")

const GRAPH_VERSION := 1
## glTF gives lights in candela and lux. This many are as bright in Blender as an energy of 1 is in Godot.
const UNIT_LIGHT := 683.0 * PI
## A lamp's range ends where it has faded to this energy.
const FAINTEST_LIGHT := 0.02
## The render layer of rooms that do not reach the sky. Directional lights leave it out.
const UNLIT_LAYER := 1 << 19

var _level: Node
var _rooms := {}


func _post_import(scene: Node) -> Object:
	var nodes := scene.find_children("*")
	if not nodes.any(func(node: Node) -> bool: return _extras(node).get("kind") == "room"):
		return scene
	var path := get_source_file().get_basename() + ".graph.json"
	var graph: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	if graph is not Dictionary or graph.get("version") != GRAPH_VERSION or graph.get("up") != "Y":
		push_error("%s must be a version %d audio graph with Y up. Export it again." % [path, GRAPH_VERSION])
		return scene

	_level = scene
	scene.set_script(HammeriteLevel)
	var areas := _add(scene, Node3D.new(), "Areas")
	var pieces := Cells.by_room(graph)
	for room: Dictionary in graph.rooms:
		_rooms[int(room.id)] = _add_room(areas, room, pieces[int(room.id)])
	for portal: Dictionary in graph.portals:
		if portal.name != null:
			_add_portal(areas, portal)
	for node in nodes:
		var extras := _extras(node)
		if extras.get("kind") == "room" and node is MeshInstance3D:
			node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
			node.layers = 1 if extras.reaches_sky else UNLIT_LAYER
		elif extras.get("kind") == "sky":
			node.visible = false  # it still collides
		elif extras.get("kind") == "door":
			_make_door(node, extras)
		elif node is Light3D:
			_match_blender(node)
	return scene


func _add_room(parent: Node, record: Dictionary, pieces: Array) -> HammeriteRoom:
	var room := HammeriteRoom.new()
	room.id = record.id
	room.brush = record.brush
	room.priority = record.priority
	room.zone = record.zone
	room.exposure = record.exposure
	room.reverb = Cells.vector(record.reverb)
	_add(parent, room, "%s %d" % [record.brush, record.id])
	for corners: PackedVector3Array in pieces:
		var shape := ConvexPolygonShape3D.new()
		shape.points = corners
		_add_shape(room, shape)
	return room


## From the graph, since Godot replaces or drops a node whose name ends in "_wheel", "-noimp" and the like.
func _add_portal(parent: Node, record: Dictionary) -> void:
	var portal := HammeritePortal.new()
	var axes: Array = record.box.axes.map(Cells.vector)
	portal.id = record.id
	portal.opening = record.name
	portal.back_room = _rooms[int(record.box.back_room)]
	portal.front_room = _rooms[int(record.box.front_room)]
	portal.transform = Transform3D(axes[0], axes[1], axes[2], Cells.vector(record.box.center))
	_add(parent, portal, record.name)
	var shape := BoxShape3D.new()
	shape.size = Cells.vector(record.box.size)
	_add_shape(portal, shape)


func _make_door(node: Node, extras: Dictionary) -> void:
	node.set_script(HammeriteDoor)
	node.set("portal_id", 0 if extras.portal_id == null else int(extras.portal_id))
	node.set("openness", extras.openness)
	node.set("loss_db", extras.loss_db)


func _match_blender(light: Light3D) -> void:
	light.light_energy /= UNIT_LIGHT
	light.shadow_enabled = true
	if light is DirectionalLight3D:
		light.light_cull_mask &= ~UNLIT_LAYER
	else:
		var reach := sqrt(light.light_energy / FAINTEST_LIGHT)
		light.set_param(Light3D.PARAM_RANGE, minf(light.get_param(Light3D.PARAM_RANGE), reach))
		light.set_param(Light3D.PARAM_ATTENUATION, 2.0)


func _add_shape(area: Area3D, shape: Shape3D) -> void:
	var holder := CollisionShape3D.new()
	shape.margin = 0.001  # Jolt rounds corners by this much
	holder.shape = shape
	_add(area, holder, "Shape %d" % area.get_child_count())


func _add(parent: Node, node: Node, title: String) -> Node:
	node.name = title
	parent.add_child(node, true)
	node.owner = _level
	return node


func _extras(node: Node) -> Dictionary:
	var extras: Variant = node.get_meta("extras", {})
	return extras if extras is Dictionary else {}
