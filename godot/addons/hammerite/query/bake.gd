extends Resource

@export_storage var content: PackedByteArray


func unpack() -> String:
	return "it has no bake. Export it again from Blender"
