"""Stages the characters that have timelines, and draws a character's moves as sprites."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ..engine.problems import refuse
from ..engine.staging.places import find_place
from ..output.render.frames import Progress
from ..output.targets import render_target
from ..scene.measure import meshes_of
from ..scene.rigs.reading import read_rig
from ..scene.stage.render_settings import check_size
from ..timeline import edits
from ..timeline.keying import keeping_active_action
from ..timeline.stored import entries_of, is_ours
from ..timeline.strips import first_strips
from .shots import render_sprites, stage_shot
from .timeline_clips import alone, lone_bake, whole_bake

_STAGED = "c4c_staged"


def performers_in(scene: Any) -> list[Any]:
    """The armatures that have a move of ours playing."""
    armatures = (obj for obj in scene.objects if obj.type == "ARMATURE" and not obj.hide_render)
    return [
        obj
        for obj in armatures
        if any(not (t.mute or s.mute) for t, s in first_strips(obj, is_ours).values())
    ]


def frames_played(scene: Any) -> tuple[int, int]:
    spans = [span for obj in performers_in(scene) if (span := edits.span_of(obj))]
    return min(first for first, _ in spans), max(last for _, last in spans)


def is_staged(scene: Any) -> bool:
    return scene.camera is not None and _STAGED in scene.camera


def stage_timelines(
    scene: Any, place: str, size: tuple[int, int], engine: str = "cycles", restyle: bool = False
) -> None:
    """Adds a camera, a place, shadows and seats, in place of those that were staged before."""
    armatures, found = performers_in(scene), find_place(place)
    if not armatures:
        raise refuse("no-clips", "nobody in this scene has a move", "bake one first")
    check_size(size)
    first, _ = frames_played(scene)
    places = [tuple(round(x, 2) for x in obj.matrix_world.translation) for obj in armatures]
    with ExitStack() as stack:
        bakes = [stack.enter_context(whole_bake(each, first)) for each in armatures]
        performers = [(each, baked) for each, (baked, _) in zip(armatures, bakes, strict=True)]
        scene.render.film_transparent &= not is_staged(scene)
        with new_stage(scene):
            stage_shot(
                scene,
                performers,
                place=found,
                size=size,
                engine=engine,
                restyle=restyle,
                start_frame=first,
                own_cues=[cues for _, cues in bakes],
                row=len(set(places)) < len(places),  # only if some stand in each other
            )


@contextmanager
def new_stage(scene: Any) -> Iterator[None]:
    """Marks what the block adds to the scene, and then removes what was marked before."""
    before = {*scene.objects, *scene.collection.children}
    yield
    for made in {*scene.objects, *scene.collection.children} - before:
        made[_STAGED] = True
    _remove([each for each in before if _STAGED in each and _is_only_here(each)])


def render_timeline_sprites(
    scene: Any,
    armature: Any,
    path: str | os.PathLike[str],
    size: tuple[int, int],
    progress: Callable[[Progress], object] | None = None,
) -> None:
    """A sheet of each of the character's moves, drawn in a scene of its own."""
    render_target(path, sprites=True)
    check_size(size)
    legs = read_rig(armature)[0].legs
    recipes = dict.fromkeys(alone(e.recipe, e.recipe.options) for e in entries_of(armature))
    with ExitStack() as stack:
        seen: Counter[str] = Counter()
        clips = []
        for recipe in recipes:
            seen[recipe.slug] += 1
            name = recipe.slug + (f"_{seen[recipe.slug]}" if seen[recipe.slug] > 1 else "")
            clips.append((name, stack.enter_context(lone_bake(armature, recipe, legs))))
        stack.enter_context(keeping_active_action(armature))
        studio = stack.enter_context(_studio(scene, armature))
        render_sprites(studio, armature, clips, path, size, progress=progress)


@contextmanager
def _studio(scene: Any, armature: Any) -> Iterator[Any]:
    studio: Any = bpy.data.scenes.new("Sprites")
    studio.render.fps, studio.render.fps_base = scene.render.fps, scene.render.fps_base
    studio.world = scene.world
    lights = [obj for obj in scene.objects if obj.type == "LIGHT"]
    for obj in (armature, *meshes_of(armature), *lights):
        studio.collection.objects.link(obj)
    studio.view_layers[0].update()
    groups = set(bpy.data.node_groups)
    try:
        yield studio
    finally:
        _remove([studio.camera] if studio.camera else [])
        bpy.data.batch_remove([studio, *(set(bpy.data.node_groups) - groups)])


def _is_only_here(made: Any) -> bool:
    if isinstance(made, bpy.types.Object):
        return len(made.users_scene) == 1
    return made.users == 1 and all(_STAGED in obj for obj in made.all_objects)


def _remove(made: list[Any]) -> None:
    """With the data that nothing else uses."""
    objects = [each for each in made if isinstance(each, bpy.types.Object)]
    data = {obj.data for obj in objects} | {
        obj.animation_data.action for obj in objects if obj.animation_data
    }
    materials = {slot.material for obj in objects for slot in obj.material_slots}
    bpy.data.batch_remove(made)
    for owned in (data, materials):
        bpy.data.batch_remove([each for each in owned if each is not None and not each.users])
