"""Makes someone else's character look like one of ours, and need no lamps."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Curve, Material, Mesh, Node, NodeSocket, NodeTree, Object, Scene

from .. import materials
from ..rigs.skin import meshes_of
from ..shown import shown_with
from ..stage.daylight import DAYLIGHT, add_sun, needs_light
from ..stage.render_settings import LIT_SAMPLES, use_samples
from ..stage.upkeep import key_on

_OUTLINE = 0.0055  # of the character's size
_WELD = 1e-5
_SHADE = (0.62, 0.58, 0.74, 1.0)  # multiplies the colour, in linear light
_SHADE_BELOW = 0.22
_PLAIN = (0.6, 0.6, 0.66, 1.0)
_SUNS = ((materials.LIGHT, 2.2), ((-0.5, -0.85, 0.1), 1.2))  # the way to each, and its strength
_MARK = "c4c_toon"
_SHADERS = ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "BSDF_TOON", "BSDF_GLOSSY", "EMISSION", "GROUP")


def restyle(armature: Object) -> None:
    """Gives all that goes with the armature cel copies of its materials, and an outline.

    A mesh that has an outline already, as our cast's do, marks the character as styled.
    """
    meshes = meshes_of(armature)
    if any(materials.is_outline(each) for mesh in meshes for each in mesh.modifiers):
        return
    size = _spread(meshes)
    restyle_objects([*dict.fromkeys([*meshes, *shown_with(armature)])], size, _OUTLINE * size)


def restyle_objects(things: Sequence[Object], size: float, ink: float) -> None:
    """`size` is how large they are together, and `ink` is the outline's width."""
    copies: dict[Material | None, Material] = {}
    cages = {cage for obj in things for cage in _cages_of(obj)}
    for obj in things:
        if not isinstance(obj.data, Mesh | Curve):
            continue
        originals = [slot.material for slot in obj.material_slots] or [None]
        obj.data = obj.data.copy()
        if not obj.material_slots:
            materials.add_slot(obj, None)
        for slot, original in zip(obj.material_slots, originals, strict=True):
            if original not in copies:
                copies[original] = _cel_copy(original)
            slot.material = copies[original]
        # An outline would show through hair cards and lashes as a solid sheet.
        if obj not in cages and all(copies[it][_MARK] == "solid" for it in originals):
            scale = float(np.mean(np.abs(obj.matrix_world.to_scale()[:]))) or 1.0
            # Importers split a mesh at its seams, where a hull would crack.
            weld = cast(bpy.types.WeldModifier, obj.modifiers.new("Join seams", "WELD"))
            weld.merge_threshold = _WELD * size / scale
            materials.add_outline(obj, ink / scale)


def _cages_of(obj: Object) -> Iterator[Object | None]:
    """What is bound to a mesh comes loose if that mesh's faces change."""
    for modifier in obj.modifiers:
        if isinstance(modifier, bpy.types.SurfaceDeformModifier):
            yield modifier.target
        elif isinstance(modifier, bpy.types.MeshDeformModifier):
            yield modifier.object


def light_if_needed(scene: Scene, armatures: Sequence[Object]) -> None:
    """A character that keeps materials which need light gets enough samples, and lamps if none."""
    if not any(needs_light(obj) for armature in armatures for obj in shown_with(armature)):
        return
    use_samples(scene, LIT_SAMPLES)
    lamps = [key_on(obj) for obj in scene.objects if obj.type == "LIGHT"]
    # A sprite's studio has the stage's sun without its ambient light.
    unfilled = lamps == [DAYLIGHT] and not (scene.cycles and scene.cycles.use_fast_gi)
    for number, sun in enumerate(_SUNS[1:] if unfilled else () if lamps else _SUNS):
        add_sun(scene, *sun, f"lamp {number}")


def _spread(meshes: list[Object]) -> float:
    corners = [
        np.array(obj.matrix_world) @ (*corner, 1.0) for obj in meshes for corner in obj.bound_box
    ]
    return float(np.ptp(corners, axis=0).max()) if corners else 0.0


def _cel_copy(original: Material | None) -> Material:
    """The material's own nodes still give the colour, and ours shade it."""
    material = _graft_onto(original) if _shader_of(original) else None
    shader = _shader_of(material)
    if material is None or shader is None:
        material = _graft_onto(None)
        _shade(material, None, tuple(original.diffuse_color) if original else _PLAIN, None)
        return material
    material[materials.RESTYLED_FROM] = original
    colour: Any = _colour_input(shader)  # a colour socket, which has a value
    alpha = next((each for each in shader.inputs if each.identifier == "Alpha"), None)
    _shade(material, _source(colour), tuple(colour.default_value), _source(alpha))
    return material


def _shader_of(material: Material | None) -> Node | None:
    """The nearest node to the output that takes a surface colour."""
    tree = material.node_tree if material else None
    waiting: list[Node | None] = (
        [tree.get_output_node("ALL") or tree.get_output_node("EEVEE")] if tree else []
    )
    seen = set()
    while waiting:
        node = waiting.pop(0)
        if node is None or node in seen:
            continue
        seen.add(node)
        if node.type in _SHADERS and _colour_input(node) is not None:
            return node
        waiting += [link.from_node for each in node.inputs for link in each.links]
    return None


def _colour_input(node: Node) -> NodeSocket | None:
    return next((each for each in node.inputs if each.type == "RGBA"), None)


def _source(socket: NodeSocket | None) -> NodeSocket | None:
    return socket.links[0].from_socket if socket is not None and socket.links else None


def _graft_onto(original: Material | None) -> Material:
    material = original.copy() if original else materials.cel_material("Plain", "grey")
    material.name = f"{original.name if original else 'Plain'} toon"
    material.animation_data_clear()
    materials.tree_of(material).animation_data_clear()
    materials.light_nothing(material)
    return material


def _shade(
    material: Material,
    source: NodeSocket | None,
    colour: tuple[float, ...],
    alpha: NodeSocket | None,
) -> None:
    tree = materials.tree_of(material)
    lit = materials.light_test(tree, _SHADE_BELOW)
    shaded = tree.nodes.new("ShaderNodeMixRGB")
    cast("bpy.types.ShaderNodeMixRGB", shaded).blend_type = "MULTIPLY"
    materials.set_value(shaded.inputs[0], 1.0)
    materials.set_value(shaded.inputs[2], _SHADE)
    tones = tree.nodes.new("ShaderNodeMixRGB")
    tree.links.new(lit, tones.inputs[0])
    tree.links.new(shaded.outputs[0], tones.inputs[1])
    for socket in (shaded.inputs[1], tones.inputs[2]):
        materials.set_value(socket, colour)
        if source is not None:
            tree.links.new(source, socket)
    emission = tree.nodes.new("ShaderNodeEmission")
    tree.links.new(tones.outputs[0], emission.inputs[0])
    surface = emission.outputs[0]
    if alpha is not None:
        surface = materials.with_opacity(tree, surface, alpha)
    output = tree.nodes.new("ShaderNodeOutputMaterial")
    tree.links.new(surface, output.inputs[0])
    _keep_only_what_feeds(tree, output)
    cast(bpy.types.ShaderNodeOutputMaterial, output).is_active_output = True
    material[_MARK] = "solid" if alpha is None else "cut out"


def _keep_only_what_feeds(tree: NodeTree, output: Node) -> None:
    """Removes the other nodes, and lays these out in columns."""
    depths, waiting = {output: 0}, [output]
    while waiting:
        node = waiting.pop(0)
        for link in (link for socket in node.inputs for link in socket.links):
            if link.from_node not in depths:
                depths[link.from_node] = depths[node] + 1
                waiting.append(link.from_node)
    for node in [node for node in tree.nodes if node not in depths]:
        tree.nodes.remove(node)
    for row, (node, depth) in enumerate(depths.items()):
        node.location = (-280 * depth, -120 * row)
