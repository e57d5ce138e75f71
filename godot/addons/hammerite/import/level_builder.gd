@tool
extends RefCounted
## Turns the scene that Godot made of an exported level into a [HammeriteLevel].

const Bake := preload("../query/bake.gd")
const GltfExtension := preload("gltf_extension.gd")
const Navigation := preload("navigation.gd")
const Occluders := preload("occluders.gd")

## glTF gives lights in candela and lux. This many are as bright in Blender as an energy of 1 is in Godot.
const UNIT_LIGHT := 683.0 * PI
## A lamp's range ends where it has faded to this energy.
const FAINTEST_LIGHT := 0.02
## The render layer of rooms that do not reach the sky. Directional lights leave it out.
const UNLIT_LAYER := 1 << 19
## So high that Godot never swaps a room for a simpler mesh, which would open cracks.
const FULL_DETAIL := 128.0
const THINNEST_PORTAL := 0.1
const BARRIER_DEPTH := 0.04
## A sound still counts as in the level this far outside its rooms.
const MARGIN := 0.5

var _level: Node3D
## The glTF's own [code]extras.level[/code], with the bytes of each of its [code]views[/code].
var _record: Dictionary
var _rooms: Dictionary[int, HammeriteRoom] = {}
var _portals: Dictionary[int, HammeritePortal] = {}


func _init(scene: Node3D, record: Dictionary) -> void:
	_level = scene
	_record = record


func build() -> void:
	var nodes := _level.find_children("*")
	if not _level.get_script():
		_level.set_script(HammeriteLevel)
	_level.set("source_file", _record.path)
	if _record.views.has("bake"):
		var bake := Bake.new()
		bake.read(_record.views.bake)
		_level.set("digest", _record.digest)
		_level.set("bake", bake)
	for node in nodes:
		if node.has_meta("hidden_name"):
			node.name = node.get_meta("hidden_name")
			node.remove_meta("hidden_name")

	var areas := _add(_level, Node3D.new(), "Areas")
	_add_rooms(areas, nodes.map(GltfExtension.extras_of))
	for opening: Dictionary in _record.get("openings", []):
		_add_portal(areas, opening)
	for node in nodes:
		var extras := GltfExtension.extras_of(node)
		match extras.get("kind"):
			"room" when node is MeshInstance3D:
				node.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
				node.layers = 1 if extras.reaches_sky else UNLIT_LAYER
				node.lod_bias = FULL_DETAIL
			"prop" when extras.get("collision") and node is MeshInstance3D:
				_make_wall(node)
			"sky":
				node.visible = false  # it still collides
			"light" when node is Light3D:
				_match_blender(node)
			"door":
				_make_door(node, extras)
			"weather", "sound":
				_make_sound(node, extras)
			"player_start":
				node.add_to_group("hammerite_player_start", true)
	Navigation.add_to(_level, _record)
	Occluders.add_to(_level)


func _add_rooms(parent: Node, extras: Array) -> void:
	for record: Dictionary in extras.filter(func(each: Dictionary) -> bool: return each.get("kind") == "room"):
		var room := HammeriteRoom.new()
		for key: String in ["id", "brush", "priority", "zone", "exposure", "passage"]:
			room.set(key, record[key])
		room.center = _vector(record.center)
		room.reverb = _vector(record.reverb)
		_rooms[room.id] = _add(parent, room, "%s %d" % [room.brush, room.id])
	if not _record.views.has("cells"):
		return
	var cells: PackedInt32Array = _record.views.cells.to_int32_array()
	var numbers: PackedFloat32Array = _record.views.corners.to_float32_array()
	var bounds := AABB(Vector3(numbers[0], numbers[1], numbers[2]), Vector3.ZERO)
	var next := 0
	for cell in range(0, cells.size(), 2):
		var corners := PackedVector3Array()
		for _corner in cells[cell + 1]:
			corners.append(Vector3(numbers[next], numbers[next + 1], numbers[next + 2]))
			bounds = bounds.expand(corners[-1])
			next += 3
		_add_shape(_rooms[cells[cell]], _hull(corners))
	_level.set("bounds", bounds.grow(MARGIN))


func _add_portal(parent: Node, record: Dictionary) -> void:
	var portal := HammeritePortal.new()
	portal.id = record.portal_id
	portal.opening = record.name
	portal.back_room = _rooms.get(int(record.back_room))
	portal.front_room = _rooms.get(int(record.front_room))
	portal.size = _vector(record.size).maxf(THINNEST_PORTAL)
	portal.transform = _frame(record)
	_portals[int(record.id)] = _add(parent, portal, record.name if record.name else "Portal %d" % portal.id)
	_add_shape(portal, _box(portal.size))


## One of the designer's own meshes that rooms were found between. Its faces may point either way.
func _make_wall(wall: MeshInstance3D) -> void:
	wall.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED
	for holder: CollisionShape3D in wall.find_children("*", "CollisionShape3D"):
		if holder.shape is ConcavePolygonShape3D:
			holder.shape.backface_collision = true


func _make_door(door: Node3D, extras: Dictionary) -> void:
	door.set_script(HammeriteDoor)
	var leaves := door.get_children().filter(
		func(child: Node) -> bool: return GltfExtension.extras_of(child).get("kind") == "leaf"
	)
	for leaf: Node3D in leaves:
		_make_leaf(leaf, GltfExtension.extras_of(leaf))
	if extras.get("opening") != null:
		door.portal = _portals.get(int(extras.opening))
	if extras.has("box") and leaves.is_empty():
		var body: Node3D = _add(door, StaticBody3D.new(), "Barrier")
		body.transform = _in_level(door).affine_inverse() * _frame(extras.box)
		door.barrier = _add_shape(body, _box(Vector3(extras.box.size[0], extras.box.size[1], BARRIER_DEPTH)))
	door.row = extras.get("row", -1)
	door.loss_db = extras.loss_db
	door.openness = extras.openness


func _make_leaf(leaf: Node3D, extras: Dictionary) -> void:
	leaf.set_script(HammeriteLeaf)
	leaf.shut = leaf.transform
	leaf.turn = extras.turn
	leaf.slide = _vector(extras.slide)
	var meshes := leaf.find_children("*", "MeshInstance3D")
	if leaf is MeshInstance3D:
		meshes.append(leaf)
	var body := AnimatableBody3D.new()
	body.sync_to_physics = false  # with it, a body does not follow its parent
	# Physics takes no scale, so the shapes have it instead.
	var unscaled := Transform3D(Basis.IDENTITY, _in_level(leaf).origin)
	body.transform = _in_level(leaf).affine_inverse() * unscaled
	_add(leaf, body, "Body")
	for part: MeshInstance3D in meshes:
		part.gi_mode = GeometryInstance3D.GI_MODE_DYNAMIC
		var corners := unscaled.inverse() * _in_level(part) * part.mesh.create_convex_shape().points
		var thick := PackedVector3Array()
		for corner in corners:  # a leaf may be a single face, which has no hull
			thick.append_array([corner, corner + Vector3(1, 0.7, 0.4) * 0.002])
		_add_shape(body, _hull(thick))


func _make_sound(sound: Node3D, extras: Dictionary) -> void:
	sound.set_script(HammeriteWeather if extras.kind == "weather" else HammeriteSound3D)
	sound.sound_file = extras.get("game_file", extras.sound_file)
	sound.volume_db = extras.volume
	sound.autoplay = extras.autoplay
	sound.loop = extras.loop
	if extras.kind == "weather":
		sound.direction = _vector(extras.direction)


func _match_blender(light: Light3D) -> void:
	light.light_energy /= UNIT_LIGHT
	light.shadow_enabled = true
	if light is DirectionalLight3D:
		light.light_cull_mask &= ~UNLIT_LAYER
	else:
		var reach := sqrt(light.light_energy / FAINTEST_LIGHT)
		light.set_param(Light3D.PARAM_RANGE, minf(light.get_param(Light3D.PARAM_RANGE), reach))
		light.set_param(Light3D.PARAM_ATTENUATION, 2.0)


func _add_shape(body: Node3D, shape: Shape3D) -> CollisionShape3D:
	var holder := CollisionShape3D.new()
	shape.margin = 0.001  # Jolt rounds corners by this much
	holder.shape = shape
	return _add(body, holder, "Shape %d" % body.get_child_count())


func _add(parent: Node, node: Node, title: String) -> Node:
	node.name = title
	parent.add_child(node, true)
	node.owner = _level
	return node


## A node's transform in the level. It has no global one, as the scene is in no tree.
func _in_level(node: Node3D) -> Transform3D:
	return Transform3D.IDENTITY if node == _level else _in_level(node.get_parent()) * node.transform


static func _hull(corners: PackedVector3Array) -> Shape3D:
	var shape := ConvexPolygonShape3D.new()
	shape.points = corners
	return shape


static func _box(size: Vector3) -> Shape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


static func _frame(record: Dictionary) -> Transform3D:
	var axes: Array = record.axes.map(_vector)
	return Transform3D(axes[0], axes[1], axes[2], _vector(record.center))


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
