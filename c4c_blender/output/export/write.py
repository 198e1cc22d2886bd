"""From an armature and its clips to one game file."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

import bpy
from mathutils import Matrix

from ...engine.playback.clock import frame_rate, require_playable
from ...engine.problems import Problem, refuse
from ...scene.rigs.reading import read_rig
from ...scene.timing import current_scene, scene_rate, set_rate
from ..files import replacing
from ..quiet import quiet
from ..side_files import write_side_file
from .bones import game_skeleton
from .clips import GameClip, clip_names
from .comparing import look_at, misplaced
from .fbx import write_fbx
from .gltf import write_glb
from .losses import losses
from .model import build_model
from .notes import notes_text
from .sampling import record
from .scratch import Scratch
from .working_copy import WorkingCopy

# Each suffix's writer, the operator and title of the Blender add-on that it needs, and how many
# bones it keeps for a vertex.
_FORMATS = {".glb": (write_glb, "gltf", "glTF 2.0", 4), ".fbx": (write_fbx, "fbx", "FBX", 1000)}
GAME_SUFFIXES = tuple(_FORMATS)


def write_game_file(
    armature: bpy.types.Object,
    path: Path,
    clips: Sequence[GameClip],
    at: Matrix | None = None,
) -> list[Problem]:
    write, operator, title, most_weights = _FORMATS[path.suffix.lower()]
    if operator not in dir(bpy.ops.export_scene):
        says = f"Blender's {title} add-on is switched off"
        raise refuse("exporter-off", says, f"enable '{title} format' in Preferences > Add-ons")
    rates = [frame_rate(clip.fps or scene_rate(current_scene())) for clip in clips]
    for clip, rate in zip(clips, rates, strict=True):
        require_playable(clip.seconds, rate)
    rig = read_rig(armature)[0]
    with replacing(path) as unfinished, Scratch() as scratch, quiet():
        copy = WorkingCopy(armature, scratch, at)
        set_rate(copy.scene, rates[0])
        copy.forget_poses(clip.action for clip in clips if clip.action)
        skeleton = game_skeleton(armature, copy.carriers, rig)
        takes = [
            record(copy, clip, name, float(rate), skeleton, rig)
            for clip, name, rate in zip(clips, clip_names(clips), rates, strict=True)
        ]
        sights = look_at(copy, clips, takes)
        model = build_model(copy, skeleton, rig, takes, scratch)
        warnings = [*model.warnings, *losses(copy, model.meshes)]
        warnings += misplaced(model, sights, most_weights)
        with redirect_stderr(StringIO()):  # Blender prints the traceback that it also raises
            write(unfinished, model, takes)
        if write is write_fbx:  # it has no place for them that every engine reads
            warnings += write_side_file(path.with_suffix(".clips.json"), notes_text(takes))
    return warnings
