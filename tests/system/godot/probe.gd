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
	answers.areas = questions.points.map(func(point: Array) -> Array: return _rooms_holding(level, _vector(point)))
	answers.heard = await _play(main, _vector(questions.points[0]))
	for area in level.get_node("Areas").get_children():
		if area is HammeriteRoom:
			var bus := AudioServer.get_bus_index(area.reverb_bus_name)
			var size: float = AudioServer.get_bus_effect(bus, 0).room_size if area.reverb_bus_enabled else -1.0
			answers.rooms.append({"id": area.id, "brush": area.brush, "reverb": _list(area.reverb), "room_size": size})
			answers.rooms[-1].bus = area.reverb_bus_name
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


func _rooms_holding(level: HammeriteLevel, point: Vector3) -> Array:
	var query := PhysicsPointQueryParameters3D.new()
	query.position = point
	query.collide_with_areas = true
	var hits := level.get_world_3d().direct_space_state.intersect_point(query)
	var found := hits.map(func(hit: Dictionary) -> Node: return hit.collider)
	return found.filter(func(node: Node) -> bool: return node is HammeriteRoom).map(_id)


## The buses that a sound at this point goes into. Reverb buses are muted, so Master has only the direct sound.
func _play(parent: Node, point: Vector3) -> Array:
	var buses := range(AudioServer.bus_count)
	var captures := buses.map(func(_bus: int) -> AudioEffectCapture: return AudioEffectCapture.new())
	for bus: int in buses:
		AudioServer.add_bus_effect(bus, captures[bus])
		AudioServer.set_bus_mute(bus, bus > 0)
	var noise := AudioStreamWAV.new()
	noise.data = Crypto.new().generate_random_bytes(60 * noise.mix_rate)
	var player := AudioStreamPlayer3D.new()
	player.stream = noise
	player.area_mask = 1
	player.position = point
	parent.add_child(player)
	player.play()
	while player.get_playback_position() < 0.5:  # sound is mixed in real time, on another thread
		for capture: AudioEffectCapture in captures:
			capture.clear_buffer()
		await physics_frame
		OS.delay_msec(10)
	while captures[0].get_frames_available() < 1000 and player.get_playback_position() < 1:
		OS.delay_msec(10)
	var sounding := func(bus: int) -> bool:
		var frames: Array = captures[bus].get_buffer(captures[bus].get_frames_available())
		return frames.any(func(frame: Vector2) -> bool: return frame.length() > 0.001)
	return buses.filter(sounding).map(AudioServer.get_bus_name)


func _id(room: HammeriteRoom) -> int:
	return room.id if room else 0


func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func _list(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
