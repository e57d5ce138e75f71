extends SceneTree
## Poses the example for docs/godot.md, in Godot's window. The folder for the pictures follows "--".

## For each picture: where the feet are, the degrees that the eyes are turned left and up, and the debug view.
const VIEWS := {
	"godot": [Vector3(6.8, 0, -2.2), 80, 5, false],
	"godot-debug": [Vector3(-8.9, 0, -3.6), -115, 0, true],
}


func _initialize() -> void:
	var walk: HammeriteWalk = load("res://main.tscn").instantiate()
	root.add_child(walk)
	await process_frame
	for title: String in VIEWS:
		var view: Array = VIEWS[title]
		walk.walker.stand_at(Transform3D(Basis(Vector3.UP, deg_to_rad(view[1])), view[0]))
		walk.walker.camera.rotation_degrees.x = view[2]
		walk.level.debug_view = view[3]
		for _frame in 2:
			await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0].path_join(title + ".png"))
	quit()
