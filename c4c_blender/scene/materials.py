"""Cel materials and the ink outline. They need no lamps, and look alike in Cycles and EEVEE."""

from __future__ import annotations

from typing import Any

import bpy

from ..engine.cast.colours import INK, Colour, parse_colour, shade_of, to_linear

# Toward the light, in world space: high on the camera's right, so a side view's face is lit.
LIGHT = (0.3, -0.75, 0.59)
_SHADE_BELOW = 0.1
_SHADE = "Shade"
_OUTLINE_MARK = "c4c_outline"


def cel_material(
    name: str, colour: Colour | str, shade: Colour | str | None = None
) -> bpy.types.Material:
    """A new material of two flat tones. A colour is sRGB from 0 to 1, a hex code or a name."""
    material, tree, output = _blank_material(name)
    facing = _node(tree, "ShaderNodeVectorMath", -700, operation="DOT_PRODUCT")
    facing.inputs[1].default_value = LIGHT
    lit = _node(tree, "ShaderNodeMath", -500, operation="GREATER_THAN")
    lit.inputs[1].default_value = _SHADE_BELOW
    tones = _node(tree, "ShaderNodeMixShader", -100)
    tree.links.new(_node(tree, "ShaderNodeNewGeometry", -900).outputs[1], facing.inputs[0])
    tree.links.new(facing.outputs[1], lit.inputs[0])
    tree.links.new(lit.outputs[0], tones.inputs[0])
    # The lit tone comes first, because Blender's own glTF exporter takes the first that it finds.
    for socket, label in ((2, "Lit"), (1, _SHADE)):
        tone = _node(tree, "ShaderNodeEmission", -300)
        tone.label, tone.location.y = label, -130.0 * socket
        tree.links.new(tone.outputs[0], tones.inputs[socket])
    tree.links.new(tones.outputs[0], output.inputs[0])
    set_colour(material, colour, shade)
    return material


def flat_material(name: str, colour: Colour | str) -> bpy.types.Material:
    """A new material that renders as exactly this colour from every side."""
    material, tree, output = _blank_material(name)
    tree.links.new(_node(tree, "ShaderNodeEmission", -100).outputs[0], output.inputs[0])
    set_colour(material, colour)
    return material


def set_colour(material: Any, colour: Colour | str, shade: Colour | str | None = None) -> None:
    """Changes a cel or flat material, and the colour that the solid view and exports use."""
    lit = _as_colour(colour)
    material.diffuse_color = _rgba(lit)
    # By type and label, since node names are translated.
    for node in material.node_tree.nodes:
        if node.type == "EMISSION":
            tone = _as_colour(shade or shade_of(lit)) if node.label == _SHADE else lit
            node.inputs[0].default_value = _rgba(tone)


def add_outline(obj: Any, width: float) -> bpy.types.Modifier:
    """Draws ink round a mesh. Call it after giving the mesh its materials and other modifiers."""
    obj.data.materials.append(_outline_material())
    hull = obj.modifiers.new("Outline", "SOLIDIFY")
    hull.thickness = width
    hull.offset = 1.0
    hull.use_flip_normals = True
    hull.use_rim = False
    hull.material_offset = len(obj.data.materials)  # Blender clamps it to the last slot
    modifier: bpy.types.Modifier = hull
    return modifier


def is_outline(modifier: bpy.types.Modifier) -> bool:
    return isinstance(modifier, bpy.types.SolidifyModifier) and modifier.use_flip_normals


def _outline_material() -> bpy.types.Material:
    materials: Any = bpy.data.materials
    ours: list[bpy.types.Material] = [
        it for it in materials if _OUTLINE_MARK in it and not it.library
    ]
    if ours:
        return ours[0]
    material, tree, output = _blank_material("C4C outline")
    sides = _node(tree, "ShaderNodeMixShader", -100)
    backfacing = _node(tree, "ShaderNodeNewGeometry", -700).outputs[6]
    tree.links.new(backfacing, sides.inputs[0])
    tree.links.new(_node(tree, "ShaderNodeEmission", -500).outputs[0], sides.inputs[1])
    tree.links.new(_node(tree, "ShaderNodeBsdfTransparent", -300).outputs[0], sides.inputs[2])
    tree.links.new(sides.outputs[0], output.inputs[0])
    set_colour(material, INK)
    material.use_backface_culling = True
    # The solid view shows both sides of a face, so an opaque hull would hide the character there.
    material.diffuse_color = (*to_linear(INK), 0.0)
    material[_OUTLINE_MARK] = True
    return material


def _blank_material(name: str) -> tuple[bpy.types.Material, Any, Any]:
    material: Any = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    material.roughness = 1.0
    material.specular_intensity = 0.0
    if hasattr(material, "cycles"):  # absent while the Cycles add-on is off
        material.cycles.emission_sampling = "NONE"
    tree = material.node_tree
    tree.nodes.clear()
    return material, tree, _node(tree, "ShaderNodeOutputMaterial", 100)


def _node(tree: Any, kind: str, x: float, operation: str = "") -> Any:
    node = tree.nodes.new(kind)
    node.location = (x, 0.0)
    if operation:
        node.operation = operation
    return node


def _as_colour(colour: Colour | str) -> Colour:
    return parse_colour(colour) if isinstance(colour, str) else colour


def _rgba(colour: Colour) -> tuple[float, float, float, float]:
    return (*to_linear(colour), 1.0)
