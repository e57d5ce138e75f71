@tool
extends RefCounted
## Makes a level's navigation region, with a link at each door, from the glTF's record.

const ConvexPolygons := preload("convex_polygons.gd")


## The doors must have been made. Does nothing for a level with no ground to walk on.
static func add_to(level: Node3D, record: Dictionary) -> void:
	if not record.has("navigation"):
		return
	var region := NavigationRegion3D.new()
	region.name = "Navigation"
	region.navigation_mesh = _mesh(record)
	region.use_edge_connections = false  # they would close the gaps at doors
	level.add_child(region, true)
	region.owner = level

	var doors: Dictionary[int, HammeriteDoor] = {}
	for node in level.find_children("*", "Node3D"):
		if node is HammeriteDoor:
			doors[node.row] = node
	for each: Dictionary in record.navigation.links:
		var link := HammeriteDoorLink.new()
		link.start_position = Vector3(each.ends[0][0], each.ends[0][1], each.ends[0][2])
		link.end_position = Vector3(each.ends[1][0], each.ends[1][1], each.ends[1][2])
		link.doors.assign(each.doors.map(func(row: int) -> HammeriteDoor: return doors[row]))
		link.passable_at = each.openness
		link.name = "%s Link" % link.doors[0].name
		region.add_child(link, true)
		link.owner = level


static func _mesh(record: Dictionary) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.agent_radius = record.navigation.radius
	mesh.agent_height = record.navigation.height
	mesh.agent_max_climb = record.navigation.step
	var numbers: PackedFloat32Array = record.views.navigation_vertices.to_float32_array()
	var vertices := PackedVector3Array()
	for first in range(0, numbers.size(), 3):
		vertices.append(Vector3(numbers[first], numbers[first + 1], numbers[first + 2]))
	mesh.vertices = vertices
	for polygon in ConvexPolygons.of(vertices, record.views.navigation_triangles.to_int32_array()):
		polygon.reverse()  # Godot's run clockwise
		mesh.add_polygon(polygon)
	return mesh
