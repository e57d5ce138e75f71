class_name HammeriteWalker
extends CharacterBody3D
## A first-person player, to try a level with. It stands at its feet, climbs stairs, has footsteps and works doors.
##
## It reads the keys themselves, so it needs no input map: W, A, S and D or the arrows, Shift, Space and E.

const Footsteps := preload("footsteps.gd")

## A box, as its flat bottom stands square on the edge of a step.
const SIZE := Vector3(0.45, 1.75, 0.45)
const EYE_HEIGHT := 1.6
const CONTACTS := 6
const STRIDE := 1.5
const GRAVITY := 14.0
const JUMP_SPEED := 5.5
const REACH := 2.5
const RADIANS_PER_PIXEL := 0.0025
const RADIANS_PER_SECOND := 2.2

@export_range(0, 10, 0.1, "suffix:m/s") var speed := 3.0
@export_range(0, 1, 0.01, "suffix:m") var highest_step := 0.42
@export_range(-80, 0, 0.1, "suffix:dB") var footsteps_db := -12.0

var camera := Camera3D.new()
## The door that E would work, or null.
var door_in_reach: HammeriteDoor

var _footsteps := HammeriteSound3D.new()
var _walked := 0.0


func _init() -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = SIZE
	shape.position.y = SIZE.y / 2
	camera.position.y = EYE_HEIGHT
	_footsteps.position.y = 0.15
	_footsteps.stream = Footsteps.stream()
	_footsteps.max_polyphony = 2
	floor_max_angle = deg_to_rad(46)
	for child: Node in [shape, camera, _footsteps]:
		add_child(child, false, INTERNAL_MODE_FRONT)


func _ready() -> void:
	stand_at(global_transform)
	camera.make_current()


## Put its feet there, facing that -Z.
func stand_at(place: Transform3D) -> void:
	# Only the camera turns, or the box would catch on walls.
	global_transform = Transform3D(Basis.IDENTITY, place.origin)
	camera.rotation = Vector3(0, atan2(place.basis.z.x, place.basis.z.z), 0)
	velocity = Vector3.ZERO


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		camera.rotation.y -= event.screen_relative.x * RADIANS_PER_PIXEL
		camera.rotation.x = clampf(camera.rotation.x - event.screen_relative.y * RADIANS_PER_PIXEL, -1.5, 1.5)
	elif event is InputEventMouseButton and event.pressed:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventKey and event.pressed and not event.echo:
		if event.physical_keycode == KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		elif event.physical_keycode == KEY_E and door_in_reach:
			door_in_reach.toggle()


func _physics_process(delta: float) -> void:
	camera.rotation.y += _axis(KEY_RIGHT, KEY_LEFT) * RADIANS_PER_SECOND * delta
	var wish := Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S) + _axis(KEY_UP, KEY_DOWN)).limit_length()
	wish = wish.rotated(Vector3.UP, camera.rotation.y) * speed * (2 if Input.is_physical_key_pressed(KEY_SHIFT) else 1)
	var flat := Vector3(velocity.x, 0, velocity.z).lerp(wish, 1.0 - exp(-12.0 * delta))
	velocity = Vector3(flat.x, velocity.y - GRAVITY * delta, flat.z)
	floor_snap_length = highest_step
	var stood := is_on_floor()
	if stood and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED

	var before := global_position
	if stood and velocity.y <= 0.0:
		_step_up(flat * delta)
	move_and_slide()
	var moved := global_position - before
	if stood and is_on_floor():
		camera.position.y -= moved.y  # the eyes glide up and down stairs
		_walked += Vector2(moved.x, moved.z).length()
	camera.position.y = lerpf(camera.position.y, EYE_HEIGHT, 1.0 - exp(-14.0 * delta))
	if is_on_floor() and (_walked > STRIDE or moved.y < -0.05 and not stood):
		_walked = 0.0
		_footsteps.volume_db = footsteps_db
		_footsteps.play()
	door_in_reach = _nearest_door()


## If something low is in the way, rise to its top.
func _step_up(motion: Vector3) -> void:
	var hit := KinematicCollision3D.new()
	if motion.is_zero_approx() or not test_move(global_transform, motion, hit, safe_margin, false, CONTACTS):
		return
	# Where the ground rises to a step, it is touched too.
	if range(hit.get_collision_count()).all(func(index: int) -> bool: return hit.get_angle(index) < floor_max_angle):
		return
	var rise := Vector3.UP * highest_step
	if test_move(global_transform, rise, hit):
		rise = hit.get_travel()
	var raised := global_transform.translated(rise)
	for reach: float in [maxf(motion.length(), 0.02), SIZE.x / 3]:  # the top of a leaning kerb is further on
		var ahead := motion.normalized() * reach
		if test_move(raised, ahead) or not test_move(raised.translated(ahead), -rise, hit):
			return
		if hit.get_angle() < floor_max_angle:
			global_position += rise + hit.get_travel() + ahead - motion
			return


## The one that is most nearly straight ahead, with no wall in the way.
func _nearest_door() -> HammeriteDoor:
	var level := HammeriteLevel.at(camera.global_position, get_world_3d())
	if not level:
		return null
	var found: HammeriteDoor
	var best := 0.5
	for door in level.doors:
		var aim := door.global_position
		if door.portal:  # the part of its opening that the eyes are on
			var ahead := door.portal.to_local(camera.to_global(Vector3.FORWARD))
			aim = door.portal.to_global(ahead.clamp(-0.4 * door.portal.size, 0.4 * door.portal.size))
		var offset := aim - camera.global_position
		if offset.length() > REACH or door.is_pane():
			continue
		var facing := offset.normalized().dot(-camera.global_basis.z)
		var ray := PhysicsRayQueryParameters3D.create(camera.global_position, aim, collision_mask, [get_rid()])
		var obstacle: Node = get_world_3d().direct_space_state.intersect_ray(ray).get("collider")
		if facing > best and (not obstacle or door.is_ancestor_of(obstacle)):
			found = door
			best = facing
	return found


func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
