@tool
extends EditorPlugin
## Joins Godot's own glTF import, so that a level needs no import setting.

const GltfExtension := preload("import/gltf_extension.gd")
const PostImport := preload("import/post_import.gd")

var _extension := GltfExtension.new()
var _post_import := PostImport.new()


func _enter_tree() -> void:
	GLTFDocument.register_gltf_document_extension(_extension)
	add_scene_post_import_plugin(_post_import)
	var setting := HammeriteLevel.SOUNDS_FOLDER
	if not ProjectSettings.has_setting(setting):
		ProjectSettings.set_setting(setting, "")
	ProjectSettings.set_initial_value(setting, "")
	ProjectSettings.set_as_basic(setting, true)
	ProjectSettings.add_property_info({"name": setting, "type": TYPE_STRING, "hint": PROPERTY_HINT_DIR})


func _exit_tree() -> void:
	remove_scene_post_import_plugin(_post_import)
	GLTFDocument.unregister_gltf_document_extension(_extension)


## Levels that were copied in before came in as plain models.
func _enable_plugin() -> void:
	var files := EditorInterface.get_resource_filesystem()
	var levels := _levels_in(files.get_filesystem())
	if not levels.is_empty():
		files.reimport_files.call_deferred(levels)


func _levels_in(folder: EditorFileSystemDirectory) -> PackedStringArray:
	var found := PackedStringArray()
	for index in folder.get_file_count():
		if GltfExtension.is_level(folder.get_file_path(index)):
			found.append(folder.get_file_path(index))
	for index in folder.get_subdir_count():
		found.append_array(_levels_in(folder.get_subdir(index)))
	return found
