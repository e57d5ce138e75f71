extends "probe.gd"
## Answers what each level's reference answers do, with the level moved and turned.


func try_levels() -> Dictionary:
	var found := {}
	for title: String in questions.levels:
		var level := add(scene(title), Vector3(20, -3, 7)) as HammeriteLevel
		level.rotate_y(0.6)
		found[title] = _answers(
			level, JSON.parse_string(FileAccess.get_file_as_string("res://levels/%s.answers.json" % title))
		)
	return found


func _answers(level: HammeriteLevel, reference: Dictionary) -> Dictionary:
	var in_world := func(point: Array) -> Vector3: return level.to_global(vector(point))
	var listeners: Array = reference.listeners.map(in_world)
	var sources: Array = reference.sources.map(in_world)
	var found := {"rooms": listeners.map(level.room_at).map(id), "states": []}
	found.reverb = listeners.map(func(point: Vector3) -> Array: return list(level.hear(point, point).reverb_time))
	for state: Dictionary in reference.states:
		for each in level.doors:
			each.openness = state.openness
		var own := {"weather": [], "sounds": []}
		for index in listeners.size():
			own.weather.append(_record(level, level.weather_at(listeners[index])))
			own.sounds.append(_record(level, level.hear(sources[index], listeners[index])))
		found.states.append(own)
	return found


func _record(level: HammeriteLevel, heard: HammeriteHeard) -> Dictionary:
	var arrivals := []
	for way in heard.arrivals:
		arrivals.append(
			{"level_db": way.level_db, "direction": list(way.direction * level.basis), "spread": way.spread}
		)
	return {"bands_db": list(heard.bands_db), "arrivals": arrivals}
