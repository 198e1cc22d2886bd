"""A minute of capture onto a 65-bone rig, against constraints and Bake Action."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .keying import add_game_rig
from .measuring import Row, best_of, in_own_process

_SECONDS, _FPS = 60, 24


def rows() -> Iterator[Row]:
    ours, theirs = in_own_process(against_constraints)
    name = "Copy Rotation and Bake Action / `bake_move`, 60 s of a recording on 65 bones"
    yield Row(name, theirs, ours, at_least=10)


def against_constraints() -> tuple[float, float]:
    """Each side has imported the file already. Ours is timed with nothing of its cut remembered."""
    import bpy

    from c4c_blender.engine.playback.recorded.cutting import cut_of
    from c4c_blender.scene.recordings.files import read_recording_file

    frames = _SECONDS * _FPS
    bpy.ops.preferences.addon_enable(module="io_anim_bvh")
    with TemporaryDirectory() as folder:
        file = str(Path(folder) / "capture.bvh")
        add_game_rig()
        for number, move in enumerate(("walk", "jump", "groove", "punch", "run", "cheer") * 2):
            bpy.context.scene.frame_set(1 + number * frames // 12)
            bpy.ops.c4c.bake_move(move=move, seconds=_SECONDS / 12)
        bpy.context.object.animation_data.action = None
        bpy.ops.export_anim.bvh(filepath=file, frame_end=frames + 1, root_transform_only=True)
        bpy.ops.wm.read_homefile(use_empty=True)
        read_recording_file(file)

        def afresh() -> None:
            bpy.ops.wm.read_homefile(use_empty=True)
            add_game_rig()
            cut_of.cache_clear()

        ours = best_of(3, lambda: bpy.ops.c4c.bake_move(move=file), afresh)
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.import_anim.bvh(filepath=file)
    source = bpy.context.object
    add_game_rig()
    for bone in bpy.context.object.pose.bones:
        for kind in ("COPY_ROTATION", *["COPY_LOCATION"] * (bone.parent is None)):
            copying = bone.constraints.new(kind)
            copying.target, copying.subtarget = source, bone.name
    pose = {"only_selected": False, "visual_keying": True, "bake_types": {"POSE"}}
    return ours, best_of(1, lambda: bpy.ops.nla.bake(frame_start=1, frame_end=frames + 1, **pose))
