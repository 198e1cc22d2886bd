"""An export records what Blender plays: NLA tracks, the user's own actions, and where it stands."""

from dataclasses import replace

import bpy  # noqa: F401 (it provides mathutils)
import evaluated
import numpy as np
import pytest
from mathutils import Matrix
from output.exporting import Imported, Moment, add_block, add_shape, game_clip, node, state_of

from c4c_blender.output.export.clips import GameClip
from c4c_blender.output.export.nla import users_actions_over
from c4c_blender.output.export.scratch import Scratch
from c4c_blender.output.export.working_copy import WorkingCopy
from c4c_blender.output.export.write import write_game_file
from c4c_blender.output.render.frames import each_picture
from c4c_blender.scene import compat
from c4c_blender.scene.actions import assign, shape_actions
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.stage.render_settings import set_up_render
from c4c_blender.timeline.stored import RECIPE

pytestmark = pytest.mark.every_version

WINK = """when it starts
  glide blink 1, sy 0.8 over 0.21 s
  set left arm 120
  glide blink 0.4, sy 1 over 0.29 s
"""
SNAP = 0.21 * 24  # frames into it
FRAMES = np.arange(1.0, 62.0)


def bake(armature, move, **options):
    action = game_clip(armature, move, "move", **options).action
    action[RECIPE] = "{}"
    assign(armature, None)
    return action


def add_strips(armature, track, action, start, **settings):
    """On the armature and on its shape keys."""
    shapes = [(mesh.data.shape_keys, each) for mesh, each in shape_actions(action)]
    for owner, played in ((armature, action), *shapes):
        tracks = owner.animation_data_create().nla_tracks
        if track not in tracks:
            tracks.new().name = track
        strip = tracks[track].strips.new(played.name, start, played)
        compat.set_action(strip, played)
        for name, value in settings.items():
            setattr(strip, name, value)


def users_action(owner, holder, prop, values):
    """Keyed as a user would, and left active."""
    owner.animation_data_create().action = None
    for frame, value in values.items():
        setattr(holder, prop, value)
        holder.keyframe_insert(prop, frame=frame)
    return owner.animation_data.action


def push_down(armature, action, track, **settings):
    armature.animation_data.action = None
    add_strips(armature, track, action, int(action.frame_range[0]), **settings)


@pytest.fixture
def actor(blender):
    """Small meshes, and a face on shape keys."""
    armature = build_character("person")
    del armature["c4c_character"]
    blender.data.batch_remove(armature.children)
    for bone in ("foot.L", "foot.R", "hand.L"):
        add_block(blender, armature, f"Skin {bone}", bone)
    mask = add_block(blender, armature, "Mask", "head")
    add_shape(mask, "Blink", -0.2)
    add_shape(mask, "Plump", 0.1)
    return armature


@pytest.fixture
def performance(blender, actor):
    """Strips of every kind, and the bake that two of them play."""
    wink, sit, nod = (bake(actor, move) for move in (WINK, "sit_down", "nod"))
    add_strips(actor, "C4C Moves", wink, 3, scale=1.25, repeat=1.6)
    add_strips(actor, "C4C Moves", sit, 27, action_frame_end=11, extrapolation="HOLD_FORWARD")
    add_strips(actor, "C4C Moves", wink, 44, use_reverse=True, extrapolation="HOLD_FORWARD")
    add_strips(actor, "C4C Layer 1", nod, 8, blend_type="COMBINE", blend_in=4)
    add_strips(actor, "C4C Moods", blender.data.actions.new("Empty"), 5)
    add_strips(actor, "C4C Spare", sit, 1)
    for owner in (actor, *blender.data.shape_keys):
        if "C4C Spare" in owner.animation_data.nla_tracks:
            owner.animation_data.nla_tracks["C4C Spare"].mute = True
    way = users_action(actor, actor, "location", {1: (2, 1, 0), 60: (4, -1, 0)})
    push_down(actor, way, "C4C Way")
    users_action(actor, actor.pose.bones["head"], "location", {10: (0, 0, 0), 20: (0.2, 0, 0)})
    actor.animation_data.action_influence = 0.5
    return wink


def worst(armature, clip, frames, path, expected=None, at=None):
    expected = expected or [Moment.at(armature, frame) for frame in frames]
    write_game_file(armature, path, [clip], at)
    times = (np.array(frames) - clip.start_frame) / 24
    return Imported(path).worst(clip.name, times, expected).max()


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
@pytest.mark.parametrize(("fewest", "limit"), [(False, 5e-4), (True, 1.5e-3)])
def test_all_that_plays_is_recorded_with_its_snaps(
    actor, performance, tmp_path, suffix, fewest, limit
):
    snaps = np.array([3 + SNAP * 1.25, 18 + SNAP * 1.25, 56 - SNAP, 18, 27, 44])
    frames = [*FRAMES[1:], *(snaps - 0.021), *(snaps + 0.021)]
    clip = GameClip(None, "all", 59 / 24, start_frame=2, fewest=fewest)
    assert worst(actor, clip, frames, tmp_path / f"a{suffix}") < limit


@pytest.mark.parametrize("change", ["solo", "no NLA", "muted strip", "tweak"])
def test_what_the_user_switched_off_is_off(actor, performance, tmp_path, change):
    data = actor.animation_data
    moves = data.nla_tracks["C4C Moves"]
    if change == "solo":
        moves.is_solo = True
    data.use_nla = change != "no NLA"
    moves.strips[1].mute = change == "muted strip"
    expected = [Moment.at(actor, frame) for frame in FRAMES[::4]]
    if change == "tweak":  # it hides the tracks above only while the user edits
        data.nla_tracks.active, moves.strips[0].select = moves, True
        data.use_tweak_mode = True
    clip = GameClip(None, "all", 2.5)
    assert worst(actor, clip, FRAMES[::4], tmp_path / "a.glb", expected) < 1e-4


def test_swaps_play_in_place_of_an_action_and_only_in_their_clip(blender, actor, tmp_path):
    wink, other = (
        bake(actor, WINK),
        bake(actor, WINK.replace("k 1", "k 0.1").replace("left", "right")),
    )
    expected, frames = {}, [5, 8, 12, 17]
    for name, action in (("swapped", other), ("plain", wink)):
        for owner in (actor, *blender.data.shape_keys):
            owner.animation_data_clear()
        add_strips(actor, "C4C Moves", action, 5)
        expected[name] = [Moment.at(actor, frame) for frame in frames]
    assert expected["plain"][2].apart_from(expected["swapped"][2]).min() > 0.05
    plain = GameClip(None, "plain", 0.5, start_frame=5)
    clips = [replace(plain, name="swapped", swaps={wink: other}), plain]
    before = state_of(blender, actor)
    write_game_file(actor, tmp_path / "a.glb", clips)
    assert state_of(blender, actor) == before
    imported = Imported(tmp_path / "a.glb")
    for name, moments in expected.items():
        assert imported.worst(name, (np.array(frames) - 5) / 24, moments).max() < 1e-4


@pytest.mark.parametrize("under_users", [False, True])
def test_an_action_plays_alone_or_under_the_users_own(blender, actor, tmp_path, under_users):
    wink, sit = bake(actor, WINK, start_frame=10), bake(actor, "sit_down")
    frames, bones, keys = [10, 13, 16, 22], actor.pose.bones, blender.data.shape_keys[0]
    assign(actor, wink)
    expected = [Moment.at(actor, frame) for frame in frames]
    assign(actor, None)

    def lift(bone):
        action = users_action(actor, bones[bone], "location", {8: (0, 0, 0), 20: (0.3, 0, 0)})
        actor.animation_data.action = None
        return action

    below, above, muted, active = map(lift, ("root", "arm.L", "leg.L", "head"))
    add_strips(actor, "Below", below, 8)
    add_strips(actor, "C4C Moves", wink, 10)
    add_strips(actor, "Above", above, 12, blend_type="ADD", extrapolation="NOTHING")
    add_strips(actor, "Muted", muted, 8)
    actor.animation_data.nla_tracks["Muted"].mute = True
    compat.set_action(actor.animation_data, active)
    actor.animation_data.action_influence = 0.5
    plump = users_action(keys, keys.key_blocks["Plump"], "value", {10: 0.0, 22: 1.0})
    if under_users:
        expected = [Moment.at(actor, frame) for frame in frames]
    add_strips(actor, "C4C Layer 1", sit, 1)
    evaluated.go_to(blender, 1)

    assert users_actions_over(actor, 10, 22) == [above, active, plump]
    assert users_actions_over(actor, 25, 30) == [active, plump]
    clip = GameClip(wink, "wink", 0.5, start_frame=10, under_users=under_users)
    assert worst(actor, clip, frames, tmp_path / "a.glb", expected) < 1e-4


def test_our_own_active_action_is_not_the_users(actor):
    wink = bake(actor, WINK)
    add_strips(actor, "C4C Moves", wink, 1)
    assign(actor, wink)
    assert users_actions_over(actor, 1, 10) == []


def test_each_clip_starts_at_the_given_place(blender, actor, performance, tmp_path):
    at = Matrix.Rotation(0.5, 4, "Z") @ Matrix.Scale(2, 4)
    paths = evaluated.joints(blender, actor, FRAMES[:13])
    evaluated.go_to(blender, 40)
    clips = [GameClip(None, "all", 0.5), GameClip(performance, "wink", 0.5)]
    write_game_file(actor, tmp_path / "a.glb", clips, at)
    played = node("play.js", tmp_path / "a.glb", 24)
    head = (paths["head"] - (2, 1, 0)) @ np.array(at)[:3, :3].T
    assert np.abs(played["all"]["joints"]["head"] - head).max() < 1e-4
    assert np.abs(np.array(played["wink"]["joints"]["root"])[:, :2]).max() < 1e-5


def test_an_off_stage_mesh_and_one_with_no_parent_come_along(blender, actor, tmp_path):
    clip = GameClip(bake(actor, WINK), "wink", 0.5)
    assign(actor, clip.action)
    expected = [Moment.at(actor, frame) for frame in (1, 9)]
    add_block(blender, actor, "Hidden", "hips").hide_render = True
    mask, foot = blender.data.objects["Mask"], blender.data.objects["Skin foot.L"]
    for prop in ("hide_render", "hide_viewport"):
        setattr(mask, prop, True)
        mask.keyframe_insert(prop, frame=1)
    foot.parent = None
    actor.location.x += 3
    foot.location.x += 3
    assert worst(actor, clip, (1, 9), tmp_path / "a.glb", expected, Matrix()) < 1e-4


def test_a_rendered_copy_draws_as_the_original_and_leaves_it_alone(blender):
    person, scene = build_character("person"), blender.context.scene
    del person["c4c_character"]
    add_shape(add_block(blender, person, "Mask", "hand.L"), "Blink", -0.5)
    clips = [GameClip(bake(person, move), "move", 0.5) for move in (WINK, "sit_down")]
    add_strips(person, "C4C Spare", clips[0].action, 30, extrapolation="NOTHING")
    camera = blender.data.objects.new("Camera", blender.data.cameras.new("Camera"))
    camera.location, camera.rotation_euler.x = (0, -3.5, 0.9), np.pi / 2

    def draw(scene):
        pictures = []
        for _ in each_picture(scene, [3, 12], pictures.append):
            pass
        return np.array(pictures, int)

    def set_up(scene):
        scene.collection.objects.link(camera)
        scene.camera = camera
        with blender.context.temp_override(scene=scene):  # a new compositor node uses this scene
            set_up_render(scene, (96, 96), "cycles")

    set_up(scene)
    expected = []
    for clip in clips:
        assign(person, clip.action)
        expected.append(draw(scene))
    assert np.abs(expected[0] - expected[1]).mean() > 1
    person.location.x = 5
    for child in person.children:
        child.hide_render = True
        child.keyframe_insert("hide_render", frame=1)
    evaluated.go_to(blender, 1)
    person.pose.bones["leg.L"].rotation_quaternion.x = 0.25  # posed by hand over its keys
    blender.data.shape_keys[0].key_blocks["Blink"].value = 0.7
    before = state_of(blender, person)
    with Scratch() as scratch:
        copy = WorkingCopy(person, scratch, at=Matrix(), rendered=True)
        set_up(copy.scene)
        for clip, pictures in zip(clips, expected, strict=True):
            copy.play(clip)
            copy.scene.view_layers[0].update()  # as staging does
            assert np.abs(draw(copy.scene) - pictures).mean() < 0.05
    assert state_of(blender, person) == before
