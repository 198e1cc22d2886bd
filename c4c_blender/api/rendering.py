"""From any scene to pictures on disk."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from typing import Any, cast

import bpy

from ..engine.problems import Problem, refuse
from ..output.progress import Progress
from ..output.render.contact_sheet import write_contact_sheet
from ..output.render.draft import as_draft
from ..output.render.folder import check_folder, write_frames
from ..output.render.tracing import changed, check_renderable, uses_cycles
from ..output.targets import Target, render_target
from ..output.video.gif import write_gif
from ..output.video.mp4 import write_video
from ..scene.stage.daylight import add_daylight, has_our_world, lit_objects, one_ray_is_enough
from ..scene.stage.render_settings import LIT_SAMPLES, SAMPLED_FILTER
from ..scene.stage.upkeep import is_made
from .licences import notice_for_scene
from .overlays import hold_dissolves
from .render_doubts import doubts_about
from .subtitles import subtitling_a_kept_video, write_subtitles
from .words import take_up_rewording

Steps = Generator[Progress, None, list[Problem]]

_BOUNCES = 4  # enough to see through glass
_WRITERS = {".mp4": write_video, ".gif": write_gif, ".png": write_contact_sheet}


def render_steps(
    scene: bpy.types.Scene,
    path: str | os.PathLike[str],
    frames: tuple[int, int] | None = None,
    resume: bool = False,
    draft: bool = False,
) -> Steps:
    """Renders a picture for each step, and returns the warnings. Closing it cancels cleanly.

    `path` ends in .mp4, .gif or .png (a contact sheet), or is a folder for numbered frames.
    A `draft` is small and unsmoothed. Bad input is refused by this call, before the first step.
    """
    target = render_target(path)
    check_renderable(scene)
    chosen = _chosen_frames(scene, frames)
    if target.kind == "folder":
        check_folder(target.path, chosen, resume)
    return _steps(scene, target, chosen, resume, draft)


def render_shot(
    scene: bpy.types.Scene,
    path: str | os.PathLike[str],
    frames: tuple[int, int] | None = None,
    progress: Callable[[Progress], object] | None = None,
    resume: bool = False,
    draft: bool = False,
) -> list[Problem]:
    """`render_steps` from start to end."""
    return finish(render_steps(scene, path, frames, resume, draft), progress)


def finish(steps: Steps, progress: Callable[[Progress], object] | None) -> list[Problem]:
    with closing(steps):
        while True:
            try:
                step = next(steps)
            except StopIteration as end:
                return list(end.value)
            if progress is not None:
                progress(step)


def _steps(
    scene: bpy.types.Scene, target: Target, frames: range, resume: bool, draft: bool
) -> Steps:
    warnings = doubts_about(scene, frames) + notice_for_scene(scene, frames[-1])
    take_up_rewording(scene)
    with _well_lit(scene), subtitling_a_kept_video(scene, target, frames):
        hold_dissolves(scene)
        with as_draft(scene) if draft else nullcontext():
            if target.kind == "folder":
                warnings += yield from write_frames(scene, target.path, frames, resume)
            else:
                warnings += yield from _WRITERS[target.kind](scene, target.path, frames)
    return warnings + write_subtitles(scene, target, frames)


@contextmanager
def _well_lit(scene: bpy.types.Scene) -> Iterator[None]:
    """For what the user has added to a stage of ours. One from an earlier release has no light."""
    lit = lit_objects(scene) if any(map(is_made, scene.objects)) else []
    if lit:
        add_daylight(scene)
    cycles = scene.cycles if lit and uses_cycles(scene) else None
    with ExitStack() as stack:
        if cycles and cycles.samples == 1 and not one_ray_is_enough(scene, lit):
            rays = {"samples": LIT_SAMPLES, "filter_width": SAMPLED_FILTER, "max_bounces": _BOUNCES}
            stack.enter_context(changed(cycles, **rays))
            stack.enter_context(changed(scene.render, use_compositing=False))
            if has_our_world(scene):
                stack.enter_context(changed(cast(Any, scene.world).cycles_visibility, glossy=True))
        yield


def _chosen_frames(scene: bpy.types.Scene, frames: tuple[int, int] | None) -> range:
    whole = range(scene.frame_start, scene.frame_end + 1, scene.frame_step)
    first, last = frames or (scene.frame_start, scene.frame_end)
    chosen = whole[max(math.ceil((first - whole.start) / whole.step), 0) :]
    chosen = range(chosen.start, min(last + 1, whole.stop), whole.step)
    if not chosen:
        fix = f"choose frames from {scene.frame_start} to {scene.frame_end}"
        raise refuse("frames", f"the shot has no frames from {first} to {last}", fix)
    return chosen
