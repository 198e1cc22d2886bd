"""Captions as text objects, so that any Blender render shows them and anyone can edit them.

A text object breaks or lacks the letters of several scripts, and those captions are pictures.
"""

from __future__ import annotations

import json
import re
import zlib
from typing import Any, NamedTuple, cast

import bpy
from bpy.types import Image, Material, Mesh, Object, Scene, TextCurve, VectorFont

from ...engine.cast.colours import INK, Colour, to_linear
from ...engine.packs_folder import PACKS
from ...engine.staging.subtitles import LINE_HEIGHT, OUTLINE
from ..materials import colour_from, flat_material, see_through, set_value, tree_of
from ..typed import custom_properties
from .screen import sheet

SUBTITLES = "c4c_subtitles"
WORDS = "text"  # on a caption. Changing it rewords one that is a picture
_WRITTEN = "c4c_written"  # on the subtitles: a checksum of what we wrote there
_PART = "c4c_caption"
_OURS = "c4c_lettering"  # on the font and the materials that captions share
_FONT = PACKS / "fonts" / "captions.woff2"
_IN_FONT = re.compile(
    "[\n -~\xa0-\xac\xae-\u0148\u014a-\u017f\u018f\u01a0\u01a1\u01af\u01b0\u0218-\u021b\u0259"
    "\u0384-\u03ce\u0400-\u045f\u0490\u0491\u1ea0-\u1ef9\u2010-\u2026€]*"
)
_EM = 0.721  # the size of this font's letters, in a text object of size 1
_FACING = 0.85  # the bevel, which is the outline, slopes by 45 degrees


class Part(NamedTuple):
    """Which card of which caption an object is."""

    written: str  # the script's words
    number: int  # among the captions with those words
    card: int
    texts: list[str]  # of all the caption's cards, as they were made


def can_be_text(text: str) -> bool:
    return bool(_IN_FONT.fullmatch(text))


def text_curve(name: str, size: float, width: float, colour: Colour, from_top: bool) -> TextCurve:
    """Outlined and centred. Words that are typed later wrap at `width`."""
    text = cast(TextCurve, bpy.data.curves.new(name, "FONT"))
    text.font, text.size, text.space_line = _font(), size / _EM, LINE_HEIGHT * _EM
    text.align_x, text.align_y = "CENTER", "TOP_BASELINE" if from_top else "BOTTOM_BASELINE"
    text.space_word = 1.15
    text.resolution_u, text.bevel_resolution, text.bevel_depth = 2, 0, OUTLINE * size
    text.text_boxes[0].x, text.text_boxes[0].width = -width / 2, width
    text.materials.append(_letters_material(colour))
    return text


def lettered_mesh(name: str, png: bytes, size: tuple[float, float], foot: float) -> Mesh:
    mesh = sheet(name, -size[0] / 2, foot, *size)
    material = flat_material(name, "#ffffff")
    picture = tree_of(material).nodes.new("ShaderNodeTexImage")
    sampler = cast(bpy.types.ShaderNodeTexImage, picture)
    sampler.image, sampler.extension = packed_image(name, png), "EXTEND"
    picture.location = (-450, 0)
    colour_from(material, picture)
    see_through(material, picture.outputs[1])
    mesh.materials.append(material)
    return mesh


def packed_image(name: str, png: bytes) -> Image:
    image = bpy.data.images.new(name, 1, 1, alpha=True)
    image.pack(data=cast(str, png), data_len=len(png))
    image.source, image.filepath_raw = "FILE", f"//captions/{zlib.crc32(png):08x}.png"
    return image


def part_of(obj: Object) -> Part | None:
    stored = custom_properties(obj).get(_PART)
    return None if stored is None else Part(*json.loads(stored))


def note_part(obj: Object, part: Part) -> None:
    if part != part_of(obj):
        custom_properties(obj)[_PART] = json.dumps(part)
    text = custom_properties(obj)[WORDS] = part.texts[part.card]
    if isinstance(obj.data, TextCurve) and obj.data.body != text:
        obj.data.body = text


def words_on(obj: Object, part: Part) -> str:
    """As the user has left them."""
    made = part.texts[part.card]
    if isinstance(obj.data, TextCurve) and obj.data.body != made:
        return obj.data.body
    return str(custom_properties(obj).get(WORDS, made))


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


def _font() -> VectorFont:
    for font in bpy.data.fonts:
        if _OURS in custom_properties(font) and not font.library:
            return font
    font = bpy.data.fonts.load(str(_FONT))
    font.pack()
    font.filepath, custom_properties(font)[_OURS] = f"//fonts/{_FONT.name}", True
    return font


def _letters_material(colour: Colour) -> Material:
    """The face of a letter has the colour, and its bevel is ink."""
    for material in bpy.data.materials:
        if custom_properties(material).get(_OURS) == str(colour) and not material.library:
            return material
    material = flat_material("Letters", colour)
    custom_properties(material)[_OURS], tree = str(colour), tree_of(material)
    kinds = ("TexCoord", "SeparateXYZ", "Math", "MixRGB")
    place, axes, facing, tones = (tree.nodes.new(f"ShaderNode{kind}") for kind in kinds)
    for column, node in enumerate((place, axes, facing, tones)):
        node.location = (200 * column - 900, 0)
    cast(Any, facing).operation = "GREATER_THAN"
    set_value(facing.inputs[1], _FACING)
    for socket, tone in ((1, INK), (2, colour)):
        set_value(tones.inputs[socket], (*to_linear(tone), 1.0))
    tree.links.new(place.outputs[1], axes.inputs[0])
    tree.links.new(axes.outputs[2], facing.inputs[0])
    tree.links.new(facing.outputs[0], tones.inputs[0])
    colour_from(material, tones)
    return material
