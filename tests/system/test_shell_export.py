"""A shaded, painted shell, exported by two runs of Blender and passed through Khronos's validator."""

from support.gltf import Gltf

PAINT = """
import sys
import bpy

for obj in bpy.data.objects:
    if obj.hammerite.kind == "AIR" and obj.name < "D":
        obj.data.shade_smooth()
        obj.data.uv_layers.new(name="UVMap")
        obj.data.uv_layers.new(name="Detail")
        for corner in obj.data.color_attributes.new("Dirt", "FLOAT_COLOR", "CORNER").data:
            corner.color = 0.5, 2, -1, 1
tree = bpy.data.materials["Brick"].node_tree
image, uv_map = next(node for node in tree.nodes if node.type == "TEX_IMAGE"), tree.nodes.new("ShaderNodeUVMap")
uv_map.uv_map = "Detail"
tree.links.new(uv_map.outputs[0], image.inputs["Vector"])
tree = bpy.data.materials["Plaster"].node_tree
dirt, shader = tree.nodes.new("ShaderNodeVertexColor"), next(node for node in tree.nodes if "Base Color" in node.inputs)
dirt.layer_name = "Dirt"
tree.links.new(dirt.outputs[0], shader.inputs["Base Color"])
bpy.ops.hammerite.export_gltf(filepath=sys.argv[-1])
"""


def test_it_is_valid_and_the_same_each_time(blender, example_blend, validate_gltf, tmp_path):
    paths = tmp_path / "first" / "level.glb", tmp_path / "second" / "level.glb"
    for path in paths:
        blender(example_blend, "--python-exit-code", "1", "--python-expr", PAINT, "--", path)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert [message for message in validate_gltf(paths[0])["issues"]["messages"] if message["severity"] <= 1] == []
    gltf = Gltf(paths[0])
    assert [0.5, 1, 0, 1] in gltf.corners(gltf.named("Cellar-col"), "COLOR_0").reshape(-1, 4).round(4).tolist()
    (brick,) = [each for each in gltf.document["materials"] if each["name"] == "Brick"]
    assert brick["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] == 2
