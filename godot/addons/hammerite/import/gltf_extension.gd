@tool
extends GLTFDocumentExtension
## The first half of an import: takes from the glTF what Godot would drop, and hides from it what it would misread.

## The node that carries the level's record to the second half, in metadata of the same name.
const CARRIER := "HammeriteRecord"


static func is_level(path: String) -> bool:
	var file := FileAccess.open(path, FileAccess.READ) if path.get_extension().to_lower() == "glb" else null
	if not file:
		return false
	file.seek(12)  # to the length of the JSON, which its type follows
	var length := file.get_32()
	file.seek(20)
	return file.get_buffer(mini(length, file.get_length())).get_string_from_utf8().contains('"kind":"room"')


static func extras_of(node: Node) -> Dictionary:
	var extras: Variant = node.get_meta("extras", {})
	return extras if extras is Dictionary else {}


func _import_preflight(state: GLTFState, _extensions: PackedStringArray) -> Error:
	var is_room := func(node: Dictionary) -> bool:
		return node.get("extras") is Dictionary and node.extras.get("kind") == "room" and node.extras.has("brush")
	return OK if state.json.get("nodes", []).any(is_room) else ERR_SKIP


func _import_post(state: GLTFState, root: Node) -> Error:
	for node in root.find_children("*"):
		var extras := extras_of(node)
		if extras.get("kind", "prop") not in ["prop", "light"] or extras.get("collision"):
			_hide_name(node, extras)
		if extras.get("kind") == "room" and node is ImporterMeshInstance3D:
			node.mesh = _room_mesh(node.mesh, extras.get("lightmap", {}))
		elif extras.has("lightmap") and node is ImporterMeshInstance3D:
			node.mesh.set_lightmap_size_hint(Vector2i(extras.lightmap.texels[0], extras.lightmap.texels[1]))
	var carrier := Node.new()
	carrier.name = CARRIER
	carrier.set_meta(CARRIER, _record(state))
	root.add_child(carrier)
	carrier.owner = root
	return OK


## Godot replaces or drops a node whose name ends in "-rigid", "_wheel", "-noimp" and the like.
func _hide_name(node: Node, extras: Dictionary) -> void:
	var suffix := "-col" if extras.get("collision") else ""
	# Godot has numbered a door that has the name of its opening.
	node.set_meta("hidden_name", extras.name if extras.get("kind") == "door" else node.name.trim_suffix(suffix))
	node.name = "Hidden%dName%s" % [node.get_index(), suffix]
	if node is ImporterMeshInstance3D and node.mesh:
		node.mesh.resource_name += " Mesh"


## Compression rounds the vertices of each mesh in its own way, which opens cracks between rooms.
## And Godot gives each mesh a lightmap of its own, so the room's part of the level's is stretched to fill one.
func _room_mesh(mesh: ImporterMesh, lightmap: Dictionary) -> ImporterMesh:
	var copy := ImporterMesh.new()
	copy.resource_name = mesh.resource_name
	var box: Array = lightmap.get("box", [0, 0, 1, 1])
	var stretch := Transform2D(0.0, Vector2(box[2], box[3]), 0.0, Vector2(box[0], box[1])).affine_inverse()
	if lightmap:
		copy.set_lightmap_size_hint(Vector2i(lightmap.texels[0], lightmap.texels[1]))
	for surface in mesh.get_surface_count():
		var flags := mesh.get_surface_format(surface) & ~Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES
		var kind := mesh.get_surface_primitive_type(surface)
		var material := mesh.get_surface_material(surface)
		var arrays := mesh.get_surface_arrays(surface)
		if lightmap:
			arrays[Mesh.ARRAY_TEX_UV2] = stretch * (arrays[Mesh.ARRAY_TEX_UV2] as PackedVector2Array)
		copy.add_surface(kind, arrays, [], {}, material, mesh.get_surface_name(surface), flags)
	return copy


## The file's own [code]extras.level[/code], with the content of each of its views, and the file's path.
func _record(state: GLTFState) -> Dictionary:
	var extras: Variant = state.json.get("extras")
	var record: Dictionary = extras.get("level", {}).duplicate(true) if extras is Dictionary else {}
	var views := state.get_buffer_views()
	var indices: Dictionary = record.get("views", {})
	record.views = {}
	for key: String in indices:
		if indices[key] < views.size():
			record.views[key] = views[indices[key]].load_buffer_view_data(state)
	record.path = state.base_path.path_join(state.filename + ".glb")
	return record
