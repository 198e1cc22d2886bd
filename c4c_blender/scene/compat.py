"""Everything that differs between Blender versions. The stubs are 4.2's, so later names are Any."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

import bpy
from bpy.types import Node, NodeTree, Scene

_SLOTTED_ACTIONS = bpy.app.version >= (4, 4, 0)


def fcurves(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    """Every curve of an action, in all of its slots."""
    return [curve for curves in curve_lists(action) for curve in curves]


def curve_lists(action: bpy.types.Action) -> list[Sequence[bpy.types.FCurve]]:
    """Those of each slot, left unread."""
    slotted: Any = action
    if not _SLOTTED_ACTIONS:
        return [slotted.fcurves]
    strips = (strip for layer in slotted.layers for strip in layer.strips)
    return [bag.fcurves for strip in strips for bag in strip.channelbags]


def curve_holder(action: bpy.types.Action, owner: bpy.types.ID) -> Any:
    """What has the `fcurves` and `groups` that animate `owner`, made if it is not there yet."""
    slotted: Any = action
    if not _SLOTTED_ACTIONS:
        slotted.id_root = owner.id_type
        return action
    slot = slotted.slots[0] if slotted.slots else slotted.slots.new(owner.id_type, owner.name)
    layer = slotted.layers[0] if slotted.layers else slotted.layers.new("Layer")
    strip = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True)


def slot_of(user: bpy.types.AnimData | bpy.types.NlaStrip) -> object:
    return getattr(user, "action_slot", None)


def slot_for(action: bpy.types.Action, name: str, owner: bpy.types.Object) -> object:
    """The slot that was made for the object of this name, or else the one that keys most of it."""
    bags = (b for it in getattr(action, "layers", ()) for s in it.strips for b in s.channelbags)

    def merit(bag: Any) -> tuple[bool, int]:
        paths = (it.data_path for it in bag.fcurves)
        own = sum(it.startswith("pose.") == bool(owner.pose) for it in paths)
        return bag.slot.name_display == name, own

    fitting = (it for it in bags if it.slot.target_id_type in ("OBJECT", "UNSPECIFIED"))
    return getattr(max(fitting, key=merit, default=None), "slot", None)


def set_action(
    user: bpy.types.AnimData | bpy.types.NlaStrip,
    action: bpy.types.Action | None,
    slot: object = None,
) -> None:
    """Give an action to animation data or an NLA strip. With slots, it needs one to play."""
    user.action = action
    if slots := getattr(action, "slots", None):
        cast(Any, user).action_slot = slot or slot_of(user) or slots[0]


def node_inputs(modifier: bpy.types.NodesModifier) -> list[tuple[Any, str, Any]]:
    """Each input's holder, its name there for `set_pointer`, and its value."""
    inputs = getattr(getattr(modifier, "properties", None), "inputs", None)
    if inputs is None:
        stored = cast(Any, modifier).items() if bpy.app.version < (5, 2) else ()
        return [(modifier, name, value) for name, value in stored]
    sockets = (getattr(inputs, prop.identifier) for prop in inputs.bl_rna.properties)
    return [(socket, "value", socket.value) for socket in sockets if hasattr(socket, "value")]


def set_pointer(holder: Any, name: str, value: bpy.types.ID) -> None:
    if hasattr(holder, name):
        setattr(holder, name, value)
    else:
        holder[name] = value


def select_bone(bone: bpy.types.PoseBone, selected: bool) -> None:
    cast("bpy.types.Bone", bone if hasattr(bone, "select") else bone.bone).select = selected


def eevee_engine() -> str:
    return "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"


def compositors_of(scene: Scene) -> list[NodeTree]:
    """The node trees that a render of the scene passes through."""
    if hasattr(scene, "compositor_effects"):
        trees = [each.node_group for each in scene.compositor_effects if each.enable_for_render]
    elif bpy.app.version >= (5, 0):
        trees = [cast(Any, scene).compositing_node_group]
    else:
        trees = [scene.node_tree] if scene.use_nodes else []
    return [tree for tree in trees if tree is not None and scene.render.use_compositing]


def blank_compositor(scene: Scene) -> tuple[Any, Any]:
    """Empties the scene's compositor. Returns its tree and the socket that takes the picture."""
    if bpy.app.version < (5, 0):
        scene.use_nodes = True
        assert scene.node_tree is not None
        scene.node_tree.nodes.clear()
        return scene.node_tree, scene.node_tree.nodes.new("CompositorNodeComposite").inputs[0]
    tree = cast(Any, bpy.data.node_groups).new("Smooth edges", "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    old = compositors_of(scene)
    if hasattr(scene, "compositor_effects"):
        scene.compositor_effects.clear()
        scene.compositor_effects.new("Smooth edges").node_group = tree
    else:
        cast(Any, scene).compositing_node_group = tree
    bpy.data.batch_remove([each for each in old if not each.users])
    return tree, tree.nodes.new("NodeGroupOutput").inputs[0]


def set_edge_threshold(anti_aliasing_node: Node, threshold: float) -> None:
    if len(anti_aliasing_node.inputs) > 1:
        cast(Any, anti_aliasing_node.inputs[1]).default_value = threshold
    else:
        cast(Any, anti_aliasing_node).threshold = threshold


def replace_alpha(set_alpha_node: Node) -> None:
    if hasattr(set_alpha_node, "mode"):
        set_alpha_node.mode = "REPLACE_ALPHA"
    else:
        cast(Any, set_alpha_node.inputs[2]).default_value = "Replace Alpha"


def output_format(
    file_format: str, image_settings: bpy.types.ImageFormatSettings
) -> dict[str, str]:
    """The image settings that select a file format, in the order in which to set them."""
    if not hasattr(image_settings, "media_type"):
        return {"file_format": file_format}
    return {
        "media_type": "VIDEO" if file_format == "FFMPEG" else "IMAGE",
        "file_format": file_format,
    }


def strips_of(sequence_editor: bpy.types.SequenceEditor) -> Any:
    """The sequencer's top-level strips."""
    if hasattr(sequence_editor, "strips"):
        return sequence_editor.strips
    return sequence_editor.sequences


def all_strips_of(sequence_editor: bpy.types.SequenceEditor) -> Any:
    """With those inside meta strips."""
    if hasattr(sequence_editor, "strips_all"):
        return sequence_editor.strips_all
    return sequence_editor.sequences_all


def uses_nodes(material: bpy.types.Material | None) -> bool:
    return material is not None and (bpy.app.version >= (5, 0) or bool(material.use_nodes))


def is_retired(property_name: str) -> bool:
    """Whether reading a property of this name draws a deprecation warning."""
    return bpy.app.version >= (5, 0) and property_name == "use_nodes"


def disable_strip_caches(sequence_editor: bpy.types.SequenceEditor) -> None:
    for kind in ("raw", "preprocessed", "composite", "final"):
        if hasattr(sequence_editor, f"use_cache_{kind}"):
            setattr(sequence_editor, f"use_cache_{kind}", False)


def set_strip_length(strip: bpy.types.Sequence, frames: int) -> None:
    setattr(strip, "duration" if hasattr(strip, "duration") else "frame_final_duration", frames)


def new_text_strip(
    strips: bpy.types.SequencesTopLevel, name: str, channel: int, frame: int, frames: int
) -> Any:
    extent = {"length": frames} if bpy.app.version >= (5, 0) else {"frame_end": frame + frames}
    new: Any = strips.new_effect
    return new(name=name, type="TEXT", channel=channel, frame_start=frame, **extent)


def centre_text(strip: bpy.types.Sequence, height: float) -> None:
    """Centres a text strip across the picture, and about this share of its height."""
    anchors = ("anchor_x", "anchor_y") if hasattr(strip, "anchor_y") else ("align_x", "align_y")
    for anchor in anchors:
        setattr(strip, anchor, "CENTER")
    cast(Any, strip).location = (0.5, height)


def move_strip(strip: bpy.types.Sequence, frame: int) -> None:
    setattr(strip, "content_start" if hasattr(strip, "content_start") else "frame_start", frame)


def frames_of(strip: bpy.types.Sequence) -> tuple[int, int]:
    """A sequencer strip's first frame, and the one after its last."""
    if hasattr(strip, "left_handle"):
        return strip.left_handle, cast(Any, strip).right_handle
    return strip.frame_final_start, strip.frame_final_end


def source_frames_of(strip: Any) -> tuple[float, float]:
    """The frame on which a strip's file would start with no trim, and how many it would last."""
    names = ("frame_start", "frame_duration", "animation_offset_start", "animation_offset_end")
    if hasattr(strip, "content_start"):
        names = ("content_start", "content_duration", "content_trim_start", "content_trim_end")
    start, frames, before, after = (getattr(strip, name) for name in names)
    return start - before, before + frames + after
