"""Captions as pictures that hang in front of the cameras, so any Blender render shows them.

Text strips would need a second scene, as a scene cannot be a strip in its own sequencer, and text
objects break the letters of several scripts.
"""

from __future__ import annotations

from typing import Any

import bpy

from ..materials import flat_material

_SUBTITLES = "c4c_subtitles"
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))


def caption_mesh(name: str, png: bytes) -> Any:
    """A unit square, standing on the middle of its lower edge, that shows a packed PNG file."""
    image: Any = bpy.data.images.new(name, 1, 1, alpha=True)
    image.pack(data=png, data_len=len(png))
    image.source, image.filepath_raw = "FILE", f"//captions/{bpy.path.clean_name(image.name)}.png"
    mesh: Any = bpy.data.meshes.new(name)
    mesh.from_pydata([(x - 0.5, y, 0.0) for x, y in _CORNERS], [], [range(4)])
    mesh.uv_layers.new().data.foreach_set("uv", [each for uv in _CORNERS for each in uv])
    mesh.materials.append(_material(name, image))
    return mesh


def hang_caption(
    scene: Any, mesh: Any, camera: Any, size: tuple[float, float], bottom: float, layer: int
) -> Any:
    """An object that covers `size` pixels of the camera's picture, `bottom` pixels up."""
    width, height = scene.render.resolution_x, scene.render.resolution_y
    pixel = camera.data.ortho_scale / max(width, height)
    caption: Any = bpy.data.objects.new(mesh.name, mesh)
    caption.parent = camera
    # On whole pixels, or the letters blur.
    offset = 0.5 * ((width - round(size[0])) % 2)
    depth = camera.data.clip_start * (2 + 0.05 * layer)
    caption.location = (offset * pixel, (round(bottom) - height / 2) * pixel, -depth)
    caption.scale = (size[0] * pixel, size[1] * pixel, 1.0)
    return caption


def keep_subtitles(scene: Any, srt: str) -> None:
    """Keeps the .srt in the file as a text, which can be edited there."""
    if srt:
        scene[_SUBTITLES] = text = bpy.data.texts.new(f"{scene.name}.srt")
        text.from_string(srt)


def srt_of(scene: Any) -> str:
    """Empty for a scene with no captions."""
    text = scene.get(_SUBTITLES)
    return str(text.as_string()) if isinstance(text, bpy.types.Text) else ""


def _material(name: str, image: Any) -> Any:
    material: Any = flat_material(name, "#ffffff")
    tree = material.node_tree
    nodes = {node.type: node for node in tree.nodes}
    picture, clear, blend = (
        tree.nodes.new(f"ShaderNode{kind}") for kind in ("TexImage", "BsdfTransparent", "MixShader")
    )
    picture.image, picture.extension = image, "EXTEND"
    picture.location, clear.location, blend.location = (-450, 0), (-100, 150), (100, 150)
    tree.links.new(picture.outputs[0], nodes["EMISSION"].inputs[0])
    sources = (picture.outputs[1], clear.outputs[0], nodes["EMISSION"].outputs[0])
    for source, target in zip(sources, blend.inputs, strict=True):
        tree.links.new(source, target)
    tree.links.new(blend.outputs[0], nodes["OUTPUT_MATERIAL"].inputs[0])
    material.surface_render_method = "BLENDED"
    return material
