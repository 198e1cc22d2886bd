"""Captions as pictures that hang in front of the cameras, so any Blender render shows them.

Text strips would need a second scene, as a scene cannot be a strip in its own sequencer, and text
objects break the letters of several scripts.
"""

from __future__ import annotations

import zlib
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Image, Material, Mesh, Object, Scene

from ..materials import colour_from, flat_material, see_through, tree_of
from ..typed import custom_properties

SUBTITLES = "c4c_subtitles"
_WRITTEN = "c4c_written"  # on the subtitles: a checksum of what we wrote there
_SIZE = "c4c_pixels"
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))


def caption_mesh(name: str, png: bytes, size: tuple[float, float]) -> Mesh:
    """A unit square, standing on the middle of its lower edge, that shows a packed PNG file.

    `size` is how many pixels of the picture it is to cover.
    """
    image = bpy.data.images.new(name, 1, 1, alpha=True)
    image.pack(data=cast(str, png), data_len=len(png))
    image.source, image.filepath_raw = "FILE", f"//captions/{zlib.crc32(png):08x}.png"
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(x - 0.5, y, 0.0) for x, y in _CORNERS], [], [range(4)])
    mesh.uv_layers.new().data.foreach_set("uv", [each for uv in _CORNERS for each in uv])
    mesh.materials.append(_material(name, image))
    custom_properties(mesh)[_SIZE] = size
    return mesh


def hang_caption(
    scene: Scene, camera: Object, edge: float, from_top: bool, layer: int, caption: Object
) -> None:
    """`edge` is the share of the picture's height that is under its foot, or under its top."""
    width, height = scene.render.resolution_x, scene.render.resolution_y
    lens = camera.data
    assert isinstance(lens, bpy.types.Camera) and caption.data is not None
    across, up = custom_properties(caption.data)[_SIZE]
    depth = lens.clip_start * (2 + 0.05 * layer)
    corners = np.array(cast(Any, lens).view_frame(scene=scene))
    nearer = 1.0 if lens.type == "ORTHO" else depth / -corners[0][2]
    (left, bottom, _), (right, _, _) = nearer * corners.min(axis=0), nearer * corners.max(axis=0)
    pixel = (right - left) / width
    # On whole pixels, or the letters blur.
    x, y = (width + (width - round(across)) % 2) / 2, round(height * edge - up * from_top)
    caption.parent = camera
    caption.location = (left + x * pixel, bottom + y * pixel, -depth)
    caption.scale = (across * pixel, up * pixel, 1.0)


def keep_subtitles(scene: Scene, srt: str) -> list[str]:
    """Keeps the .srt in the file as a text. Once that is edited there it stays, and is listed."""
    text = custom_properties(scene).get(SUBTITLES)
    if not isinstance(text, bpy.types.Text):
        if not srt:
            return []
        custom_properties(scene)[SUBTITLES] = text = bpy.data.texts.new(f"{scene.name}.srt")
    elif custom_properties(text).get(_WRITTEN, _checksum(text)) != _checksum(text):
        return [f"your changes to the subtitles `{text.name}`, with their old times"]
    text.from_string(srt)
    custom_properties(text)[_WRITTEN] = _checksum(text)
    return []


def srt_of(scene: Scene) -> str:
    """Empty for a scene with no captions."""
    text = custom_properties(scene).get(SUBTITLES)
    return text.as_string() if isinstance(text, bpy.types.Text) else ""


def _checksum(text: bpy.types.Text) -> str:
    return f"{zlib.crc32(text.as_string().encode()):08x}"


def _material(name: str, image: Image) -> Material:
    material = flat_material(name, "#ffffff")
    picture = tree_of(material).nodes.new("ShaderNodeTexImage")
    picture.location = (-450, 0)
    colour_from(material, picture)
    see_through(material, picture.outputs[1])
    assert isinstance(picture, bpy.types.ShaderNodeTexImage)
    picture.image, picture.extension = image, "EXTEND"
    return material
