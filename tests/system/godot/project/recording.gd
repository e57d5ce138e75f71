extends "probe.gd"
## Each take is a walk. The movie writer records the sound, and this notes the frame at which each take starts.


func try_takes() -> Array:
	root.disable_3d = true
	AudioServer.add_bus()
	AudioServer.set_bus_name(1, "Effects")
	AudioServer.set_bus_volume_db(1, questions.bus_db)
	var starts := []
	for take: Dictionary in questions.takes:
		var level := add(scene("house")) as HammeriteLevel
		var sound: HammeriteSound3D = level.find_child("Rain")
		if take.has("source"):  # one of the game's own
			sound.stop()
			sound = add(HammeriteSound3D.new())
			sound.stream = level.load_sound("weather/noise.wav")
			sound.loop = true
			sound.bus = "Effects"
			sound.volume_db = take.volume
		if take.has("tone"):
			sound.stream = AudioStreamWAV.load_from_file(take.tone)
		for frame: int in take.ears.size():
			ears.position = vector(take.ears[frame])
			ears.rotation.y = take.turn[frame]
			for each in level.doors:
				each.openness = take.openness[frame]
			if take.has("source"):
				sound.position = vector(take.source[frame])
			if frame == 0:
				starts.append(Engine.get_process_frames())
				if not sound.playing:
					sound.play()
			await process_frame
		sound.free()
		level.free()
	return starts
