"""What Blender's own shaders cannot do without new batches: fades, circles that face the viewer, and plates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import gpu
import numpy as np
from gpu.types import GPUBatch, GPUShader
from gpu_extras.batch import batch_for_shader

from ...core.arrays.indexing import Array
from .batches import Batch
from .memo import remembered
from .sight import Sight

Rectangle = tuple[float, float, float, float]
"""Its middle, and half its width and height, in pixels."""


@dataclass(frozen=True)
class _Program:
    """Variables are declared as "TYPE name"."""

    inputs: tuple[str, ...]
    constant: str
    passed: tuple[str, ...]
    vertex: str
    fragment: str


_LINEAR = "vec4(pow((color.rgb + 0.055) / 1.055, vec3(2.4)), color.a)"
# A floorplan covers Blender's grid, so it has the grid's lines, every tenth one stronger.
_FADED = _Program(
    ("VEC3 pos", "VEC4 color"),
    "VEC4 fade",
    ("VEC4 shade", "VEC3 squares"),
    f"""gl_Position = transform * vec4(pos, 1.0); shade = {_LINEAR};
    squares = pos * fade.z * min(abs(vec3(0.0, 1.0, 2.0) - fade.w), 1.0);""",
    """vec3 pixel = fwidth(squares), edge_on = step(pixel, vec3(1e-3));
    vec3 fine = abs(squares - round(squares)) / max(pixel, 1e-3) + edge_on;
    vec3 coarse = abs(squares - 10.0 * round(squares / 10.0)) / max(pixel, 1e-3) + edge_on;
    vec3 lines = max(0.4 * (1.0 - fine), 0.66 * (1.0 - coarse));
    float line = max(max(lines.x, lines.y), lines.z);
    vec3 fill = mix(shade.rgb, vec3(0.02), fade.y);
    result = vec4(mix(fill, vec3(0.02 + 0.12 * fade.y), line), max(shade.a * fade.x, 1.5 * line));""",
)
# A circle is half a metre in radius, but always big enough to find and too small to hide what it is about.
_CIRCLE = _Program(
    ("VEC3 pos", "VEC4 color", "VEC2 corner"),
    "VEC3 pixels",
    ("VEC4 shade", "VEC2 offset", "FLOAT radius"),
    f"""gl_Position = transform * vec4(pos, 1.0);
    radius = clamp(0.5 * pixels.z / gl_Position.w, 6.0, 18.0);
    offset = corner * (radius + 4.0);
    gl_Position.xy += offset * pixels.xy * gl_Position.w;
    shade = {_LINEAR};""",
    """float beyond = length(offset) - radius;
    float ring = clamp(1.9 - abs(beyond), 0.0, 1.0), rim = 0.7 * clamp(3.0 - abs(beyond), 0.0, 1.0);
    float cover = max(max(ring, rim), beyond < 0.0 ? 0.15 : 0.0);
    result = vec4(shade.rgb * (rim > 0.0 ? ring : 1.0), shade.a * cover);""",
)
_PLATE = _Program(
    ("VEC2 corner",),
    "VEC4 rectangle",
    ("VEC2 offset",),
    "offset = corner * rectangle.zw; gl_Position = transform * vec4(rectangle.xy + offset, 0.0, 1.0);",
    """float beyond = length(max(abs(offset) - rectangle.zw + 6.0, 0.0)) - 5.0;
    result = vec4(0.008, 0.008, 0.01, clamp(0.5 - beyond, 0.0, 1.0));""",
)
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)], np.float32)


def draw_faded(batches: Iterable[Batch], opacity: float, dark: bool = False, grid: tuple[float, int] = (0, 0)) -> None:
    """Draw triangles in their own colours or in dark grey, with any grid: its spacing, and the axis across it."""
    shader = _bound(_FADED)
    shader.uniform_float("fade", (opacity, dark, 1 / grid[0] if grid[0] else 0, grid[1]))
    for batch in batches:
        if batch.on_gpu:
            batch.on_gpu.draw(shader)


def circle_batch(points: Array, colours: Array) -> GPUBatch:
    columns = {
        "pos": points.astype(np.float32).repeat(len(_CORNERS), axis=0),
        "color": colours.astype(np.float32).repeat(len(_CORNERS), axis=0),
        "corner": np.tile(_CORNERS, (len(points), 1)),
    }
    return batch_for_shader(_shader(_CIRCLE), "TRIS", columns)


def draw_circles(sight: Sight, batch: GPUBatch) -> None:
    (width, height), scale, shader = sight.size, sight.ui_scale, _bound(_CIRCLE)
    shader.uniform_float("pixels", (2 * scale / width, 2 * scale / height, sight.zoom / scale))
    batch.draw(shader)


def draw_plates(rectangles: Sequence[Rectangle]) -> None:
    """Dark, round-cornered backgrounds for text."""
    if not rectangles:
        return
    shader, square = _bound(_PLATE), _square()
    gpu.state.blend_set("ALPHA")
    for rectangle in rectangles:
        shader.uniform_float("rectangle", rectangle)
        square.draw(shader)
    gpu.state.blend_set("NONE")


@remembered()
def _square() -> GPUBatch:
    return batch_for_shader(_shader(_PLATE), "TRIS", {"corner": _CORNERS})


def _bound(program: _Program) -> GPUShader:
    shader = _shader(program)
    shader.bind()
    shader.uniform_float("transform", gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix())
    return shader


@cache
def _shader(program: _Program) -> GPUShader:
    info, between = gpu.types.GPUShaderCreateInfo(), gpu.types.GPUStageInterfaceInfo("hammerite_overlay")
    info.push_constant("MAT4", "transform")
    info.push_constant(*program.constant.split())
    for slot, variable in enumerate(program.inputs):
        info.vertex_in(slot, *variable.split())
    for variable in program.passed:
        between.smooth(*variable.split())
    info.vertex_out(between)
    info.fragment_out(0, "VEC4", "result")
    info.vertex_source(f"void main() {{ {program.vertex} }}")
    info.fragment_source(f"void main() {{ {program.fragment} }}")
    return gpu.shader.create_from_info(info)
