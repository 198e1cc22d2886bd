"""A character's moves as a sprite sheet, drawn from a copy in a scene of its own."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import bpy
import numpy as np
from bpy.types import Object

from ..engine.arrays import Floats
from ..engine.problems import Problem
from ..engine.staging.framing import frame_bounds, joined_bounds, to_picture
from ..output.export.clips import GameClip
from ..output.export.scratch import Scratch
from ..output.export.working_copy import WorkingCopy
from ..output.render.frames import Progress
from ..output.render.sprites import Animation, write_sprites
from ..output.render.tracing import check_renderable
from ..output.targets import render_target
from ..scene.cast import toon
from ..scene.measure import skin_points
from ..scene.new_data import removing_new_data
from ..scene.stage.camera import add_camera
from ..scene.stage.render_settings import aspect_of, make_transparent, set_up_render
from ..scene.timing import last_frame, scene_rate
from .clips import clips_of
from .rendering import finish

DEFAULT_SIZE = (256, 256)
_MARGIN = 0.025


def export_sprites(
    armature: Object,
    path: str | os.PathLike[str],
    size: tuple[int, int] = DEFAULT_SIZE,
    engine: str = "cycles",
    progress: Callable[[Progress], object] | None = None,
) -> list[Problem]:
    """Writes a transparent sheet and its JSON atlas. The scene is not changed."""
    target = render_target(path, sprites=True)
    with (
        clips_of(armature, None, each=True, whole=False) as found,
        removing_new_data(),
        Scratch() as scratch,
    ):
        copy = WorkingCopy(armature, scratch, found.at, rendered=True)
        copy.forget_poses(clip.action for clip in found.clips if clip.action)
        scene, seen, animations = copy.scene, Counter[str](), []
        with bpy.context.temp_override(scene=scene):  # or Blender 5 ties its nodes to the user's
            set_up_render(scene, size, engine)
            make_transparent(scene)
        for clip in found.clips:
            seen[clip.name] += 1
            name = clip.name + (f"_{seen[clip.name]}" if seen[clip.name] > 1 else "")
            animations.append(
                Animation(name, _frames(copy, clip), clip.loops, partial(copy.play, clip))
            )
        copy.play(found.clips[0])
        posed = copy.armature.evaluated_get(copy.depsgraph())
        feet = (np.array(posed.matrix_world) @ found.rig.to_armature)[:3, 3]
        boxes = [box for clip in found.clips for box in _bounds(copy, clip)]
        framing = frame_bounds(joined_bounds(boxes or [feet]), aspect_of(scene), _MARGIN)
        scene.camera = add_camera(scene, framing)
        toon.light_if_needed(scene, [copy.armature])
        check_renderable(scene)
        x, y = to_picture(feet).tolist()
        pivot = (x - framing.left) / framing.width, (framing.top - y) / framing.height
        return found.warnings + finish(
            write_sprites(scene, target.path, animations, pivot), progress
        )


def _frames(copy: WorkingCopy, clip: GameClip) -> range:
    """A loop leaves out the frame that repeats its first."""
    first = round(clip.start_frame)
    last = last_frame(clip.seconds, scene_rate(copy.scene), first) - clip.loops
    return range(first, max(last, first) + 1)


def _bounds(copy: WorkingCopy, clip: GameClip) -> Iterator[Floats]:
    copy.play(clip)
    for frame in _frames(copy, clip):
        copy.go_to(frame)
        if len(points := skin_points(copy.armature, copy.depsgraph())):
            yield joined_bounds([points])
