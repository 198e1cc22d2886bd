"""A character's moves as a sprite sheet, drawn from a copy in a scene of its own."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import bpy
import numpy as np
from bpy.types import Object

from ..engine import limits
from ..engine.arrays import Floats
from ..engine.body.rig import Rig
from ..engine.body.rotations import heading_of
from ..engine.playback.mix import perform
from ..engine.problems import Problem, refuse, warning
from ..engine.timeline.recipes import MoveRecipe, PathRecipe
from ..output.export.clips import GameClip, clip_names
from ..output.export.scratch import Scratch
from ..output.export.working_copy import WorkingCopy
from ..output.progress import Progress
from ..output.render.tracing import check_renderable
from ..output.sprites.atlas import Tag
from ..output.sprites.cell import Cell, fit_cell
from ..output.sprites.packing import arrange
from ..output.sprites.settings import DEFAULT_SIZE, SpriteSettings
from ..output.sprites.sheet import write_sheet
from ..output.sprites.studio import Studio, camera_axes, shown_points
from ..output.targets import render_target
from ..scene.cast import toon
from ..scene.new_data import removing_new_data
from ..scene.stage.render_settings import check_size, make_transparent, set_up_render
from ..scene.textures import unreadable_textures
from ..scene.timing import last_frame, metres_per_unit, scene_rate
from ..timeline.edits import options_for
from ..timeline.stored import entries_of
from .clips import clips_of
from .rendering import finish

_LOOKS_A_SECOND = 12
_TRAVELS = 0.1  # of the character's size, from a loop's start to its end


@dataclass(frozen=True, eq=False)
class _Measured:
    """A clip as the copy plays it."""

    clip: GameClip
    anchor: Floats  # the spot on the floor where it starts
    orbits: dict[str, float]  # of the camera, for each view
    boxes: Floats  # (frame, view, corner, 2): metres right of and above the anchor
    reach: float  # from the anchor, in the scene's units
    travels: bool


def export_sprites(
    armature: Object,
    path: str | os.PathLike[str],
    settings: SpriteSettings,
    progress: Callable[[Progress], object] | None = None,
) -> list[Problem]:
    """Writes a transparent sheet and its JSON atlas. The scene is not changed."""
    target = render_target(path, sprites=True)
    check_size(settings.size or DEFAULT_SIZE)
    options = replace(options_for(armature), facing="keep") if settings.turns else None
    with (
        clips_of(armature, options, each=True, whole=False) as found,
        removing_new_data(),
        Scratch() as scratch,
    ):
        copy = WorkingCopy(armature, scratch, found.at, rendered=True)
        copy.forget_poses(clip.action for clip in found.clips if clip.action)
        scene = copy.scene
        _check_count(sum(len(_frames(copy, clip)) for clip in found.clips), settings)
        moves = [_measured(copy, found.rig, clip, settings) for clip in found.clips]
        cell = _cell_for(moves, settings)
        with bpy.context.temp_override(scene=scene):  # or Blender 5 ties its nodes to the user's
            set_up_render(scene, (cell.width, cell.height), settings.engine)
            make_transparent(scene)
        toon.light_if_needed(scene, [copy.armature])
        studio = Studio(scene, cell, max(move.reach for move in moves), settings)
        check_renderable(scene)

        def show(move: _Measured, orbit: float) -> None:
            studio.look_at(move.anchor, orbit)
            copy.play(move.clip)

        tags = {
            Tag(name, view, _frames(copy, move.clip), move.clip.loops): partial(show, move, orbit)
            for name, move in zip(clip_names(found.clips, ""), moves, strict=True)
            for view, orbit in move.orbits.items()
        }
        written = finish(write_sheet(scene, target.path, tags, cell, settings), progress)
        # The camera makes up for the facing that edited keys keep.
        warnings = [problem for problem in found.warnings if problem.code != "edited"]
        warnings += unreadable_textures(copy.meshes)
        return [*warnings, *(_travels(move.clip) for move in moves if move.travels), *written]


def usual_facing(recipe: MoveRecipe, rig: Rig) -> float:
    """The degrees by which the stage turns a character for most of these moves."""
    motion = perform(recipe.placed(rig.legs), _LOOKS_A_SECOND, rig.legs)
    return float(np.median(motion["facing"]))


def _frames(copy: WorkingCopy, clip: GameClip) -> range:
    """A loop leaves out the frame that repeats its first."""
    first = round(clip.start_frame)
    last = last_frame(clip.seconds, scene_rate(copy.scene), first) - clip.loops
    return range(first, max(last, first) + 1)


def _check_count(frames: int, settings: SpriteSettings) -> None:
    """What can be refused before any frame is measured."""
    total = frames * len(settings.views)
    if total > limits.MAX_SPRITES:
        says = f"{total:,} sprites are more than the {limits.MAX_SPRITES:,} that a sheet holds"
        raise refuse("sheet-size", says, "use a lower --fps, or fewer moves or --directions")
    if settings.cell_size and not settings.trims:
        arrange([settings.cell_size] * total, grid=True)


def _measured(copy: WorkingCopy, rig: Rig, clip: GameClip, settings: SpriteSettings) -> _Measured:
    copy.play(clip)
    body = np.array(copy.armature.evaluated_get(copy.depsgraph()).matrix_world) @ rig.to_armature
    anchor, heading = body[:3, 3], 0.0
    if settings.turns:
        handedness = np.sign(np.linalg.det(body))  # a mirrored object turns the other way
        heading = math.degrees(heading_of(body)) + handedness * _keyed_turn(copy, rig, clip)
    orbits = {view: heading - angle for view, angle in settings.views.items()}
    axes = np.stack([camera_axes(orbit, settings.elevation)[:, :2] for orbit in orbits.values()])

    def points_at(frame: float) -> Floats:
        copy.go_to(frame)
        points = shown_points(copy.depsgraph())
        return points - anchor if len(points) else np.zeros((1, 3))

    boxes, reach = [], 0.0
    for points in map(points_at, _frames(copy, clip)):
        seen = axes.transpose(0, 2, 1) @ points.T * metres_per_unit(copy.scene)
        boxes.append(np.stack([seen.min(axis=2), seen.max(axis=2)], axis=1))
        reach = max(reach, float(np.linalg.norm(points, axis=1).max()))
    first, length = clip.start_frame, clip.seconds * float(scene_rate(copy.scene))
    start, end = points_at(first), points_at(first + length)
    gone = np.linalg.norm(end.mean(axis=0) - start.mean(axis=0))
    travels = clip.loops and bool(gone > _TRAVELS * np.ptp(start, axis=0).max())
    return _Measured(clip, anchor, orbits, np.array(boxes), reach or 1.0, travels)


def _keyed_turn(copy: WorkingCopy, rig: Rig, clip: GameClip) -> float:
    """Keys that were edited by hand are not baked again, so they keep the stage's turn."""
    entries = entries_of(copy.original)
    if any(isinstance(entry.recipe, PathRecipe) for entry in entries):  # the path does the turning
        return 0.0
    recipes = (entry.recipe for entry in entries if entry.action == clip.action)
    staged = (e for e in recipes if isinstance(e, MoveRecipe) and e.options.facing == "stage")
    return next((usual_facing(recipe, rig) for recipe in staged), 0.0)


def _cell_for(moves: Sequence[_Measured], settings: SpriteSettings) -> Cell:
    """A sheet that would be too large is refused here, before anything is drawn."""
    boxes = np.concatenate([move.boxes.reshape(-1, 2, 2) for move in moves])
    cell = fit_cell(boxes, settings.cell_size, settings.scale)
    trimmed = np.ceil((boxes[:, 1] - boxes[:, 0]) * cell.scale).astype(int) + 4
    whole = (cell.width, cell.height)
    arrange([(w, h) if settings.trims else whole for w, h in trimmed.tolist()], not settings.trims)
    return cell


def _travels(clip: GameClip) -> Problem:
    says = f"`{clip.name}` travels across its cell, and jumps back each time that it loops"
    return warning("sprite-travels", says, "leave out --root-motion, or untick Travel")
