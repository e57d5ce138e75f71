@tool
extends RefCounted
## Joins the triangles of a navigation mesh into convex polygons, since a search gives up after so many of either.

## The cosine of the most that the ground may bend within a polygon.
const FLAT_ENOUGH := 0.98
## A corner must turn by this sine, or the polygon would have a triangle with no area.
const LEAST_TURN := 0.001


## Both the triangles and the polygons are anticlockwise from above.
static func of(vertices: PackedVector3Array, corners: PackedInt32Array) -> Array[PackedInt32Array]:
	# Each corner starts an edge, and is linked to its neighbours round its polygon. A removed one has none.
	var after := PackedInt32Array()
	var before := PackedInt32Array()
	var normals := PackedVector3Array()
	var edges: Dictionary[Vector2i, int] = {}
	var shared: Array[Vector3i] = []  # the length in millimetres, and the corner on either side
	for corner in corners.size():
		after.append(corner + (-2 if corner % 3 == 2 else 1))
		before.append(corner + (2 if corner % 3 == 0 else -1))
		var at := vertices[corners[corner]]
		var edge := vertices[corners[after[corner]]] - at
		normals.append(edge.cross(vertices[corners[before[corner]]] - at).normalized())
		var twin: int = edges.get(Vector2i(corners[after[corner]], corners[corner]), -1)
		if twin >= 0:
			shared.append(Vector3i(roundi(edge.length() * 1000), corner, twin))
		edges[Vector2i(corners[corner], corners[after[corner]])] = corner

	var stays_convex := func(one: int, other: int) -> bool:
		var at := vertices[corners[one]]
		var arriving := (at - vertices[corners[before[one]]]).slide(Vector3.UP).normalized()
		var leaving := (vertices[corners[after[after[other]]]] - at).slide(Vector3.UP).normalized()
		return arriving.cross(leaving).y > LEAST_TURN
	shared.sort()
	shared.reverse()
	for edge in shared:
		var one := edge.y
		var other := edge.z
		if normals[one].dot(normals[other]) > FLAT_ENOUGH and stays_convex.call(one, other) and stays_convex.call(other, one):
			for corner in _ring(after, other):
				normals[corner] = normals[one]
			for ends: Vector2i in [Vector2i(before[one], after[other]), Vector2i(before[other], after[one])]:
				after[ends.x] = ends.y
				before[ends.y] = ends.x
			after[one] = -1
			after[other] = -1

	var polygons: Array[PackedInt32Array] = []
	for first in corners.size():
		if after[first] >= 0:
			var polygon := PackedInt32Array()
			for corner in _ring(after, first):
				polygon.append(corners[corner])
				after[corner] = -1
			polygons.append(polygon)
	return polygons


static func _ring(after: PackedInt32Array, first: int) -> PackedInt32Array:
	var ring := PackedInt32Array([first])
	while after[ring[-1]] != first:
		ring.append(after[ring[-1]])
	return ring
