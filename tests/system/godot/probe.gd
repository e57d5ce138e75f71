extends SceneTree
## Answers questions.json about the imported level, in answers.json.


func _initialize() -> void:
	var questions: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://questions.json"))
	var main: Node = load("res://main.tscn").instantiate()
	root.add_child(main)
	var ball := RigidBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	ball.add_child(shape)
	ball.position = _vector(questions.drop)
	root.add_child(ball)
	for frame in 180:
		await physics_frame

	var level: HammeriteLevel = main.get_node("market")
	var answers := {"ball": _list(ball.position), "label": main.get_node("Label").text, "rooms": [], "portals": {}}
	answers.at = questions.points.map(func(point: Array) -> int: return _id(level.room_at(_vector(point))))
	for area in level.get_node("Areas").get_children():
		if area is HammeriteRoom:
			var bus := AudioServer.get_bus_index(area.reverb_bus_name)
			var size: float = AudioServer.get_bus_effect(bus, 0).room_size if area.reverb_bus_enabled else -1.0
			answers.rooms.append({"id": area.id, "brush": area.brush, "reverb": _list(area.reverb), "room_size": size})
	for opening: String in questions.openings:
		var portal := level.portal_named(opening)
		answers.portals[opening] = {
			"id": portal.id,
			"rooms": [portal.back_room.id, portal.front_room.id],
			"sides": [-0.1, 0.1].map(func(z: float) -> int: return _id(level.room_at(portal.to_global(Vector3(0, 0, z))))),
			"doors": level.doors_in(portal).map(func(door: Node) -> Array: return [door.name, door.openness]),
		}
	FileAccess.open("res://answers.json", FileAccess.WRITE).store_string(JSON.stringify(answers))
	quit()


func _id(room: HammeriteRoom) -> int:
	return room.id if room else 0


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func _list(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
