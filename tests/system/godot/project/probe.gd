extends SceneTree
## Runs each function whose name starts with "try_", on an empty stage, and writes what they return to found.json.

var questions: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://questions.json"))
var stage: Node3D
var ears: Camera3D


func _initialize() -> void:
	var found := {}
	await process_frame
	for method in get_script().get_script_method_list():
		if method.name.begins_with("try_"):
			stage = Node3D.new()
			root.add_child(stage)
			ears = add(Camera3D.new())
			found[method.name.trim_prefix("try_")] = await call(method.name)
			stage.free()
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


func add(node: Node3D, at := Vector3.ZERO) -> Node3D:
	node.position = at
	stage.add_child(node)
	return node


func scene(title: String) -> HammeriteLevel:
	return load("res://levels/%s.glb" % title).instantiate()


func door(level: HammeriteLevel, title: String) -> HammeriteDoor:
	return level.find_child(title)


func wait(seconds: float) -> void:
	for tick in maxi(1, roundi(60 * seconds)):
		await physics_frame


func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func list(numbers: Vector3) -> Array:
	return [numbers.x, numbers.y, numbers.z]


func id(room: HammeriteRoom) -> int:
	return room.id if room else 0
