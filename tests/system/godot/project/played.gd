extends SceneTree
## Runs the project's main scene for a moment, and says where the walker stands and what plays.


func _initialize() -> void:
	var walk: HammeriteWalk = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()
	root.add_child(walk)
	await create_timer(0.3).timeout
	var feet := walk.walker.position
	var playing := get_nodes_in_group(HammeriteSound3D.GROUP).filter(func(sound: Node) -> bool: return sound.playing)
	var found := [feet.x, absf(feet.y), feet.z, walk.level.listener_room.brush, playing.size()]
	print("Standing at %.1f %.1f %.1f in %s, with %d sounds" % found)
	quit()
