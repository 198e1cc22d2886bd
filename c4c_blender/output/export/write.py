"""From an armature and its clips to one game file."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import bpy
from mathutils import Matrix

from ...engine.playback.clock import frame_rate, require_playable
from ...engine.problems import Problem, refuse, warning
from ...scene.timing import current_scene, scene_rate, set_rate
from ..files import replacing
from ..quiet import quiet
from .bones import game_bones
from .clips import GameClip, clip_names
from .fbx import write_fbx
from .gltf import write_glb
from .model import build_model
from .sampling import record
from .scratch import Scratch
from .tracks import Take
from .working_copy import WorkingCopy

# Each suffix's writer, and the operator and title of the Blender add-on that it needs.
_FORMATS = {".glb": (write_glb, "gltf", "glTF 2.0"), ".fbx": (write_fbx, "fbx", "FBX")}
GAME_SUFFIXES = tuple(_FORMATS)
_VISIBLE_SKEW = 0.05


def write_game_file(
    armature: bpy.types.Object, path: Path, clips: Sequence[GameClip], at: Matrix | None = None
) -> list[Problem]:
    write, operator, title = _FORMATS[path.suffix.lower()]
    if operator not in dir(bpy.ops.export_scene):
        says = f"Blender's {title} add-on is switched off"
        raise refuse("exporter-off", says, f"enable '{title} format' in Preferences > Add-ons")
    rates = [frame_rate(clip.fps or scene_rate(current_scene())) for clip in clips]
    for clip, rate in zip(clips, rates, strict=True):
        require_playable(clip.seconds, rate)
    with replacing(path) as unfinished, Scratch() as scratch, quiet():
        copy = WorkingCopy(armature, scratch, at)
        set_rate(copy.scene, rates[0])
        copy.forget_poses(clip.action for clip in clips if clip.action)
        parents = game_bones(copy.armature, copy.carriers)
        takes = [
            record(copy, clip, name, float(rate), parents)
            for clip, name, rate in zip(clips, clip_names(clips), rates, strict=True)
        ]
        model = build_model(copy, parents, takes, scratch)
        write(unfinished, model, takes)
    return [*model.warnings, *(_skewed(take) for take in takes if take.skew > _VISIBLE_SKEW)]


def _skewed(take: Take) -> Problem:
    says = (
        f"in {take.name}, the rig skews bones by up to {take.skew:.0%}, which a game file cannot"
        " store: the joints are exact, but the skin differs a little"
    )
    return warning("skew", says, "check the clip, or set Inherit Scale to Full on the rig's bones")
