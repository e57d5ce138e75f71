extends "probe.gd"


func try_walk() -> Dictionary:
	var level := add(scene("house")) as HammeriteLevel
	var walker := add(HammeriteWalker.new()) as HammeriteWalker
	var found := {}
	var entered := []
	walker.stand_at(level.player_start.global_transform.translated(Vector3.UP * 0.02))
	for room in level.rooms:
		var note := func(body: Node) -> void:
			if body == walker and not room.passage:
				entered.append(room.brush)
		room.body_entered.connect(note)
	await hold(KEY_W, 1.5)
	found.at_shut_door = list(walker.position)
	found.footsteps = walker._footsteps._voice.heard.level_db > -10
	await hold(KEY_S, 0.4)
	await hold(KEY_E, 1.0)
	await hold(KEY_W, 1.8)
	found.through_door = list(walker.position)
	walker.stand_at(Transform3D(walker.camera.basis, Vector3(6, 0.02, 0)))
	await hold(KEY_W, 1.5)
	found.at_gate = list(walker.position)
	await hold(KEY_E, 1.0)
	await hold(KEY_W, 3.0)
	found.up_stairs = list(walker.position)
	await hold(KEY_S, 1.5)
	found.down_stairs = list(walker.position)
	found.entered = entered.duplicate()
	walker.stand_at(Transform3D(Basis.IDENTITY, Vector3(12, 0.02, 2)))
	await hold(KEY_W, 1.0)
	found.at_ledge = list(walker.position)
	return found


func try_cellar() -> Array:
	var level := add(scene("market")) as HammeriteLevel
	var walker := add(HammeriteWalker.new()) as HammeriteWalker
	door(level, "Cellar Door").openness = 1.0
	walker.stand_at(Transform3D(Basis(Vector3.UP, -PI / 2), Vector3(-6, 0.02, 6)))
	await hold(KEY_W, 3.5)
	var below := list(walker.position)
	await hold(KEY_S, 4.0)
	return [below, list(walker.position)]


func hold(key: Key, seconds: float) -> void:
	for pressed in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = key
		event.pressed = pressed
		Input.parse_input_event(event)
		await wait(seconds if pressed else 0.2)
