@tool
extends EditorScenePostImportPlugin
## The second half of an import, once Godot has made its meshes and bodies. Other models pass through unchanged.

const GltfExtension := preload("gltf_extension.gd")
const LevelBuilder := preload("level_builder.gd")


func _post_process(scene: Node) -> void:
	var carrier := scene.get_node_or_null(GltfExtension.CARRIER)
	if carrier:
		var record: Dictionary = carrier.get_meta(GltfExtension.CARRIER)
		carrier.free()
		LevelBuilder.new(scene, record).build()
