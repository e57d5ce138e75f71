extends RefCounted
## Enough to see a level by that has no lights or textures yet.

const SUNLIT_LAYER := 1 << 18
const GRID_PIXELS := 128
const WALL := Color(0.8, 0.78, 0.74)
const LINE := Color(0.55, 0.54, 0.52)


static func environment() -> WorldEnvironment:
	var world := WorldEnvironment.new()
	world.environment = Environment.new()
	world.environment.background_mode = Environment.BG_SKY
	world.environment.sky = Sky.new()
	world.environment.sky.sky_material = ProceduralSkyMaterial.new()
	world.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	world.environment.ambient_light_color = Color(0.36, 0.39, 0.46)
	world.environment.tonemap_mode = Environment.TONE_MAPPER_AGX  # as Blender's, so that its lamps do not burn out
	return world


static func head_lamp() -> Light3D:
	var lamp := OmniLight3D.new()
	lamp.omni_range = 25.0
	lamp.light_energy = 1.5
	lamp.light_color = Color(1, 0.92, 0.8)
	return lamp


## It lights only the rooms under the sky, so it needs no shadows.
static func sun() -> Light3D:
	var light := DirectionalLight3D.new()
	light.rotation_degrees = Vector3(-58, 60, 0)
	light.light_cull_mask = SUNLIT_LAYER
	return light


## Put a grid of metres on walls that have no texture, and turn off lamps that stand in solid, as Blender's default one
## often does. Their light would only leak in at the corners.
static func dress(level: HammeriteLevel) -> void:
	for lamp: Light3D in level.find_children("*", "Light3D"):
		if lamp is not DirectionalLight3D and not level.room_at(lamp.global_position):
			lamp.hide()
	var grid := _grid()
	var bare := StandardMaterial3D.new()
	for walls: MeshInstance3D in level.get_node("Rooms").find_children("*", "MeshInstance3D"):
		if walls.get_meta("extras", {}).get("open_to_sky"):
			walls.layers |= SUNLIT_LAYER
		for surface in walls.mesh.get_surface_count():
			if not walls.get_active_material(surface):
				walls.set_surface_override_material(surface, bare)
			var material := walls.get_active_material(surface) as BaseMaterial3D
			if material and not material.albedo_texture:
				material.albedo_texture = grid
				material.uv1_triplanar = true
				material.uv1_triplanar_sharpness = 50.0
				material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC


static func _grid() -> Texture2D:
	var image := Image.create_empty(GRID_PIXELS, GRID_PIXELS, false, Image.FORMAT_RGB8)
	image.fill(LINE)
	image.fill_rect(Rect2i(1, 1, GRID_PIXELS - 2, GRID_PIXELS - 2), WALL)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)
