"""An action as a capture: what Blender evaluates, with constraints and the moves of parents."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Action, Object, Scene

from ...engine.arrays import Floats
from ...engine.body.capturing.captures import Capture, Correct
from ...engine.body.matching.parts import mapped_bones
from ...engine.body.rig import Rig, build_rig
from ...engine.body.rotations import Z, between, norm, to_matrices, unit
from ...engine.files.bvh import require_few_frames
from ..bulk import read_all
from ..compat import fcurves, set_action, slot_for
from ..measure import evaluate_at
from ..rigs.own_state import state_of
from ..rigs.reading import bone_map_of, has_stored_map, skeleton_for
from ..rigs.rest import AT_REST, keyed_by, on_its_floor
from ..typed import animation_for, armature_data, bones_of, custom_properties, pose_bones_of

_SLOWEST, _FASTEST = 20.0, 125.0  # samples a second
_LEVEL, _AHEAD = np.cos(np.radians([1, 45]))
_SAME_JOINT = 0.02  # of the height

Actions = Mapping[Object, Action]  # for the armature, and for any of its parents


def capture_of(
    armature: Object, actions: Actions, fps: float, correct: Correct | None = None
) -> Capture:
    """`fps` is the rate that the actions' frames are counted at."""
    bone_map = bone_map_of(armature)
    skeleton = skeleton_for(armature, bone_map)
    frames, rate = _frames(list(actions.values()), fps, len(skeleton.bones))
    worlds, poses = _played(armature, actions, frames, fps)
    rests = read_all(bones_of(armature), "matrix_local", 4, 4).swapaxes(1, 2).astype(float)
    backs = dict(zip(bones_of(armature).keys(), np.linalg.pinv(rests), strict=True))
    is_told = has_stored_map(armature) or any(len(it.skin) or it.mechanism for it in skeleton.bones)
    if not is_told:
        world = worlds[0]
        moves = {
            it: worlds @ poses[it] @ back @ np.linalg.pinv(world) for it, back in backs.items()
        }
        return Capture.in_world(skeleton, world, moves, rate)
    if correct:
        bone_map = correct(skeleton, lambda: bone_map)
    rig = on_its_floor(armature, build_rig(skeleton, bone_map))
    carried = np.linalg.pinv(_ground(worlds, rig)) @ worlds
    for root in bone_map.parts.get("root", ())[:1]:
        is_staged = any("c4c_recipe" in custom_properties(it) for it in actions.values())
        start = carried[0] @ poses[root][0] @ backs[root]
        carried = _turned_back(start, rig, is_staged) @ carried
    shown = _shown_by(rig)
    return Capture(skeleton, {it: carried @ poses[by] @ backs[by] for it, by in shown}, rate, rig)


def _frames(actions: list[Action], fps: float, bones: int) -> tuple[Floats, float]:
    """From the first key to the last, and on each key between where they are evenly spaced."""
    first = min(it.frame_range[0] for it in actions)
    length = max(it.frame_range[1] for it in actions) - first
    keys = max((it.keyframe_points for each in actions for it in fcurves(each)), key=len)
    if len(keys) < 2 and not any(it.use_frame_range for it in actions):
        spread = np.ptp(
            [key.co[0] for it in actions for c in fcurves(it) for key in c.keyframe_points]
        )
        length = float(spread)  # Blender may give a lone key a range of one frame
    if length < 1e-3:
        return np.array([first]), fps
    gaps = np.diff(read_all(keys, "co", 2)[:, 0].astype(float))
    step = float(np.median(gaps)) if len(gaps) else length
    if len(gaps) and (alike := gaps[np.abs(gaps / step - 1) < 0.1]).size:
        step = float(alike.mean())
    if fps / step < _SLOWEST:  # keyed by hand, on whole frames
        step = 1 / np.ceil(_SLOWEST / fps)
    count = max(round(length / max(step, fps / _FASTEST)), 1)
    rate = count * fps / length
    require_few_frames(count + 1, rate, bones)
    return np.linspace(first, first + length, count + 1), rate


def _played(
    armature: Object, actions: Actions, frames: Floats, fps: float
) -> tuple[Floats, dict[str, Floats]]:
    """The armature's world matrix on each frame, and each bone's within it."""
    names = pose_bones_of(armature).keys()
    worlds, poses = np.empty((len(frames), 4, 4)), np.empty((len(frames), len(names), 4, 4), "f4")
    with _alone(armature, actions, fps) as (scene, copy):
        for at, frame in enumerate(frames.tolist()):
            posed = copy.evaluated_get(evaluate_at(scene, round(frame, 3)))
            pose_bones_of(posed).foreach_get("matrix", poses[at].ravel())
            worlds[at] = posed.matrix_world
    return worlds, dict(zip(names, poses.transpose(1, 0, 3, 2), strict=True))


@contextmanager
def _alone(armature: Object, actions: Actions, fps: float) -> Iterator[tuple[Scene, Object]]:
    """Copies in a scene of their own, so that no skin is deformed and nothing else is played."""
    scene, copies = bpy.data.scenes.new("Recording"), list[Object]()
    data = armature_data(armature)
    position = data.pose_position
    try:
        scene.render.fps, scene.render.fps_base = max(round(fps), 1), max(round(fps), 1) / fps
        original: Object | None = armature
        while original:
            copies.append(copy := original.copy())
            copy.hide_viewport = False
            scene.collection.objects.link(copy)
            if len(copies) > 1:
                _reparent(copies[-2], copy)
            if original in actions:
                _play_only(copy, actions[original], original.name)
            original = original.parent
        if position != "POSE":
            data.pose_position = "POSE"
        yield scene, copies[0]
    finally:
        if position != "POSE":
            data.pose_position = position
        bpy.data.scenes.remove(scene)
        bpy.data.batch_remove(copies)


def _reparent(child: Object, parent: Object) -> None:
    kept = child.parent_type, child.parent_bone, child.matrix_parent_inverse.copy()
    child.parent = parent
    child.parent_type, child.parent_bone, child.matrix_parent_inverse = kept


def _play_only(copy: Object, action: Action, name: str) -> None:
    """What another action left posed is put back, and what the user posed is kept."""
    data, state = animation_for(copy), state_of(copy) if copy.pose else None
    data.use_tweak_mode = False
    strips = (
        it for track in data.nla_tracks if data.use_nla and not track.mute for it in track.strips
    )
    playing = {it for it in (data.action, *(strip.action for strip in strips)) if it} - {action}
    for bone, prop in frozenset().union(*map(keyed_by, playing)) if copy.pose else ():
        if prop in AT_REST and bone in pose_bones_of(copy):
            setattr(pose_bones_of(copy)[bone], prop, AT_REST[prop])
    if state and playing:
        state.put_back(copy)
    if data.action != action:
        set_action(data, action, slot_for(action, name, copy))
    data.use_nla, data.action_influence, data.action_blend_type = False, 1.0, "REPLACE"


def _ground(worlds: Floats, rig: Rig) -> Floats:
    """The armature's place as it stands. If it is keyed, that is level and at its lowest."""
    ground: Floats = worlds[0].copy()
    if not np.allclose(worlds, ground):
        up = ground[:3, :3] @ rig.to_armature[:3, 2]
        ground[:3, :3] = to_matrices(between(up, Z))[0] @ ground[:3, :3]
        ground[2, 3] = worlds[:, 2, 3].min()
    return ground


def _turned_back(root: Floats, rig: Rig, is_staged: bool) -> Floats:
    """A root that starts turned square, or to our stage, only places the body. A strafe's acts."""
    back, (_, behind, up) = np.eye(4), rig.to_armature[:3, :3].T
    ahead = unit(root[:3, :3] @ behind) @ behind
    is_square = ahead < -_LEVEL or 1 - ahead**2 > _LEVEL**2
    if unit(root[:3, :3] @ up) @ up > _LEVEL and ahead < _AHEAD and (is_staged or is_square):
        back = np.linalg.pinv(root)
        back[:3, :3] /= norm(back[:3, :3] @ up)
        back[:3, 3] -= up * (back[:3, 3] @ up)
    return back


def _shown_by(rig: Rig) -> Iterator[tuple[str, str]]:
    """Each bone, and the one that shows its motion: a control stays behind while IK is on."""
    bones, mapped = {it.name: it for it in rig.skeleton.bones}, mapped_bones(rig.bone_map)
    shown = {name: name for name in bones}
    for bone in reversed(rig.skeleton.bones) if any(it.mechanism for it in bones.values()) else ():
        above = bone.parent if bone.deforms else None
        while above and above not in mapped:
            above = bones[above].parent
        if above and not bones[above].deforms:
            is_there = norm(bones[above].head - bone.head) < _SAME_JOINT * rig.height
            shown[above] = bone.name if is_there else shown[above]
    return iter(shown.items())
