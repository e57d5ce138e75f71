extends "probe.gd"
## The navigation mesh, the occluder and the lightmap UVs.


func try_paths() -> Dictionary:
	var level := scene("house")
	level.rotation.y = 0.7
	add(level, Vector3(40.01, 3.02, -7))
	var yard := Vector3(-4, 0, 0)
	var landing := Vector3(13.4, 1.8, 0)
	var found := {"shut": await path(level, yard, landing)}
	door(level, "Front Door").openness = 1
	door(level, "Gate-rigid").openness = 0.5
	found.ajar = await path(level, yard, landing)
	door(level, "Gate-rigid").openness = 0.7
	found.open = await path(level, yard, landing)
	door(level, "Front Door").openness = 0
	found.shut_again = await path(level, yard, landing)
	for link: HammeriteDoorLink in level.find_children("*", "NavigationLink3D"):
		link.follows_doors = false
		link.enabled = true
	door(level, "Gate-rigid").openness = 0
	found.regardless = await path(level, yard, landing)
	return found


func try_market() -> Array:
	var level := add(scene("market")) as HammeriteLevel
	for each in level.doors:
		each.openness = 1
	return await path(level, Vector3(0, 0, 2), Vector3(4.5, -3.2, 3))


func try_polygons() -> Array:
	var mesh: NavigationMesh = add(scene("market")).get_node("Navigation").navigation_mesh
	return range(mesh.get_polygon_count()).map(
		func(index: int) -> Array:
			return Array(mesh.get_polygon(index)).map(func(corner: int) -> Array: return list(mesh.vertices[corner]))
	)


func try_occluder() -> Dictionary:
	var walls := occluder("house")
	var hidden := func(point: Vector3) -> bool: return not walls.intersect_segment(Vector3(-4, 1.5, -2), point).is_empty()
	return {
		"wall": hidden.call(Vector3(4, 1.5, 3)),
		"window": hidden.call(Vector3(4, 1.5, -2)),
		"sky": hidden.call(Vector3(-4, 9, -1)),
	}


func try_own_walls() -> Array:
	return list(occluder("hut").intersect_segment(Vector3(0, 1.5, 1), Vector3(9, 1.5, 1)).position)


## For each room and wall mesh: whether it takes baked light, the bounds of its second UVs, and its texels for each square metre.
func try_lightmaps() -> Array:
	var found := []
	var rooms := add(scene("house")).get_node("Rooms").get_children()
	for room: MeshInstance3D in rooms + add(scene("hut")).find_children("Slab*", "MeshInstance3D"):
		var arrays := room.mesh.surface_get_arrays(0)
		var uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV2]
		var bounds := Rect2(uvs[0], Vector2.ZERO)
		for uv in uvs:
			bounds = bounds.expand(uv)
		var ends: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
		var texels := ((uvs[ends[0]] - uvs[ends[1]]) * Vector2(room.mesh.lightmap_size_hint)).length()
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var metres := (room.basis * (points[ends[0]] - points[ends[1]])).length()
		var fills := Rect2(0, 0, 1, 1).encloses(bounds) and bounds.get_area() > 0.4
		found.append([room.gi_mode == GeometryInstance3D.GI_MODE_STATIC, fills, snappedf(texels / metres, 0.01)])
	return found


func occluder(title: String) -> TriangleMesh:
	var found: ArrayOccluder3D = add(scene(title)).get_node("Occluder").occluder
	var walls := TriangleMesh.new()
	walls.create_from_faces(Array(found.indices).map(func(index: int) -> Vector3: return found.vertices[index]))
	return walls


## In the level's own space.
func path(level: Node3D, from: Vector3, to: Vector3) -> Array:
	var map := level.get_world_3d().navigation_map
	for tick in 8:  # the map is built on another thread
		OS.delay_msec(15)
		await physics_frame
	var points := NavigationServer3D.map_get_path(map, level.to_global(from), level.to_global(to), true)
	return Array(points).map(level.to_local).map(list)
