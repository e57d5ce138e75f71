@tool
extends EditorPlugin
## Starts with a level that came in while the add-on was off, in an open scene. Enables the add-on, and exports again.

var _files := EditorInterface.get_resource_filesystem()


func _ready() -> void:
	var found := {}
	await _until(func() -> bool: return ResourceLoader.exists("res://level.glb"))
	EditorInterface.open_scene_from_path("res://game.tscn")
	await _until(EditorInterface.get_edited_scene_root)
	found.before = _rooms()
	EditorInterface.set_plugin_enabled("hammerite", true)
	await _until(func() -> bool: return _rooms() != found.before)
	found.enabled = _rooms()
	OS.delay_msec(1000)  # Godot keeps the times of files in whole seconds
	DirAccess.copy_absolute("res://next.bin", "res://level.glb")
	_files.scan_sources()  # as when its window gets the focus back
	await _until(func() -> bool: return _rooms() != found.enabled)
	found.exported_again = _rooms()
	found.own_node = EditorInterface.get_edited_scene_root().has_node("Level/Own")
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	get_tree().quit()


func _rooms() -> int:
	return EditorInterface.get_edited_scene_root().find_children("*", "HammeriteRoom", true, false).size()


func _until(condition: Callable) -> void:
	for attempt in 200:
		await get_tree().create_timer(0.2).timeout
		if not _files.is_scanning() and condition.call():
			return
