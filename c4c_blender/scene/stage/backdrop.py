"""The user's picture as a background, packed into the file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Image, Material, Mesh

from ...engine.arrays import Floats
from ...engine.cast.colours import Colour, to_linear
from ...engine.files.pictures import PictureFile
from ...engine.problems import refuse
from ...engine.staging.painting import Area
from ...engine.staging.setting import MIRRORED
from ..materials import flat_material, nodes_of, set_value, tree_of
from ..typed import custom_properties

_FILE = "c4c_background"  # on a packed picture: its file, as the scene's timeline has it
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.5 + MIRRORED)
# For each EXIF orientation: whether across and up change places, and then the sign of each.
_STORED_AS = {
    1: (False, 1, 1),
    2: (False, -1, 1),
    3: (False, -1, -1),
    4: (False, 1, -1),
    5: (True, -1, -1),
    6: (True, -1, 1),
    7: (True, 1, 1),
    8: (True, 1, -1),
}


def check_picture(picture: PictureFile) -> None:
    """Refuses one that Blender cannot decode, and leaves nothing in the file."""
    bpy.data.images.remove(_loaded(picture))


@contextmanager
def at_hand(name: str) -> Iterator[str]:
    """A place's name, or a copy of its packed picture if the .blend has parted from that file."""
    packed = next((each.packed_file for each in _images_from(name)), None)
    if packed is None or Path(name).exists():
        yield name
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder) / PureWindowsPath(name).name
        copy.write_bytes(cast(bytes, packed.data))
        yield str(copy)
        for image in _images_from(str(copy)):
            custom_properties(image)[_FILE] = image.filepath_raw = name


def _images_from(name: str) -> list[Image]:
    path = str(Path(name))
    return [each for each in bpy.data.images if custom_properties(each).get(_FILE) in (name, path)]


def picture_corners(area: Area) -> Floats:
    """A little outside the picture, where it is mirrored."""
    low, high = np.reshape(area, (2, 2))
    return np.asarray((low + high) / 2 + _CORNERS * (high - low))


def picture_mesh(name: str, picture: PictureFile, corners: Floats, tint: Colour) -> Mesh:
    image = _loaded(picture)
    image.pack()
    custom_properties(image)[_FILE] = str(picture.path)
    material = _material(name, image, tint)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners.tolist(), [], [range(4)])
    swapped, across, up = _STORED_AS[picture.orientation]
    stored = (_CORNERS[:, ::-1] if swapped else _CORNERS) * (across, up) + 0.5
    mesh.uv_layers.new().uv.foreach_set("vector", stored.astype(np.float32).ravel())
    mesh.materials.append(material)
    return mesh


def _loaded(picture: PictureFile) -> Image:
    try:
        image = bpy.data.images.load(str(picture.path.absolute()))
        if image.size[0]:
            return image
        bpy.data.images.remove(image)
    except RuntimeError:
        pass  # its way to say the same
    says, fix = "Blender cannot read this picture", "save it again as a PNG or JPEG"
    raise refuse("bad-picture", says, fix, source=str(picture.path))


def _material(name: str, image: Image, tint: Colour) -> Material:
    """White paper shows where the picture is transparent."""
    material = flat_material(name, "#d8dce4")
    tree = tree_of(material)
    texture = tree.nodes.new("ShaderNodeTexImage")
    sampler = cast(bpy.types.ShaderNodeTexImage, texture)
    sampler.image, sampler.extension = image, "MIRROR"
    paper, light = tree.nodes.new("ShaderNodeMixRGB"), tree.nodes.new("ShaderNodeMixRGB")
    cast(Any, light).blend_type = "MULTIPLY"
    set_value(paper.inputs[1], (1.0, 1.0, 1.0, 1.0))
    set_value(light.inputs[0], 1.0)
    set_value(light.inputs[2], (*to_linear(tint), 1.0))
    texture.location, paper.location, light.location = (-850, 0), (-550, 0), (-330, 0)
    tree.links.new(texture.outputs[1], paper.inputs[0])
    tree.links.new(texture.outputs[0], paper.inputs[2])
    tree.links.new(paper.outputs[0], light.inputs[1])
    tree.links.new(light.outputs[0], nodes_of(material, "EMISSION")[0].inputs[0])
    tree.nodes.active = texture
    return material
