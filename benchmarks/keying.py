"""`bake_move` against the other ways to get keys into Blender."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from .measuring import Row, best_of, in_own_process

_FPS = 24
_BULK_CURVES = 75
_RIG_BONES = 65


def rows() -> Iterator[Row]:
    ours, bulk = in_own_process(against_bulk_write, 24_000)
    yield Row("`bake_move`, 24,000 frames / the bulk write of 75 curves", ours, bulk, at_most=1.25)
    ours, action, bvh, gltf, lean_gltf = in_own_process(against_blenders_own, 2_400)
    yield Row("Bake Action / `bake_move`, 2,400 frames", action, ours, at_least=30)
    yield Row("BVH importer / `bake_move`, 2,400 frames", bvh, ours, at_least=12)
    yield Row("glTF importer, every channel sampled / the same", gltf, ours, at_least=5)
    yield Row("glTF importer, still channels trimmed / the same", lean_gltf, ours, at_least=5)
    for name, ours_only in (("the person", True), ("a 65-bone rig", False)):
        seconds = in_own_process(rebake, ours_only)
        yield Row(f"A re-bake on {name} / a frame at 30 fps", seconds * 1e3, 1e3 / 30, "ms", 1)
    every, fewest = in_own_process(library_keys)
    yield Row("The library at 60 fps, `--keys every` / `fewest`", every, fewest, "keys", at_least=4)


def library_keys() -> list[int]:
    import bpy

    from c4c_blender.engine.language.library import library
    from c4c_blender.engine.playback.mix import Cue
    from c4c_blender.engine.timeline.recipes import MoveRecipe
    from c4c_blender.scene.cast.building import build_character
    from c4c_blender.scene.compat import fcurves
    from c4c_blender.timeline.edits import add_clips

    bpy.context.scene.render.fps, counts = 60, []
    for keys in ("every", "fewest"):
        clips = [MoveRecipe((Cue(move),), keys=keys) for move in library()]
        actions = add_clips(build_character("person"), clips).baked
        counts.append(sum(len(c.keyframe_points) for each in actions for c in fcurves(each)))
    return counts


def remove_actions() -> None:
    import bpy

    bpy.data.batch_remove(list(bpy.data.actions))


def _our_time(frames: int) -> float:
    import bpy

    bpy.ops.c4c.add_character(body="person")
    armature = bpy.context.object

    def afresh() -> None:
        armature.animation_data_clear()
        remove_actions()
        bpy.context.view_layer.update()

    return best_of(5, lambda: bpy.ops.c4c.bake_move(move="groove", seconds=frames / _FPS), afresh)


def against_bulk_write(frames: int) -> tuple[float, float]:
    import bpy

    from c4c_blender.scene.compat import curve_holder

    ours = _our_time(frames)
    points = np.stack([np.arange(frames), np.sin(np.arange(frames))], 1).astype(np.float32).ravel()

    def bulk_write() -> None:
        holder = curve_holder(bpy.data.actions.new("bulk"), bpy.context.object)
        for number in range(_BULK_CURVES):
            curve = holder.fcurves.new(f'pose.bones["{number}"].location')
            curve.keyframe_points.add(frames)
            curve.keyframe_points.foreach_set("co", points)
            curve.update()

    return ours, best_of(5, bulk_write, remove_actions)


def against_blenders_own(frames: int) -> tuple[float, ...]:
    """The others get the same motion on the same armature, with no meshes to slow them."""
    import bpy

    ours = _our_time(frames)
    bpy.data.batch_remove(list(bpy.context.object.children))
    bpy.context.scene.frame_end = frames
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    with TemporaryDirectory() as folder:
        bvh, glb, lean = (str(Path(folder) / name) for name in ("a.bvh", "a.glb", "lean.glb"))
        bpy.ops.export_anim.bvh(filepath=bvh, frame_start=1, frame_end=frames)
        bpy.ops.export_scene.gltf(filepath=glb, export_optimize_animation_size=False)
        bpy.ops.export_scene.gltf(filepath=lean)
        pose = {"only_selected": False, "visual_keying": True, "bake_types": {"POSE"}}
        action = best_of(1, lambda: bpy.ops.nla.bake(frame_start=1, frame_end=frames, **pose))

        def empty() -> None:
            bpy.ops.wm.read_homefile(use_empty=True)

        from_bvh = best_of(2, lambda: bpy.ops.import_anim.bvh(filepath=bvh), empty)
        from_gltf = best_of(3, lambda: bpy.ops.import_scene.gltf(filepath=glb), empty)
        from_lean = best_of(3, lambda: bpy.ops.import_scene.gltf(filepath=lean), empty)
    return ours, action, from_bvh, from_gltf, from_lean


def rebake(ours: bool) -> float:
    import bpy

    if ours:
        bpy.ops.c4c.add_character(body="person")
    else:
        add_game_rig()
    settings = cycle(("on=0", "on=1"))
    return best_of(10, lambda: bpy.ops.c4c.bake_move(move="sit_down", settings=next(settings)))


def add_game_rig() -> None:
    """A T-posed biped with fingers and toes, and no stored bone map."""
    import bpy

    bpy.ops.object.armature_add(enter_editmode=True)
    bones = bpy.context.object.data.edit_bones
    bones.remove(bones[0])

    def chain(parent: str | None, names: list[str], start: tuple, step: tuple) -> None:
        for number, name in enumerate(names):
            bone = bones.new(name)
            bone.head, bone.tail = (np.add(start, np.multiply(step, number + n)) for n in (0, 1))
            bone.parent, parent = bones.get(parent or ""), name

    spine = ["Hips", "Spine", "Spine1", "Spine2", "Neck", "Head", "HeadTop"]
    chain(None, spine, (0, 0, 0.98), (0, 0, 0.125))
    for side, x in (("Left", 1), ("Right", -1)):
        leg = [side + name for name in ("UpLeg", "Leg", "Foot")]
        chain("Hips", leg, (0.1 * x, 0, 0.94), (0, 0, -0.43))
        bones[leg[-1]].tail = (0.1 * x, -0.1, 0.01)
        chain(leg[-1], [f"{side}ToeBase", f"{side}ToeEnd"], (0.1 * x, -0.1, 0.01), (0, -0.06, 0))
        chain("Spine2", [f"{side}Shoulder"], (0.05 * x, 0, 1.43), (0.13 * x, 0, 0))
        arm = [side + name for name in ("Arm", "ForeArm", "Hand")]
        chain(f"{side}Shoulder", arm, (0.18 * x, 0, 1.43), (0.26 * x, 0, 0))
        for place, finger in enumerate(("Thumb", "Index", "Middle", "Ring", "Pinky")):
            joints = [f"{side}Hand{finger}{number}" for number in range(1, 5)]
            chain(arm[-1], joints, (0.78 * x, 0.02 * place - 0.04, 1.43), (0.025 * x, 0, 0))
    assert len(bones) == _RIG_BONES
    bpy.ops.object.mode_set(mode="OBJECT")
