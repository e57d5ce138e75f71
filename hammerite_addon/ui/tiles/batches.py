"""Cells as GPU batches: flat colours, and tiles' images."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import bpy
import gpu
import numpy as np
from bpy.types import Object
from gpu.types import GPUBatch, GPUIndexBuf, GPUShader, GPUVertBuf, GPUVertFormat
from mathutils import Color, Matrix

from ...core.arrays.indexing import Array, flags
from ...core.tiles.grid import Grid
from ...core.tiles.sprites import sprites
from ...core.tiles.tilemap import tile_numbers
from ...scene.tiles.looks import frames, plain_colours
from ...scene.tiles.tilemaps import lookup_key

_FLAT = "void main() { colour = vec4(pow(shade.rgb, vec3(2.2)), shade.a * opacity); }"
# Fetching texels by number keeps pixel art sharp, and the clamp keeps neighbouring tiles from bleeding in.
_TEXTURED = """void main() {
  vec2 pixel = clamp(shade.xy, frame.xy + 0.5, frame.xy + frame.zw - 0.5);
  vec4 texel = texelFetch(sheet, ivec2(pixel.x, float(textureSize(sheet, 0).y) - pixel.y), 0);
  if (distance(texel.rgb, transparent.rgb) < transparent.a) { discard; }
  colour = vec4(texel.rgb, texel.a * opacity);
}"""


@dataclass(frozen=True)
class Piece:
    batch: GPUBatch
    image: tuple[str, str | None] | None = None
    """The image's name and library, because references to it do not outlast undo."""
    transparent: tuple[int, ...] = ()

    def draw(self, transform: Matrix, opacity: float) -> None:
        image = bpy.data.images.get(self.image) if self.image else None
        if self.image and not image:
            return
        shader = _shader(image is not None)
        shader.bind()
        shader.uniform_float("transform", transform)
        shader.uniform_float("opacity", opacity)
        if image:
            texture = gpu.texture.from_image(image)
            shader.uniform_sampler("sheet", texture)
            linear = Color([byte / 255 for byte in self.transparent or (0, 0, 0)]).from_srgb_to_scene_linear()
            shader.uniform_float("transparent", (*linear, 0.004 if self.transparent else 0))
        self.batch.draw(shader)


def flat_cells(grid: Grid, cells: Array, colours: Array | tuple[float, ...], kind: str = "TRIS") -> list[Piece]:
    """Cells in sRGB colours with alpha: filled, or with ``kind="LINES"`` outlined."""
    if not len(cells):
        return []
    return [Piece(_batch(kind, grid.corners(cells), value=np.reshape(colours, (-1, 1, 4))))]


def tile_cells(tilemap: Object, grid: Grid, cells: Array, tiles: Array) -> list[Piece]:
    """Cells that each hold a tile."""
    numbers, which = np.unique(tile_numbers(tiles), return_inverse=True)
    found = frames(tilemap, numbers.tolist())
    boxes, offsets, sheets = np.zeros((len(numbers), 4)), np.zeros((len(numbers), 2)), defaultdict(list)
    for row, number in enumerate(numbers.tolist()):
        if frame := found.get(number):
            boxes[row], offsets[row] = frame.box, frame.offset
            sheets[lookup_key(frame.image), frame.transparent].append(row)
    plain = boxes[which, 2] == 0
    colours = np.pad(plain_colours(tilemap, numbers), ((0, 0), (0, 1)), constant_values=1)
    pieces = flat_cells(grid, cells[plain], colours[which[plain]])
    # From the back of the map to the front, so that tall tiles overlap as they do in Tiled.
    order = np.argsort(-grid.centers(cells)[:, 1], kind="stable")
    for sheet, rows in sheets.items():
        own = order[flags(np.array(rows), len(numbers))[which[order]]]
        box = boxes[which[own]]
        points, pixels = sprites(
            grid, tilemap.hammerite.tilemap.cell_pixels[:], cells[own], tiles[own], box, offsets[which[own]]
        )
        batch = _batch("TRIS", points, value=np.pad(pixels, ((0, 0), (0, 0), (0, 2))), box=box[:, None])
        pieces.append(Piece(batch, *sheet))
    return pieces


def _batch(kind: str, polygons: Array, **attributes: Array) -> GPUBatch:
    count, sides = polygons.shape[:2]
    columns = {"position": polygons, **attributes}
    layout = GPUVertFormat()
    for name, values in columns.items():
        layout.attr_add(id=name, comp_type="F32", len=values.shape[2], fetch_mode="FLOAT")
    vertices = GPUVertBuf(layout, count * sides)
    for name, values in columns.items():
        spread = np.broadcast_to(values, (count, sides, values.shape[2]))
        vertices.attr_fill(name, np.ascontiguousarray(spread, np.float32).reshape(count * sides, -1))
    fan = [(0, side, side + 1) for side in range(1, sides - 1)]
    pattern = np.array(fan if kind == "TRIS" else [(side, (side + 1) % sides) for side in range(sides)])
    indices = (np.arange(count)[:, None, None] * sides + pattern).astype(np.int32).reshape(-1, pattern.shape[1])
    return GPUBatch(type=kind, buf=vertices, elem=GPUIndexBuf(type=kind, seq=indices))


@cache
def _shader(textured: bool) -> GPUShader:
    info, between = gpu.types.GPUShaderCreateInfo(), gpu.types.GPUStageInterfaceInfo("hammerite_tiles")
    info.push_constant("MAT4", "transform")
    info.vertex_in(0, "VEC2", "position")
    info.vertex_in(1, "VEC4", "value")
    between.smooth("VEC4", "shade")
    if textured:
        info.push_constant("VEC4", "transparent")
        info.sampler(0, "FLOAT_2D", "sheet")
        info.vertex_in(2, "VEC4", "box")
        between.smooth("VEC4", "frame")
    info.push_constant("FLOAT", "opacity")
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "colour")
    place = "gl_Position = transform * vec4(position, 0.0, 1.0); shade = value;"
    info.vertex_source(f"void main() {{ {place} {'frame = box;' if textured else ''} }}")
    info.fragment_source(_TEXTURED if textured else _FLAT)
    return gpu.shader.create_from_info(info)
