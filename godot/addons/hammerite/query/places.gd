extends RefCounted
## From a point to its room, and to the places whose values it blends. A place is a probe or one side of a door.

## A point this far inside solid counts as being in the nearest air.
const SNAP := 0.1
## A point this near to a wall may be on either side of it, by rounding.
const ON_WALL := 0.0002
## How far the level may move from a door's within its reach. Over the least reach, that is four fifths of a fade.
const CONE_DB := 30.0
const RIM := 10.0 ** (-CONE_DB / 10.0)


## The places round a point. One that hears nothing has none.
class Blend:
	var point := Vector3.INF
	## The probe that it belongs to comes first.
	var places := PackedInt32Array()
	## 1 in the place's own lump or at its door, and falling to 0 at the reach of the borders on the way.
	var nearness := PackedFloat64Array()
	## They add up to 1.
	var weights := PackedFloat64Array()


## Side [code]s[/code] is place [code]probes + s[/code].
var probes: int
var points: PackedVector3Array

var _bins: PackedFloat32Array
var _bin_counts: PackedInt32Array
var _bin_first: PackedInt32Array
var _bin_cells: PackedInt32Array
var _cell_boxes: PackedVector3Array
var _first_plane: PackedInt32Array
var _planes: PackedVector4Array
var _rooms: PackedInt32Array
var _spacings: PackedFloat32Array
var _grids: PackedInt32Array
var _voxel_probes: PackedInt32Array
var _first_link: PackedInt32Array
var _neighbours: PackedInt32Array
var _borders: PackedInt32Array
var _border_boxes: PackedVector3Array
var _border_reaches: PackedFloat32Array
var _door_slabs: PackedFloat32Array
var _close_by: Dictionary[int, Dictionary] = {}


func _init(arrays: Dictionary) -> void:
	points = arrays["places.points"]
	probes = points.size() - arrays["places.side_area"].size()
	_bins = arrays["cells.bins"]
	_bin_counts = arrays["cells.bin_counts"]
	_bin_first = arrays["cells.bin_first"]
	_bin_cells = arrays["cells.bin_cells"]
	_cell_boxes = arrays["cells.boxes"]
	_first_plane = arrays["cells.first"]
	_planes = arrays["cells.planes"]
	_rooms = arrays["cells.room"]
	_spacings = arrays["cells.spacing"]
	_grids = arrays["cells.grids"]
	_voxel_probes = arrays["cells.probes"]
	_first_link = arrays["places.first"]
	_neighbours = arrays["places.neighbour"]
	_borders = arrays["places.border"]
	_border_boxes = arrays["places.border_boxes"]
	_border_reaches = arrays["places.border_reach"]
	_door_slabs = arrays["places.door_slabs"]


## The id of the room at a point, or 0 in solid.
func room_at(point: Vector3) -> int:
	var cell := _cell_at(point, ON_WALL)
	return _rooms[cell] if cell >= 0 else 0


## A neighbour is as near as the furthest border on the best way to it. That changes smoothly on any walk.
func blend(point: Vector3) -> Blend:
	var found := Blend.new()
	found.point = point
	var probe := _probe_at(point)
	if probe < 0:
		return found
	var places := found.places
	var nearness := found.nearness
	places.append(probe)
	nearness.append(1.0)
	var waiting := PackedInt32Array([0])
	var next := 0
	while next < waiting.size():
		var from := waiting[next]
		next += 1
		for link in range(_first_link[places[from]], _first_link[places[from] + 1]):
			var border := _borders[link]
			var gap := point.distance_to(point.clamp(_border_boxes[2 * border], _border_boxes[2 * border + 1]))
			if _neighbours[link] >= probes:
				gap = maxf(gap, _off_door(border, point))
			if gap >= _border_reaches[border]:
				continue
			var near := minf(nearness[from], 1.0 - gap / _border_reaches[border])
			var index := places.find(_neighbours[link])
			if index < 0:
				index = places.size()
				places.append(_neighbours[link])
				nearness.append(near)
			elif near > nearness[index]:
				nearness[index] = near
			else:
				continue
			if places[index] < probes:
				waiting.append(index)
	_weigh(found)
	return found


## Where a route bends: the point of a border's box that is nearest to where the straight line meets its plane.
func corner(via: int, listener: Vector3, source: Vector3) -> Vector3:
	if via < 0:
		return source
	var low := _border_boxes[2 * via]
	var high := _border_boxes[2 * via + 1]
	var size := high - low
	var thin := 0 if size.x <= minf(size.y, size.z) else 1 if size.y <= size.z else 2
	var middle := low[thin] + size[thin] / 2.0
	var before := absf(listener[thin] - middle) + 0.05
	var after := absf(source[thin] - middle) + 0.05
	return listener.lerp(source, before / (before + after)).clamp(low, high)


## The sides of other doors that a listener in this one may blend, and the share of their power on their cones.
func sides_close_by(side: int) -> Dictionary:
	if not _close_by.has(side):
		var found := {}
		var reached := [probes + side]
		for place: int in reached:
			for link in range(_first_link[place], _first_link[place + 1]):
				var border := _borders[link]
				var before := _border_boxes[side & ~1] - _border_boxes[2 * border + 1]
				var gap := before.max(_border_boxes[2 * border] - _border_boxes[side | 1]).maxf(0.0).length()
				var onward := _neighbours[link]
				if gap >= _border_reaches[border] or onward in reached:
					continue
				if onward < probes:
					reached.append(onward)
				elif border != side >> 1:
					var on_cone := db_to_linear(-2.0 * CONE_DB * gap / _border_reaches[border])
					found[onward - probes] = Vector3.ONE * inverse_lerp(RIM, 1.0, on_cone)
		_close_by[side] = found
	return _close_by[side]


## A door that is askew fills little of its box.
func _off_door(barrier: int, point: Vector3) -> float:
	var row := 5 * barrier
	var normal := Vector3(_door_slabs[row], _door_slabs[row + 1], _door_slabs[row + 2])
	return absf(normal.dot(point) - _door_slabs[row + 3]) - _door_slabs[row + 4]


func _weigh(found: Blend) -> void:
	var weights := found.weights
	var of_probes := 0.0
	for index in found.places.size():
		var near := found.nearness[index]
		weights.append(near / (2.0 - near))
		if found.places[index] < probes:
			of_probes += weights[index]
	var total := of_probes
	for index in weights.size():
		if found.places[index] >= probes:
			# At a door its own value takes over, which is the same on both sides when it is open.
			var close := found.nearness[index] ** 2
			weights[index] = of_probes * close / (1.000001 - close)
			total += weights[index]
	for index in weights.size():
		weights[index] /= total


## -1 deep in solid, and in an excluded room.
func _probe_at(point: Vector3) -> int:
	var cell := _cell_at(point, SNAP)
	if cell < 0:
		return -1
	var row := 7 * cell
	var counts := Vector3i(_grids[row + 3], _grids[row + 4], _grids[row + 5])
	var voxel := Vector3i((point / _spacings[cell]).floor()) - Vector3i(_grids[row], _grids[row + 1], _grids[row + 2])
	voxel = voxel.clamp(Vector3i.ZERO, counts - Vector3i.ONE)
	return _voxel_probes[_grids[row + 6] + (voxel.x * counts.y + voxel.y) * counts.z + voxel.z]


## The cell that holds a point, or else the nearest that is within reach, or -1.
func _cell_at(point: Vector3, reach: float) -> int:
	if not point.is_finite():
		return -1
	var last := Vector3(_bin_counts[0], _bin_counts[1], _bin_counts[2]) - Vector3.ONE
	var at := Vector3i(((point - Vector3(_bins[0], _bins[1], _bins[2])) / _bins[3]).clamp(Vector3.ZERO, last))
	var bin := (at.x * _bin_counts[1] + at.y) * _bin_counts[2] + at.z
	var homogeneous := Vector4(point.x, point.y, point.z, -1.0)
	var found := -1
	for entry in range(_bin_first[bin], _bin_first[bin + 1]):
		var cell := _bin_cells[entry]
		if point.clamp(_cell_boxes[2 * cell], _cell_boxes[2 * cell + 1]) != point:
			continue
		var outside := -INF
		for plane in range(_first_plane[cell], _first_plane[cell + 1]):
			outside = maxf(outside, _planes[plane].dot(homogeneous))
			if outside > reach:
				break
		if outside <= 0.0:
			return cell
		if outside < reach:
			found = cell
			reach = outside
	return found
