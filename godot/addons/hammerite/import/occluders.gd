@tool
extends RefCounted
## Makes one occluder of all the walls that cannot be seen through.

const GltfExtension := preload("gltf_extension.gd")


static func add_to(level: Node3D) -> void:
	var vertices := PackedVector3Array()
	var indices := PackedInt32Array()
	for room: MeshInstance3D in level.find_children("*", "MeshInstance3D"):
		if GltfExtension.extras_of(room).get("kind") != "room" or not room.visible:
			continue
		for surface in room.mesh.get_surface_count():
			if _is_opaque(room.get_active_material(surface)):
				var arrays := room.mesh.surface_get_arrays(surface)
				for index: int in arrays[Mesh.ARRAY_INDEX]:
					indices.append(vertices.size() + index)
				vertices.append_array(arrays[Mesh.ARRAY_VERTEX])
	if indices.is_empty():
		return
	var walls := OccluderInstance3D.new()
	walls.name = "Occluder"
	walls.occluder = ArrayOccluder3D.new()
	walls.occluder.set_arrays(vertices, indices)
	level.add_child(walls, true)
	walls.owner = level


static func _is_opaque(material: Material) -> bool:
	return material is not BaseMaterial3D or material.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED
