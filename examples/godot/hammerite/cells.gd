@tool
extends RefCounted
## The convex pieces that belong to each room. A piece is a list of faces, each a PackedVector3Array.
##
## Godot gives a sound the reverb of whichever area it finds first, whatever their priorities. So space that rooms
## share is cut out of all but the biggest.

const THIN := 0.001


## For each room's id, the corners of each of its pieces.
static func by_room(graph: Dictionary) -> Dictionary:
	var cutters := _cutters(graph)
	var found := {}
	for room: Dictionary in graph.rooms:
		found[int(room.id)] = []
		for index: int in room.cells.size():
			var pieces := [_faces(room.cells[index])]
			for cutter: Dictionary in cutters.get([int(room.id), index], []):
				var remains := []
				for piece: Array in pieces:
					remains.append_array(_outside(piece, cutter))
				pieces = remains
			found[int(room.id)].append_array(pieces.map(_corners))
	return found


static func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


## For each [room id, cell], the cells of bigger rooms that reach into it.
static func _cutters(graph: Dictionary) -> Dictionary:
	var rooms := {}
	for room: Dictionary in graph.rooms:
		rooms[room.id] = room
	var overlaps: Dictionary = graph.geometry.overlaps
	var cutters := {}
	var row := 0
	for index: int in graph.portals.size():
		var pair: Array = graph.portals[index].rooms.map(func(id: float) -> Dictionary: return rooms[id])
		var bigger := int(pair[1].priority > pair[0].priority)
		for _each in int(overlaps.counts[index]):
			var loser := [int(pair[1 - bigger].id), int(overlaps.cells[2 * row + 1 - bigger])]
			cutters.get_or_add(loser, []).append(pair[bigger].cells[overlaps.cells[2 * row + bigger]])
			row += 1
	return cutters


static func _faces(cell: Dictionary) -> Array:
	var corner := func(index: int) -> Vector3: return vector(cell.vertices[index])
	return cell.faces.map(func(face: Array) -> PackedVector3Array: return face.map(corner))


## What is left of a piece outside a cell.
static func _outside(piece: Array, cell: Dictionary) -> Array:
	var pieces := []
	var rest := piece
	for numbers: Array in cell.planes:
		var plane := Plane(vector(numbers), numbers[3])
		var heights := Array(_corners(rest)).map(func(point: Vector3) -> float: return plane.distance_to(point))
		if heights.min() > -THIN:
			return [piece]
		if heights.max() > THIN:
			pieces.append(_under(rest, -plane))
			rest = _under(rest, plane)
	return pieces


static func _under(piece: Array, plane: Plane) -> Array:
	var faces := piece.map(Geometry3D.clip_polygon.bind(plane))
	faces = faces.filter(func(face: PackedVector3Array) -> bool: return face.size() >= 3)
	var rim := Array(_corners(faces)).filter(func(point: Vector3) -> bool: return plane.has_point(point, THIN / 2))
	var middle := Vector3.ZERO
	for point: Vector3 in rim:
		middle += point / rim.size()
	var first: Vector3 = rim[0] - middle
	var angle := func(point: Vector3) -> float: return first.signed_angle_to(point - middle, plane.normal)
	rim.sort_custom(func(one: Vector3, other: Vector3) -> bool: return angle.call(one) < angle.call(other))
	return faces + [PackedVector3Array(rim)]


static func _corners(piece: Array) -> PackedVector3Array:
	var distinct := {}
	for face: PackedVector3Array in piece:
		for point in face:
			distinct[point] = true
	return distinct.keys()
