extends HammeriteWalk
## The walk, with rain to see in each room where it is heard all round, and walls that have some relief.

const DROPS_PER_SQUARE_METRE := 14
const FALL_SPEED := 9.0
const RELIEF := 3.0


func _ready() -> void:
	super()
	if not level:
		return
	for room in level.rooms:
		if room.zone == "exterior":
			_add_rain(room)
	for sun: DirectionalLight3D in level.find_children("*", "DirectionalLight3D"):
		sun.light_color = Color(0.62, 0.72, 1.0)
		sun.light_energy = 0.1
	for walls: MeshInstance3D in level.get_node("Rooms").find_children("*", "MeshInstance3D"):
		for surface in walls.mesh.get_surface_count():
			_add_relief(walls.get_active_material(surface))


## The joints of each texture are dark, so its brightness serves as its height.
func _add_relief(material: BaseMaterial3D) -> void:
	if material and material.albedo_texture and not material.normal_enabled:
		var image := material.albedo_texture.get_image()
		image.decompress()
		image.bump_map_to_normal_map(RELIEF)
		image.generate_mipmaps()
		material.normal_texture = ImageTexture.create_from_image(image)
		material.normal_enabled = true


func _add_rain(room: HammeriteRoom) -> void:
	var box := AABB(room.center, Vector3.ZERO)
	for cell: CollisionShape3D in room.get_children():
		for corner: Vector3 in cell.shape.points:
			box = box.expand(corner)
	var water := StandardMaterial3D.new()
	water.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	water.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	water.albedo_color = Color(0.75, 0.82, 0.95, 0.22)
	water.distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_PIXEL_ALPHA  # a drop right by the eye would be a wide bar
	water.distance_fade_min_distance = 0.5
	water.distance_fade_max_distance = 1.5
	water.billboard_mode = BaseMaterial3D.BILLBOARD_FIXED_Y
	var rain := CPUParticles3D.new()
	rain.mesh = QuadMesh.new()
	rain.mesh.size = Vector2(0.006, 0.3)
	rain.material_override = water
	rain.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	rain.amount = int(box.size.x * box.size.z * DROPS_PER_SQUARE_METRE)
	rain.emission_shape = CPUParticles3D.EMISSION_SHAPE_BOX
	rain.emission_box_extents = Vector3(box.size.x / 2, 0, box.size.z / 2)
	rain.position = box.get_center() + Vector3.UP * box.size.y
	rain.direction = Vector3.DOWN
	rain.spread = 0.0
	rain.gravity = Vector3.ZERO
	rain.initial_velocity_min = FALL_SPEED
	rain.initial_velocity_max = FALL_SPEED
	rain.lifetime = 1.5 * box.size.y / FALL_SPEED
	rain.preprocess = rain.lifetime
	room.add_child(rain)
