"""Says why a render would show no character, or one that does not move."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from bpy.types import Camera, Depsgraph, Object, Scene

from ..engine.arrays import Floats
from ..engine.problems import Problem, warning
from ..engine.suggest import quote
from ..output.export.nla import playing_tracks, strips_in, users_actions_over
from ..scene.measure import evaluate_at, keeping_frame, rendered_objects, transformed
from ..scene.rigs.followers import drawn_with, skinning_of
from ..scene.shown import why_hidden
from ..scene.stage.visibility import is_seen
from ..scene.surfaces import surfaces_in, world_points
from ..scene.textures import unreadable_textures
from ..scene.typed import armature_data, pose_bones_of
from ..timeline.near_strips import only_strips_at
from ..timeline.stored import entries_of, is_ours

_LOOKS = 5
_STILL = 1e-5  # of the character's size


def doubts_about(scene: Scene, frames: range) -> list[Problem]:
    rendered = set(rendered_objects(scene))
    found = list(unreadable_textures(it for it in rendered if not it.hide_render))
    cast = [it for it in scene.objects if it.type == "ARMATURE" and entries_of(it)]
    drawn = {it: drawn_with(it) for it in cast}
    shown = {it: [e for e in drawn[it] if not why_hidden(e, rendered)] for it in cast}
    looks = sorted({frames[round(it)] for it in np.linspace(0, len(frames) - 1, _LOOKS)})
    on_stage = {it: shown[it] for it in cast if shown[it] and any(is_seen(it, looks))}
    if not any(shown.values()):
        found += (_hidden(it, drawn[it], rendered) for it in cast)
    if on_stage:
        found += _watched(scene, on_stage, looks)
    return found


def _hidden(armature: Object, drawn: Sequence[Object], rendered: set[Object]) -> Problem:
    says = f"{quote(armature.name)} is not in the picture, as "
    if not drawn:
        return warning("unseen", says + "it has no mesh", "give it one, with an Armature modifier")
    says += f"{quote(drawn[0].name)} {why_hidden(drawn[0], rendered)}"
    return warning("unseen", says, "enable it in the Outliner")


def _watched(scene: Scene, cast: dict[Object, list[Object]], looks: list[int]) -> Iterator[Problem]:
    skins: dict[Object, list[Floats]] = {it: [] for it in cast}
    joints: dict[Object, list[Floats]] = {it: [] for it in cast}
    seen, everything = False, {thing for things in cast.values() for thing in things}
    with only_strips_at(scene, looks), keeping_frame(scene):
        for frame in looks:
            depsgraph = evaluate_at(scene, frame)
            surfaces = surfaces_in(depsgraph, everything)
            for armature, things in cast.items():
                points = world_points(it for thing in things for it in surfaces.get(thing, ()))
                bones = pose_bones_of(armature.evaluated_get(depsgraph))
                skins[armature].append(points)
                joints[armature].append(np.array([bone.matrix for bone in bones]))
                # What only the viewport hides cannot be measured.
                seen = seen or not len(points) or _in_view(scene, depsgraph, points)
    if not seen and scene.camera is not None:
        names, camera = ", ".join(quote(it.name) for it in cast), quote(scene.camera.name)
        says = f"{names} is not in the view of the camera {camera}, or is past its clipping"
        yield warning("unseen", says, "move the camera, or delete it to have one set up")
    for armature, things in cast.items() if len(looks) > 1 else ():
        if cause := _why_still(armature, things, looks, skins[armature], joints[armature]):
            yield warning("still", f"{quote(armature.name)} does not move, as {cause[0]}", cause[1])


def _in_view(scene: Scene, depsgraph: Depsgraph, points: Floats) -> bool:
    camera, render = scene.camera, scene.render
    if camera is None or not isinstance(camera.data, Camera) or camera.data.type == "PANO":
        return True
    camera = camera.evaluated_get(depsgraph)
    lens = camera.calc_matrix_camera(depsgraph, x=render.resolution_x, y=render.resolution_y)
    local = transformed(points, camera.matrix_world.normalized().inverted_safe())
    clip = np.column_stack([local, np.ones(len(local))]) @ np.array(lens).T
    # In a close-up no vertex need be inside, so it is out only if all are past one side.
    beyond = np.concatenate([clip[:, :3] > clip[:, 3:], clip[:, :3] < -clip[:, 3:]], axis=1)
    return not beyond.all(axis=0).any()


def _why_still(
    armature: Object,
    things: Sequence[Object],
    looks: Sequence[int],
    skins: Sequence[Floats],
    joints: Sequence[Floats],
) -> tuple[str, str] | None:
    """The cause and the fix. A move that holds still, or a pause, has none."""
    modifiers = {thing: skinning_of(thing, armature) for thing in things}
    for thing, own in modifiers.items():
        if own and not any(each.show_render for each in own):
            return f"the Armature modifier of {quote(thing.name)} is off in renders", "enable it"
    off_screen = any(not it.show_viewport for own in modifiers.values() for it in own)
    if not len(skins[0]) or off_screen or _changes(skins):
        return None
    if armature_data(armature).pose_position == "REST":
        return "it is set to Rest Position", "choose Pose Position in its Armature tab"
    if _changes(joints):
        fix = "give it an Armature modifier, and vertex groups named as the bones"
        return f"no bone that moves deforms {quote(things[0].name)}", fix
    return _why_nothing_plays(armature, looks[0], looks[-1])


def _why_nothing_plays(armature: Object, first: int, last: int) -> tuple[str, str] | None:
    data, entries = armature.animation_data, entries_of(armature)
    strips = strips_in(playing_tracks(data)) if data else ()
    actions = [data and data.action, *(strip.action for strip in strips if not strip.mute)]
    if not any(action and is_ours(action) for action in actions):
        return "its moves are muted", "tick one in the Moves panel, and enable its NLA tracks"
    playing = [entry for entry in entries if not entry.muted]
    start, end = (
        min((e.start for e in playing), default=0),
        max((e.end for e in playing), default=0),
    )
    if playing and (start >= last or end <= first):
        says = f"its moves are in frames {start} to {end}, and these are {first} to {last}"
        return says, "change the scene's frame range"
    for action in users_actions_over(armature, first, last):
        return f"your action {quote(action.name)} plays over its moves", "mute or unlink it"
    return None


def _changes(clouds: Sequence[Floats]) -> bool:
    size = float(np.ptp(clouds[0].reshape(-1, clouds[0].shape[-1]), axis=0).max())
    return any(
        it.shape != clouds[0].shape or np.abs(it - clouds[0]).max() > _STILL * size for it in clouds
    )
