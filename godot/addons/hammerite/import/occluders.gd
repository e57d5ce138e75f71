@tool
extends RefCounted
## Makes one occluder of all the walls that cannot be seen through.

const GltfExtension := preload("gltf_extension.gd")

## In square metres. A designer's own meshes may have fine detail, which hides little and costs much.
const LEAST_AREA := 0.02


static func add_to(level: Node3D) -> void:
	var vertices := PackedVector3Array()
	var indices := PackedInt32Array()
	for wall: MeshInstance3D in level.find_children("*", "MeshInstance3D"):
		var extras := GltfExtension.extras_of(wall)
		if not extras.get("collision") or not wall.visible:
			continue
		var least := 0.0 if extras.get("kind") == "room" else LEAST_AREA
		for surface in wall.mesh.get_surface_count():
			if _is_opaque(wall.get_active_material(surface)):
				var arrays := wall.mesh.surface_get_arrays(surface)
				var points: PackedVector3Array = _within(level, wall) * (arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array)
				for index in _large_triangles(points, arrays[Mesh.ARRAY_INDEX], least):
					indices.append(vertices.size() + index)
				vertices.append_array(points)
	if indices.is_empty():
		return
	var walls := OccluderInstance3D.new()
	walls.name = "Occluder"
	walls.occluder = ArrayOccluder3D.new()
	walls.occluder.set_arrays(vertices, indices)
	level.add_child(walls, true)
	walls.owner = level


## An import's nodes are in no tree, and so have no global transform.
static func _within(level: Node3D, node: Node3D) -> Transform3D:
	return Transform3D() if node == level else _within(level, node.get_parent()) * node.transform


static func _large_triangles(points: PackedVector3Array, corners: PackedInt32Array, least: float) -> PackedInt32Array:
	var kept := PackedInt32Array()
	for first in range(0, corners.size(), 3):
		var origin := points[corners[first]]
		if (points[corners[first + 1]] - origin).cross(points[corners[first + 2]] - origin).length() >= 2 * least:
			kept.append_array(corners.slice(first, first + 3))
	return kept


static func _is_opaque(material: Material) -> bool:
	return material is not BaseMaterial3D or material.transparency == BaseMaterial3D.TRANSPARENCY_DISABLED
