"""Cel materials and the ink outline. They need no lamps, and look alike in Cycles and EEVEE."""

from __future__ import annotations

from typing import Any, cast

import bpy
from bpy.types import Material, Node, NodeSocket, NodeTree, Object

from ..engine.cast.colours import INK, Colour, parse_colour, shade_of, to_linear
from .typed import custom_properties

# Toward the light, in world space: high on the camera's right, so a side view's face is lit.
LIGHT = (0.3, -0.75, 0.59)
_SHADE_BELOW = 0.1
_SHADE = "Shade"
_OUTLINE_MARK = "c4c_outline"
PAINT = "c4c_paint"  # on a material of our cast: how its colour is worked out
RESTYLED_FROM = "c4c_original"  # on a cel copy: the material that an export writes


def cel_material(name: str, colour: Colour | str) -> Material:
    """A new material of two flat tones. A colour is sRGB from 0 to 1, a hex code or a name."""
    material, tree, output = _blank_material(name)
    lit = light_test(tree, _SHADE_BELOW)
    tones = _node(tree, "ShaderNodeMixShader", -100)
    tree.links.new(lit, tones.inputs[0])
    # The lit tone comes first, because Blender's own glTF exporter takes the first that it finds.
    for socket, label in ((2, "Lit"), (1, _SHADE)):
        tone = _node(tree, "ShaderNodeEmission", -300)
        tone.label, tone.location.y = label, -130.0 * socket
        tree.links.new(tone.outputs[0], tones.inputs[socket])
    tree.links.new(tones.outputs[0], output.inputs[0])
    set_colour(material, colour)
    return material


def flat_material(name: str, colour: Colour | str) -> Material:
    """A new material that renders as exactly this colour from every side."""
    material, tree, output = _blank_material(name)
    tree.links.new(_node(tree, "ShaderNodeEmission", -100).outputs[0], output.inputs[0])
    set_colour(material, colour)
    return material


def set_colour(material: Material, colour: Colour | str) -> None:
    """Changes a cel or flat material, and the colour that the solid view and exports use."""
    lit = parse_colour(colour) if isinstance(colour, str) else colour
    material.diffuse_color = _rgba(lit)
    for node in nodes_of(material, "EMISSION"):
        set_value(node.inputs[0], _rgba(shade_of(lit) if node.label == _SHADE else lit))


def add_slot(obj: Object, material: Material | None) -> None:
    cast(bpy.types.Mesh | bpy.types.Curve, obj.data).materials.append(material)


def add_outline(obj: Object, width: float) -> bpy.types.Modifier:
    """Draws ink round a mesh. Call it after giving the mesh its materials and other modifiers."""
    add_slot(obj, _outline_material())
    hull = cast(bpy.types.SolidifyModifier, obj.modifiers.new("Outline", "SOLIDIFY"))
    hull.thickness = width
    hull.offset = 1.0
    hull.use_flip_normals = True
    hull.use_rim = False
    hull.material_offset = len(obj.material_slots)  # Blender clamps it to the last slot
    return hull


def is_outline(modifier: bpy.types.Modifier) -> bool:
    return isinstance(modifier, bpy.types.SolidifyModifier) and modifier.use_flip_normals


def _outline_material() -> Material:
    for each in bpy.data.materials:
        if _OUTLINE_MARK in custom_properties(each) and not each.library:
            return each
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


def _blank_material(name: str) -> tuple[Material, NodeTree, Node]:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:
        material.use_nodes = True
    material.roughness = 1.0
    material.specular_intensity = 0.0
    light_nothing(material)
    tree = tree_of(material)
    tree.nodes.clear()
    return material, tree, _node(tree, "ShaderNodeOutputMaterial", 100)


def light_nothing(material: Material) -> None:
    if cycles := getattr(material, "cycles", None):  # absent while the Cycles add-on is off
        cycles.emission_sampling = "NONE"


def tree_of(material: Material) -> bpy.types.ShaderNodeTree:
    assert material.node_tree is not None
    return material.node_tree


def set_value(socket: NodeSocket, value: object) -> None:
    cast(Any, socket).default_value = value  # each kind of socket has one of its own type


def light_test(tree: NodeTree, shade_below: float) -> NodeSocket:
    """1 where the surface faces the light, and 0 in the shade."""
    facing = _node(tree, "ShaderNodeVectorMath", -700, operation="DOT_PRODUCT")
    set_value(facing.inputs[1], LIGHT)
    lit = _node(tree, "ShaderNodeMath", -500, operation="GREATER_THAN")
    set_value(lit.inputs[1], shade_below)
    tree.links.new(_node(tree, "ShaderNodeNewGeometry", -900).outputs[1], facing.inputs[0])
    tree.links.new(facing.outputs[1], lit.inputs[0])
    return lit.outputs[0]


def _node(tree: NodeTree, kind: str, x: float, operation: str = "") -> Node:
    node = tree.nodes.new(kind)
    node.location = (x, 0.0)
    if operation:
        cast(Any, node).operation = operation
    return node


def _rgba(colour: Colour) -> tuple[float, float, float, float]:
    return (*to_linear(colour), 1.0)


def colour_from(material: Material, source: Node) -> None:
    """Has a node give a flat material its colour."""
    tree_of(material).links.new(source.outputs[0], nodes_of(material, "EMISSION")[0].inputs[0])


def see_through(material: Material, opacity: NodeSocket | float) -> None:
    """For a flat material."""
    tree, (output,) = tree_of(material), nodes_of(material, "OUTPUT_MATERIAL")
    surface = nodes_of(material, "EMISSION")[0].outputs[0]
    tree.links.new(with_opacity(tree, surface, opacity), output.inputs[0])
    material.surface_render_method = "BLENDED"


def with_opacity(tree: NodeTree, surface: NodeSocket, opacity: NodeSocket | float) -> NodeSocket:
    clear = _node(tree, "ShaderNodeBsdfTransparent", -100)
    blend = _node(tree, "ShaderNodeMixShader", 100)
    clear.location.y = blend.location.y = 150
    if isinstance(opacity, float):
        set_value(blend.inputs[0], opacity)
    else:
        tree.links.new(opacity, blend.inputs[0])
    tree.links.new(clear.outputs[0], blend.inputs[1])
    tree.links.new(surface, blend.inputs[2])
    return blend.outputs[0]


def nodes_of(material: Material, kind: str) -> list[Node]:
    """By type, since node names are translated."""
    tree = material.node_tree
    return [node for node in tree.nodes if node.type == kind] if tree else []
