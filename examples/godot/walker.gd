extends CharacterBody3D
## Walk through the level with the arrow keys. The label names the room that you are in.

const LEVEL := "res://levels/market.glb"
const METRES_PER_SECOND := 3.5
const RADIANS_PER_SECOND := 2.0
const GRAVITY := 9.8

var _level: HammeriteLevel


func _ready() -> void:
	if ResourceLoader.exists(LEVEL):
		_level = load(LEVEL).instantiate() as HammeriteLevel
	if _level:
		add_sibling.call_deferred(_level)
	else:
		%Label.text = "Export the example level, with its audio graph, to " + LEVEL
		set_physics_process(false)


func _physics_process(delta: float) -> void:
	rotate_y(Input.get_axis("ui_right", "ui_left") * RADIANS_PER_SECOND * delta)
	var walk := basis.z * Input.get_axis("ui_up", "ui_down") * METRES_PER_SECOND
	velocity = Vector3(walk.x, velocity.y - GRAVITY * delta, walk.z)
	move_and_slide()
	var room := _level.room_at($Camera.global_position) if _level.is_inside_tree() else null
	if room:
		%Label.text = "%s: %s, reverb %.1f s" % [room.brush, room.zone, room.reverb.y]
