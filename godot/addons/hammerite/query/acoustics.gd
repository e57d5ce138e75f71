extends RefCounted

const Bake := preload("bake.gd")


func _init(_bake: Bake) -> void:
	pass


func room_at(_point: Vector3) -> int:
	return 0


func set_door(_row: int, _openness: float, _loss_db: float) -> void:
	pass


func weather_at(_point: Vector3) -> HammeriteHeard:
	return null


func sound_at(_source: Vector3, _listener: Vector3) -> HammeriteHeard:
	return null
