extends SceneTree
## Godot's half of godot.py. It prints what it finds as JSON, on a line that starts with "FOUND".

const SOUNDS := 32
const ROUNDS := 3
const LEGS := 6
const LEG_FRAMES := 130
## Frames that do not count, after everything has jumped to the next leg.
const SETTLING_FRAMES := 30
const SPEED := 3.0
## The sounds keep within this distance of the listener, where they can be heard.
const NEAR := 15.0

var _random := RandomNumberGenerator.new()


func _initialize() -> void:
	await process_frame
	var found := {"load": {}}
	for _round in ROUNDS:
		for file: String in ["bare", "level"]:
			var start := _now()
			var scene: Node = (
				ResourceLoader.load("res://%s.glb" % file, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()
			)
			root.add_child(scene)
			await physics_frame
			await physics_frame
			found.load[file] = minf(found.load.get(file, INF), _now() - start)
			scene.free()
	for trial: String in ["bare", "plain players", "still doors", "moving doors"]:
		found[trial] = []
		for _round in ROUNDS:
			found[trial].append(await _frames(trial))
	print("FOUND ", JSON.stringify(found))
	quit()


## The milliseconds of each frame. Every trial has the same movements.
func _frames(trial: String) -> Array[float]:
	var level: HammeriteLevel = load("res://level.glb").instantiate()
	var stage := Node3D.new()
	var ears := Camera3D.new()
	var ours := trial.ends_with("doors")
	root.add_child(stage)
	stage.add_child(ears)
	stage.add_child(level)
	_random.seed = 1
	var doors := level.doors.duplicate()
	var tour := _tour(level)
	if not ours:
		level.free()
		stage.add_child(load("res://bare.glb").instantiate())
	var rain: AudioStreamWAV = load("res://synthetic-rain.wav").duplicate()
	rain.loop_mode = AudioStreamWAV.LOOP_FORWARD
	rain.loop_end = rain.mix_rate
	var sounds: Array[Node3D] = []
	for _each in SOUNDS:
		var sound: Node3D = HammeriteSound3D.new() if ours else AudioStreamPlayer3D.new()
		sound.stream = rain
		stage.add_child(sound)
		sounds.append(sound)
	var times: Array[float] = []
	for frame in LEGS * LEG_FRAMES:
		var start := _now()
		var leg: Dictionary = tour[floori(frame / float(LEG_FRAMES))]
		var share := pingpong(frame * SPEED / 60.0 / 4.0, 1.0)
		ears.position = leg.ears[0].lerp(leg.ears[1], share)
		ears.rotation.y += 0.02
		for index in SOUNDS:
			sounds[index].position = leg.sounds[index][0].lerp(leg.sounds[index][1], share)
			if trial != "bare" and not sounds[index].playing:
				sounds[index].play()
		if trial == "moving doors":
			doors[leg.door].openness = pingpong(frame / 50.0, 1.0)
		await process_frame
		if frame % LEG_FRAMES >= SETTLING_FRAMES:
			times.append(_now() - start)
	stage.free()
	return times


## Places by a door, each with a short straight way through the air for the listener and for each sound.
func _tour(level: HammeriteLevel) -> Array[Dictionary]:
	var legs: Array[Dictionary] = []
	for _leg in LEGS:
		var door := _random.randi_range(0, level.doors.size() - 1)
		var place := level.doors[door].global_position
		var leg := {"door": door, "ears": _way(level, place, 3.0), "sounds": []}
		for _each in SOUNDS:
			leg.sounds.append(_way(level, place, NEAR))
		legs.append(leg)
	return legs


func _way(level: HammeriteLevel, place: Vector3, reach: float) -> Array[Vector3]:
	while true:
		var from := (
			place
			+ Vector3(_random.randf_range(-1, 1), _random.randf_range(-0.2, 0.2), _random.randf_range(-1, 1)) * reach
		)
		var to := from + Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU) * _random.randf_range(1, 4)
		if range(11).all(func(step: int) -> bool: return level.room_at(from.lerp(to, step / 10.0)) != null):
			return [from, to]
	return []


## Milliseconds, less those in which this thread waited for a core, where Linux tells of them.
func _now() -> float:
	var waited := _nanoseconds_waited()
	var now := Time.get_ticks_usec() / 1e3 - waited / 1e6
	return now if waited == _nanoseconds_waited() else _now()


func _nanoseconds_waited() -> int:
	var file := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return int(file.get_line().split(" ")[1]) if file else 0
