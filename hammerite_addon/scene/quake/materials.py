"""Materials for a map's textures, with images from a folder."""

import os
from colorsys import hsv_to_rgb
from itertools import islice
from pathlib import Path
from zlib import crc32

import bpy
from bpy.types import ID, Image, Material

from ...core.problems.errors import HammeriteError
from ...core.quake.maps import Texture
from ..images import load_image
from ..modelling.looks import wall_material
from ..modelling.materials import SKY_COLOUR

_SUFFIXES = (".png", ".tga", ".jpg", ".jpeg", ".webp", ".bmp", ".dds", ".tif", ".tiff")
_USUAL_SIZE = (64, 64)
_MOST_FOLDERS = 10_000
# Files cannot have a * in their names, so the tools that take textures out of a WAD spell it otherwise.
_SPELLINGS = {"*": ("#", "star_"), "+": ("plus_",), "-": ("minu_",), "/": ("divd_",)}


class ImageFolder:
    """Finds a texture's file at any depth, in any letter case. Only what lies in the folder can be found."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise HammeriteError(f"There is no folder {folder} to take textures from")
        listing = islice(os.walk(folder), _MOST_FOLDERS)
        files = [
            Path(parent, name) for parent, _, names in listing for name in names if name.lower().endswith(_SUFFIXES)
        ]
        self._files: dict[str, Path] = {}
        for path in sorted(files, key=lambda path: (len(path.parts), path), reverse=True):
            parts = path.absolute().with_suffix("").parts
            self._files |= {"/".join(parts[start:]).lower(): path for start in range(len(parts))}

    def image(self, texture: str) -> Image | None:
        name = texture.lower().replace("\\", "/")
        names = [name, *[start + name[1:] for start in _SPELLINGS.get(name[:1], ())]]
        return next((load_image(str(self._files[each].absolute())) for each in names if each in self._files), None)


def material_for(texture: Texture, folder: ImageFolder | None, made: list[ID]) -> Material:
    """The file's own material of that name, as it is, or else a new one, which is added to ``made``."""
    if material := bpy.data.materials.get((texture.material, None)):
        return material
    material = wall_material(texture.material)
    made.append(material)
    mark = crc32(texture.name.encode())
    tint = hsv_to_rgb(mark % 256 / 256, 0.25, 0.3 + (mark >> 8) % 256 / 640)
    material.diffuse_color = SKY_COLOUR if texture.sky else (*tint, 1)
    if image := folder and folder.image(texture.name):
        made += [] if image.users else [image]
        _show(material, image)
    return material


def image_of(material: Material) -> Image | None:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return next((node.image for node in nodes if node.type == "TEX_IMAGE" and node.image), None)


def size_in_pixels(material: Material) -> tuple[int, int]:
    image = image_of(material)
    return image.size[:] if image and all(image.size) else _USUAL_SIZE


def _show(material: Material, image: Image) -> None:
    if not material.node_tree:
        material.use_nodes = True
    nodes = material.node_tree.nodes
    shader, texture = next(node for node in nodes if node.type == "BSDF_PRINCIPLED"), nodes.new("ShaderNodeTexImage")
    shader.inputs["Roughness"].default_value = 1
    texture.image, texture.location = image, (-300, 300)
    material.node_tree.links.new(texture.outputs["Color"], shader.inputs["Base Color"])
