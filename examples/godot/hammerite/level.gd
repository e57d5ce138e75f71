class_name HammeriteLevel
extends Node3D
## The root of an imported level.


## The room at a point of the world, or null in solid. Where rooms overlap, the bigger one wins.
func room_at(point: Vector3) -> HammeriteRoom:
	var query := PhysicsPointQueryParameters3D.new()
	query.position = point
	query.collide_with_areas = true
	query.collide_with_bodies = false
	var found: HammeriteRoom
	for hit in get_world_3d().direct_space_state.intersect_point(query):
		var room := hit.collider as HammeriteRoom
		if room and is_ancestor_of(room) and (not found or room.priority > found.priority):
			found = room
	return found


## The opening with this name, or null. Godot changes some characters in the names of nodes, but not here.
func portal_named(opening: String) -> HammeritePortal:
	for area in $Areas.get_children():
		if area is HammeritePortal and area.opening == opening:
			return area
	return null


## The doors that fill an opening.
func doors_in(portal: HammeritePortal) -> Array[Node]:
	var fills := func(node: Node) -> bool: return node is HammeriteDoor and node.portal_id == portal.id
	return find_children("*", "Node3D").filter(fills)
