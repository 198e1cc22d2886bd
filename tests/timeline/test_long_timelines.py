"""What keeps a long timeline cheap changes nothing that plays."""

from operator import attrgetter

import bpy
import numpy as np
import pytest
from scenes import build

from c4c_blender.engine.body.clip import Clip, Curve
from c4c_blender.engine.body.thinning import thin_keys
from c4c_blender.engine.timeline import acted, memory
from c4c_blender.engine.timeline.recipes import RestRecipe
from c4c_blender.output.blend import open_blend, save_blend
from c4c_blender.scene.bulk import read_all
from c4c_blender.scene.compat import fcurves, slot_of
from c4c_blender.scene.rigs.reading import read_rig
from c4c_blender.timeline.actors import role_for
from c4c_blender.timeline.near_strips import NearStrips, only_near_strips
from c4c_blender.timeline.playing import played
from c4c_blender.timeline.stored import entries_of

pytestmark = pytest.mark.usefixtures("blender")

SCRIPT = "Cast: Ann\n" + "".join(
    f"Ann: (nods) Yes.\n[wait 2 seconds]\n[Ann walks {way}]\n" for way in ("left", "right") * 2
)


@pytest.fixture
def ann(tmp_path):
    ann = build(tmp_path, SCRIPT).scene.objects["Ann"]
    for mesh in ann.children:
        mesh.modifiers.clear()  # which would be most of the time
    return ann


def poses(armature, frames, prepare=int):
    found = []
    for frame in frames:
        prepare(frame)
        armature.users_scene[0].frame_set(frame)
        found.append(read_all(armature.pose.bones, "matrix", 16))
    return np.array(found)


def strips_of(armature):
    strips = (strip for track in armature.animation_data.nla_tracks for strip in track.strips)
    timing = attrgetter("frame_start", "frame_end", "action_frame_start", "action_frame_end")
    return [
        (it.name, it.action and it.action.name, getattr(slot_of(it), "identifier", ""), timing(it))
        for it in strips
    ]


def keys_in(action):
    return sum(len(curve.keyframe_points) for curve in fcurves(action))


@pytest.mark.every_version
def test_near_strips_play_as_all_do_in_any_order_and_are_put_back(ann):
    scene, whole = ann.users_scene[0], strips_of(ann)
    frames = [*range(-5, scene.frame_end + 30, 3), 200, 7, 400, 90]
    expected = poses(ann, frames)
    with only_near_strips(scene) as prepare:
        assert np.array_equal(poses(ann, frames, prepare), expected)
        assert sum(it[1] is None for it in strips_of(ann)) > len(whole) / 3
    assert strips_of(ann) == whole
    alone = played(scene, ann, np.array(frames), [bone.name for bone in ann.pose.bones])[1]
    assert np.array_equal(alone.swapaxes(2, 3).reshape(expected.shape), expected)


@pytest.mark.every_version
def test_a_save_writes_every_strip_and_has_blender_copy_few_actions(ann, tmp_path):
    whole, copied = strips_of(ann), []

    def count(_, depsgraph):
        copied.append(sum(isinstance(each, bpy.types.Action) for each in depsgraph.ids))

    bpy.app.handlers.depsgraph_update_post.append(count)
    try:
        save_blend(tmp_path / "long.blend")
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(count)
    assert 0 < max(copied) < len(bpy.data.actions) / 2
    assert strips_of(ann) == whole
    assert strips_of(open_blend(tmp_path / "long.blend").objects["Ann"]) == whole


def test_a_save_that_is_stopped_while_strips_are_out_leaves_no_file(ann, tmp_path, monkeypatch):
    whole, restore = strips_of(ann), NearStrips.restore

    def stopped(_):
        monkeypatch.setattr(NearStrips, "restore", restore)
        raise KeyboardInterrupt

    monkeypatch.setattr(NearStrips, "restore", stopped)
    with pytest.raises(KeyboardInterrupt):
        save_blend(tmp_path / "long.blend")
    assert not list(tmp_path.glob("*blend*"))
    assert strips_of(ann) == whole


@pytest.mark.every_version
def test_a_rest_plays_as_with_a_key_on_each_frame_on_a_third_of_the_keys(tmp_path, monkeypatch):
    def rest(name):
        scene = build(tmp_path, "Cast: Ann\nAnn: Hm.\n[wait 12 seconds]", name).scene
        (ann,) = (each for each in scene.objects if each.type == "ARMATURE")
        rests = (it for it in entries_of(ann) if isinstance(it.recipe, RestRecipe))
        entry = max(rests, key=lambda each: each.length)
        frames = range(entry.start, entry.end + 1)
        curves = sorted(fcurves(entry.action), key=lambda it: (it.data_path, it.array_index))
        return np.array([[*map(it.evaluate, frames)] for it in curves]), keys_in(entry.action)

    thin, few = rest("thin.txt")
    monkeypatch.setattr(acted, "thin_keys", lambda clip: clip)
    full, many = rest("full.txt")
    assert np.abs(thin - full).max() < 1.2e-5
    assert few < many / 3


def test_thinning_keeps_the_keys_of_a_snap():
    values, holds = np.repeat([[0.0], [1.0]], [41, 59], axis=0), np.arange(100) == 40
    clip = Clip(np.arange(100) / 24, holds, (Curve("bone", "head", "location", values),))
    keys = thin_keys(clip).curves[0].spline.keys
    assert {0, 40, 41, 99} <= set(keys) and len(keys) < 20


def test_the_estimate_of_an_actors_memory_is_near_what_its_keys_take(ann):
    scene, entries = ann.users_scene[0], entries_of(ann)
    role = role_for(ann, [it for it in entries if not it.is_automatic], read_rig(ann)[0])
    estimate = memory.bytes_of_actor(role, scene.frame_end / 24, 24, "every", False)
    estimate -= memory._CHARACTER
    actions = [it.action for it in entries if it.recipe.has_keys]
    real = len(actions) * memory._ACTION + sum(map(keys_in, actions)) * memory._KEY
    assert 0.75 < estimate / real < 1.5
