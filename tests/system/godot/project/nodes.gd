extends "probe.gd"


func try_market() -> Dictionary:
	var main := add(load("res://main.tscn").instantiate()) as HammeriteWalk
	await wait(0.5)
	var level := main.level
	var found := {"start": list(main.walker.position), "room": level.listener_room.brush, "errors": level.errors}
	found.facing = list(-main.walker.camera.global_basis.z)
	found.rooms = level.rooms.map(func(room: HammeriteRoom) -> Array: return [room.id, room.brush, list(room.reverb)])
	found.playing = get_nodes_in_group(HammeriteSound3D.GROUP).filter(func(sound: Node) -> bool: return sound.playing)
	found.playing = found.playing.map(func(sound: Node) -> String: return sound.name)
	found.portals = {}
	for opening: String in questions.openings:
		var portal := level.portal_named(opening)
		var reach := portal.size.z / 2 + 0.1
		var beside := func(side: int) -> int: return id(level.room_at(portal.to_global(Vector3(0, 0, side * reach))))
		found.portals[opening] = {
			"id": portal.id,
			"rooms": [portal.back_room.id, portal.front_room.id],
			"sides": [-1, 1].map(beside),
			"doors": level.doors_in(portal).map(func(each: Node) -> Array: return [each.name, each.openness]),
		}
	var is_rough := func(room: MeshInstance3D) -> bool:
		return room.mesh.surface_get_format(0) & Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES or room.lod_bias <= 1
	found.rough_meshes = level.get_node("Rooms").find_children("*", "MeshInstance3D", false).filter(is_rough).size()
	var nodes := level.find_children("*", "", true, false).size()
	level.debug_view = true
	await wait(0.2)
	found.debug_labels = level.find_children("*", "Label3D", true, false).map(
		func(label: Node) -> String: return label.text
	)
	level.debug_view = false
	await wait(0.1)
	found.debug_left = level.find_children("*", "", true, false).size() - nodes
	return found


func try_doors() -> Dictionary:
	var house := add(scene("house")) as HammeriteLevel
	var town := add(scene("town")) as HammeriteLevel
	var gate := door(house, "Gate-rigid")
	var heard := func() -> float: return house.hear(Vector3(11, 1.5, -2), Vector3(5, 1.5, 0)).level_db
	var found := {"house": house.doors.map(func(each: Node) -> String: return each.name), "levels": [], "signals": []}
	found.bodies = house.find_children("*", "RigidBody3D").size()
	found.town = town.doors.map(func(each: HammeriteDoor) -> Array: return [each.portal_id, each.portal.opening])
	found.town_portals = town.portals.size()
	gate.opened.connect(found.signals.append.bind("opened"))
	gate.closed.connect(found.signals.append.bind("closed"))
	found.levels.append(heard.call())
	gate.open()
	for part in 6:
		await wait(0.2)
		found.levels.append(heard.call())
	gate.close()
	await wait(1.2)
	found.shut_again = heard.call()
	gate.queue_free()
	await wait(0.1)
	found.smashed = heard.call()
	found.left = house.doors.size()
	return found


## For each of many sounds, once the doors have opened: the dB that it gained, and its error.
func try_a_crowd() -> Array:
	var level := add(scene("house")) as HammeriteLevel
	var sounds := []
	ears.position = Vector3(-3, 1.5, 2)
	for number in 40:
		var sound := add(HammeriteSound3D.new(), Vector3(1 + 0.3 * number, 2.5, number % 7 - 3)) as HammeriteSound3D
		sound.stream = level.load_sound("weather/noise.wav")
		sound.loop = true
		sound.play()
		sounds.append(sound)
	var played := func(sound: HammeriteSound3D) -> float: return sound._voice.heard.level_db
	await wait(0.1)
	var before := sounds.map(played)
	for each in level.doors:
		each.open()
	await wait(5)
	var after := sounds.map(played)
	var found := []
	for index in sounds.size():
		var exact := level.hear(sounds[index].position, ears.position).level_db
		found.append([after[index] - before[index], after[index] - exact])
	return found


func try_several_levels() -> Dictionary:
	var before := [
		AudioServer.bus_count, get_node_count(), Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	]
	var levels := [add(scene("house")), add(scene("house"), Vector3(100, 7, -40))]
	levels[1].rotate_y(1.0)
	var found := {"answers": [], "signals": []}
	for level: HammeriteLevel in levels:
		level.room_entered.connect(func(room: HammeriteRoom) -> void: found.signals.append("+" + room.brush))
		level.room_exited.connect(func(room: HammeriteRoom) -> void: found.signals.append("-" + room.brush))
	for level: HammeriteLevel in levels:
		var sound := add(HammeriteSound3D.new(), level.to_global(Vector3(-3, 1, 0))) as HammeriteSound3D
		sound.stream = level.load_sound("weather/noise.wav")
		sound.play()
		for x in [-3, 4]:
			ears.position = level.to_global(Vector3(x, 1.5, 0))
			await wait(0.3)
		var heard := level.hear(sound.position, ears.position, -6.0)
		var rain := level.weather_at(ears.position)
		found.answers.append(
			(
				[heard.level_db, sound._voice.heard.level_db - 6.0, rain.level_db]
				+ list(level.to_local(heard.apparent_position))
				+ list(level.to_local(rain.arrivals[0].position))
				+ list(rain.toward() * level.basis)
			)
		)
		sound.free()
	door(levels[0], "Front Door").openness = 1.0
	found.with_one_door_open = levels.map(
		func(level: HammeriteLevel) -> float: return level.weather_at(level.to_global(Vector3(1, 1.5, 2.5))).level_db
	)
	found.buses_in_use = AudioServer.bus_count - before[0]
	for level: Node in levels:
		level.free()
	found.before = before
	found.after = [
		AudioServer.bus_count, get_node_count(), Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	]
	return found


func try_a_sound_alone() -> Dictionary:
	var original := HammeriteSound3D.new()
	original.stream = load("res://levels/weather/noise.wav")
	original.pitch_scale = 16
	var sound := add(original.duplicate(), Vector3(10, 0, 0)) as HammeriteSound3D
	original.free()
	var found := {"voices": sound.get_child_count(true), "finished": 0}
	sound.finished.connect(func() -> void: found.finished += 1)
	sound.play()
	found.playing = sound.playing
	await wait(0.1)
	found.level_db = sound._voice.heard.level_db
	for tick in 500:  # sound is mixed in real time
		OS.delay_msec(10 if sound.playing else 0)
		await physics_frame
	found.buses = AudioServer.bus_count
	return found


func try_faults() -> Dictionary:
	var found := {}
	for fault: String in questions.faults + ["missing"]:
		var level := scene("house" if fault == "missing" else fault)
		if fault == "missing":
			for title in ["Rain", "Radio"]:
				level.find_child(title).sound_file = "gone.ogg"
		add(level)
		ears.position = Vector3(-3, 1.5, 0)
		door(level, "Front Door").open()
		await wait(0.1)
		found[fault] = {
			"errors": level.errors, "rooms": level.rooms.size(), "rain": level.weather_at(ears.position).level_db
		}
		level.free()
	return found


func try_settings() -> Dictionary:
	var level := scene("house")
	level.bus = "Ambience"
	level.find_child("Radio").loop = false
	add(level)
	var found := {}
	for title in ["Rain", "Radio"]:
		var sound: HammeriteSound3D = level.find_child(title)
		found[title] = [sound.playing, sound._voice.player.stream.loop_mode, sound.volume_db, sound.bus]
	level.find_child("Rain").direction = Vector3.DOWN
	ears.position = Vector3(4, 1.5, 0)
	await wait(0.3)
	var thunder: HammeriteHeard = level.find_child("Rain")._voice.heard
	found.thunder = list(thunder.toward()) + [thunder.level_db - level.weather_at(ears.position).level_db]
	return found


func try_sounds_folder() -> Array:
	DirAccess.make_dir_recursive_absolute("res://audio")
	ResourceSaver.save(AudioStreamGenerator.new(), "res://audio/own.tres")
	ProjectSettings.set_setting("hammerite/sounds_folder", "res://audio")
	var level := add(scene("house")) as HammeriteLevel
	return ["own.tres", "weather/noise.wav"].map(
		func(file: String) -> String: return level.load_sound(file).resource_path
	)
