"""What Blender's own shaders cannot do without new batches: fading a shape, and circles that face the viewer."""

from collections.abc import Iterable
from functools import cache

import gpu
import numpy as np
from bpy.types import Context
from gpu.types import GPUBatch, GPUShader
from gpu_extras.batch import batch_for_shader

from ...core.arrays import Array
from ...scene.units import metres_per_unit
from .batches import Shape

_LINEAR = "vec4(pow((color.rgb + 0.055) / 1.055, vec3(2.4)), color.a)"
_FADED_VERTEX = f"void main() {{ gl_Position = transform * vec4(pos, 1.0); shade = {_LINEAR}; }}"
_FADED_FRAGMENT = "void main() { result = vec4(mix(shade.rgb, vec3(0.02), fade.y), shade.a * fade.x); }"
# A circle is half a metre in radius, but always big enough to find and too small to hide what it is about.
_CIRCLE_VERTEX = f"""void main() {{
  gl_Position = transform * vec4(pos, 1.0);
  radius = clamp(0.5 * pixels.z / gl_Position.w, 6.0, 18.0);
  offset = corner * (radius + 4.0);
  gl_Position.xy += offset * pixels.xy * gl_Position.w;
  shade = {_LINEAR};
}}"""
_CIRCLE_FRAGMENT = """void main() {
  float beyond = length(offset) - radius;
  float ring = clamp(1.9 - abs(beyond), 0.0, 1.0), rim = 0.7 * clamp(3.0 - abs(beyond), 0.0, 1.0);
  float cover = max(max(ring, rim), beyond < 0.0 ? 0.15 : 0.0);
  result = vec4(shade.rgb * (rim > 0.0 ? ring : 1.0), shade.a * cover);
}"""
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], np.float32)


def draw_faded(shapes: Iterable[Shape], opacity: float, dark: bool = False) -> None:
    """Draw shapes made of triangles, in their own colours or in dark grey."""
    shader = _bound(circles=False)
    shader.uniform_float("fade", (opacity, dark))
    for shape in shapes:
        if shape.batch:
            shape.batch.draw(shader)


def circle_batch(points: Array, colours: Array) -> GPUBatch:
    columns = {
        "pos": points.astype(np.float32).repeat(len(_CORNERS), axis=0),
        "color": colours.astype(np.float32).repeat(len(_CORNERS), axis=0),
        "corner": np.tile(_CORNERS, (len(points), 1)),
    }
    return batch_for_shader(_shader(circles=True), "TRIS", columns)


def draw_circles(context: Context, batch: GPUBatch) -> None:
    region, scale = context.region, context.preferences.system.ui_scale
    zoom = context.region_data.window_matrix[0][0] * region.width / 2 / scale / metres_per_unit(context.scene)
    shader = _bound(circles=True)
    shader.uniform_float("pixels", (2 * scale / region.width, 2 * scale / region.height, zoom))
    batch.draw(shader)


def _bound(circles: bool) -> GPUShader:
    shader = _shader(circles=circles)
    shader.bind()
    shader.uniform_float("transform", gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix())
    return shader


@cache
def _shader(circles: bool) -> GPUShader:
    info, between = gpu.types.GPUShaderCreateInfo(), gpu.types.GPUStageInterfaceInfo("hammerite_overlay")
    info.push_constant("MAT4", "transform")
    info.vertex_in(0, "VEC3", "pos")
    info.vertex_in(1, "VEC4", "color")
    between.smooth("VEC4", "shade")
    if circles:
        info.push_constant("VEC3", "pixels")
        info.vertex_in(2, "VEC2", "corner")
        between.smooth("VEC2", "offset")
        between.smooth("FLOAT", "radius")
    else:
        info.push_constant("VEC2", "fade")
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "result")
    info.vertex_source(_CIRCLE_VERTEX if circles else _FADED_VERTEX)
    info.fragment_source(_CIRCLE_FRAGMENT if circles else _FADED_FRAGMENT)
    return gpu.shader.create_from_info(info)
