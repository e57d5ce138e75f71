@tool
extends Resource
## A level's baked sound, as the import leaves it. The manual's page on baked sound describes each array.

const MAGIC := "HMSB"
## The version of the format that this add-on reads.
const VERSION := 1
const HEADER_SIZE := 44
## Sources whose pairs are stored together.
const TILE := 64
## A whole tile takes milliseconds to unpack, so the import packs it again in blocks of this many listeners.
const BLOCK_ROWS := 16
## The bytes of one pair: three of levels, one of extra length, and four of its border.
const PAIR_SIZE := 8

@export_storage var version := 0
## Names the air, materials, zones and doors that it was baked from.
@export_storage var digest: String
@export_storage var damaged := false
## By name. Rows of three floats are Vector3, a box is two of them, and a plane is a Vector4.
@export_storage var arrays := {}
## For each tile, its listeners in order.
@export_storage var listeners: Array[PackedInt32Array] = []
## For each tile, a list of its blocks. One holds all its levels, then its extra lengths, then its borders.
@export_storage var blocks: Array[Array] = []


func read(content: PackedByteArray) -> void:
	damaged = content.size() <= HEADER_SIZE or content.slice(0, 4) != MAGIC.to_ascii_buffer()
	version = 0 if damaged else content.decode_u32(4)
	if version != VERSION:
		return
	var hashing := HashingContext.new()
	hashing.start(HashingContext.HASH_SHA256)
	hashing.update(content.slice(HEADER_SIZE))
	damaged = hashing.finish() != content.slice(12, HEADER_SIZE)
	if damaged:
		return
	var body := HEADER_SIZE + content.decode_u32(8)
	var contents: Dictionary = JSON.parse_string(content.slice(HEADER_SIZE, body).get_string_from_utf8())
	var unpacked := func(title: String) -> PackedByteArray: return _unpacked(content, body, contents.arrays[title])
	digest = contents.level
	for title: String in contents.arrays:
		if not title.begins_with("pairs."):
			arrays[title] = _typed(unpacked.call(title), contents.arrays[title])
	while contents.arrays.has("pairs.%d.listeners" % listeners.size()):
		var columns := ["listeners", "levels", "extra", "via"].map(
			func(column: String) -> PackedByteArray: return unpacked.call("pairs.%d.%s" % [listeners.size(), column])
		)
		_add_tile(columns[0].to_int32_array(), columns[1], columns[2], columns[3])


## Why a level with this digest cannot use it, or an empty text.
func problem(level_digest: String) -> String:
	if damaged:
		return "its bake is damaged. Export it again from Blender"
	if version > VERSION:
		return "its bake is newer than this add-on. Update the add-on, and import the level again"
	if version < VERSION or digest != level_digest:
		return "its bake is stale. Export it again from Blender"
	return ""


func unpack_block(tile: int, block: int) -> PackedByteArray:
	var packed: PackedByteArray = blocks[tile][block]
	return packed.decompress(BLOCK_ROWS * TILE * PAIR_SIZE, FileAccess.COMPRESSION_ZSTD)


func _add_tile(rows: PackedInt32Array, levels: PackedByteArray, extra: PackedByteArray, via: PackedByteArray) -> void:
	var own := []
	for row in range(0, rows.size(), BLOCK_ROWS):
		var start := row * TILE
		var end := start + BLOCK_ROWS * TILE
		var block := levels.slice(3 * start, 3 * end) + extra.slice(start, end) + via.slice(4 * start, 4 * end)
		own.append(block.compress(FileAccess.COMPRESSION_ZSTD))
	listeners.append(rows)
	blocks.append(own)


static func _unpacked(content: PackedByteArray, body: int, entry: Dictionary) -> PackedByteArray:
	var size := 1 if entry.type == "u8" else 4
	for length: int in entry.shape:
		size *= length
	var start := body + int(entry.offset)
	if size == 0:
		return PackedByteArray()
	return content.slice(start, start + int(entry["size"])).decompress(size, FileAccess.COMPRESSION_DEFLATE)


static func _typed(bytes: PackedByteArray, entry: Dictionary) -> Variant:
	if entry.type == "i32":
		return bytes.to_int32_array()
	if entry.shape.size() == 1 or int(entry.shape[1]) not in [3, 4, 6]:
		return bytes.to_float32_array()
	# Godot 4.4 has no to_vector3_array(). In a serialised array, the floats follow its type and its length.
	var planes := int(entry.shape[1]) == 4
	@warning_ignore("integer_division")
	var head := (
		[TYPE_PACKED_VECTOR4_ARRAY, bytes.size() / 16] if planes else [TYPE_PACKED_VECTOR3_ARRAY, bytes.size() / 12]
	)
	return bytes_to_var(PackedInt32Array(head).to_byte_array() + bytes)
