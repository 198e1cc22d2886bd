"""A scene's cameras, framed from where its cast is as Blender plays it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Object, Scene

from ..engine.staging.cameras import FramedShot, Outline
from ..engine.timeline.entries import frames_between
from ..engine.timeline.scene import SceneTimeline, named
from ..scene.stage.camera import MarkedCut, film, lay_cuts, new_camera
from ..scene.stage.upkeep import Upkeep, is_made
from ..scene.timing import scene_rate
from ..timeline.outlines import outline_of
from .performers import Performer, frames_played

_LOOKS_A_SECOND, _MOST_LOOKS = 8, 1500  # at a cartoon's cast, and in any other shot
_FEWER_AT_REST = 4


def outlines_of(
    scene: Scene, timeline: SceneTimeline, cast: Mapping[str, Performer]
) -> dict[str, Outline]:
    (first, last), fps = frames_played(scene), scene_rate(scene)
    step = round(fps / _LOOKS_A_SECOND) if timeline.seconds else (last - first) // _MOST_LOOKS
    frames, outlines = np.unique(np.append(np.arange(first, last, max(step, 1)), last)), {}
    for key, each in cast.items():
        looks = np.ones(len(frames), bool)
        if each.role and step > 1:  # an actor that only breathes needs fewer
            looks = each.role.is_busy((frames - 1) / float(fps))
            looks[::_FEWER_AT_REST] = looks[-1] = True
        if outline := outline_of(scene, each.armature, each.rig, frames[looks]):
            acting = each.role.is_acting(outline.times) if each.role else outline.acting
            outlines[key] = replace(outline, acting=acting)
    return outlines


def stage_cameras(
    upkeep: Upkeep, shots: Sequence[FramedShot], cast: Mapping[str, Performer], marked: bool
) -> list[str]:
    """Shots of one scene that have the same framing, and hold still, share a camera."""
    scene, fps = upkeep.scene, scene_rate(upkeep.scene)
    home = upkeep.collection("Cameras") if marked else scene.collection
    cameras: dict[object, Object] = {}
    cuts: dict[str, MarkedCut] = {}
    counts = Counter[tuple[int, str]]()
    for shot in shots:
        on = tuple(cast[key].armature.name if key in cast else named(key) for key in shot.cut.on)
        name = replace(shot.cut, on=on).title if marked else "Camera"
        counts[shot.scene, name] += 1
        key = f"camera {shot.scene} {name} {counts[shot.scene, name]}"
        view = shot.scene, shot.framing, shot.path, shot.jolts, shot.captions_on_top
        if view not in cameras:
            make, place = partial(new_camera, name, home), partial(film, shot=shot, fps=fps)
            cameras[view] = upkeep.have(key, "", make, place)[0]
        first, last = frames_between(shot.cut.start, shot.end, fps)
        if marked and first <= last:
            cuts[key] = MarkedCut(round(first), name, cameras[view])
    if scene.camera is None or is_made(scene.camera):
        scene.camera = next(iter(cameras.values()))
    return lay_cuts(scene, cuts, upkeep.made)
