"""Triangles and wide lines, sent to the GPU once and drawn many times. Colours are sRGB with alpha, from 0 to 1."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import bpy
import gpu
import numpy as np
from bpy.types import Context
from gpu.types import GPUBatch, GPUIndexBuf, GPUVertBuf, GPUVertFormat
from numpy.typing import ArrayLike

from ...core.arrays.indexing import Array
from ...core.geometry.polygons import Polygons, fan_triangles, successors
from ...scene.units import metres_per_unit


@dataclass(frozen=True)
class Batch:
    """Holds no Blender data, so it can be kept across undo."""

    on_gpu: GPUBatch | None
    """None when there is nothing to draw."""
    width: float = 0.0
    """Of lines, in pixels before the interface's scale. Zero for triangles."""

    def draw(self) -> None:
        draw_all([self])


def draw_all(batches: Iterable[Batch]) -> None:
    """Draw in order. Neighbours of one width share their set-up, so this is quicker than drawing each."""
    width = None
    for batch in batches:
        if batch.on_gpu is None:
            continue
        if batch.width != width:
            width = batch.width
            shader = gpu.shader.from_builtin("POLYLINE_SMOOTH_COLOR" if width else "SMOOTH_COLOR")
            if width:
                shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
                shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
        batch.on_gpu.draw(shader)


def triangles(points: Array, corners: Array, colours: ArrayLike) -> Batch:
    """From (n, 3) points and (triangles, 3) indices, in one colour or one for each point."""
    if not len(corners):
        return Batch(None)
    indices = GPUIndexBuf(type="TRIS", seq=np.ascontiguousarray(corners, np.int32))
    return Batch(GPUBatch(type="TRIS", buf=_vertices(points, colours), elem=indices))


def faces(polygons: Polygons, colours: ArrayLike) -> Batch:
    """Convex polygons, in one colour or one for each."""
    return triangles(polygons.values, fan_triangles(polygons), _repeated(colours, polygons.counts))


def lines(segments: ArrayLike, colours: ArrayLike, width: float = 2.0) -> Batch:
    """From (n, 2, 3) ends, in one colour or one for each segment."""
    ends = np.reshape(segments, (-1, 3))
    return Batch(GPUBatch(type="LINES", buf=_vertices(ends, _repeated(colours, 2))) if len(ends) else None, width)


def rings(loops: Polygons, colours: ArrayLike, width: float = 2.0) -> Batch:
    """The outlines of polygons, in one colour or one for each."""
    return lines(sides_of(loops), _repeated(colours, loops.counts), width)


def sides_of(loops: Polygons) -> Array:
    return np.stack([loops.values, loops.values[successors(loops)]], axis=1)


def _repeated(colours: ArrayLike, counts: Array | int) -> ArrayLike:
    return colours if np.ndim(colours) == 1 else np.repeat(colours, counts, axis=0)


def _vertices(points: Array, colours: ArrayLike) -> GPUVertBuf:
    layout = GPUVertFormat()
    layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
    layout.attr_add(id="color", comp_type="F32", len=4, fetch_mode="FLOAT")
    vertices = GPUVertBuf(layout, len(points))
    vertices.attr_fill("pos", np.ascontiguousarray(points, np.float32))
    vertices.attr_fill("color", np.ascontiguousarray(np.broadcast_to(colours, (len(points), 4)), np.float32))
    return vertices


@contextmanager
def in_level(context: Context, hidden_by_walls: bool = False, lift: float = 0.002) -> Iterator[None]:
    """Draw blended, in the graph's metres: over everything, or only where nothing stands in front.

    Batches count as nearer than they are by ``lift``, a share of their distance, so that they show on a wall.
    """
    with gpu.matrix.push_pop(), gpu.matrix.push_pop_projection():
        gpu.matrix.scale_uniform(1 / metres_per_unit(context.scene))
        projection, view = gpu.matrix.get_projection_matrix(), context.region_data
        if view.is_perspective:
            projection[2][3] *= 1 + lift
        else:
            projection[2][3] += projection[2][2] * lift * view.view_distance
        gpu.matrix.load_projection_matrix(projection)
        gpu.state.blend_set("ALPHA")
        gpu.state.depth_test_set("LESS_EQUAL" if hidden_by_walls else "NONE")
        gpu.state.depth_mask_set(False)
        try:
            yield
        finally:
            gpu.state.face_culling_set("NONE")
            gpu.state.depth_test_set("NONE")
            gpu.state.blend_set("NONE")
