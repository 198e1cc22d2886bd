"""Moves in time: what Blender's NLA plays must be what one bake of them all would."""

import body_plans
import bpy
import made_rigs
import numpy as np
import pytest
from evaluated import joints, travel
from playing import named
from sidebar import (
    assert_plays,
    bake_at,
    baked,
    choose,
    contents,
    cue,
    edit_a_key,
    listed,
    set_setting,
    set_widget,
    skeleton,
    strip_places,
    widgets,
)

from c4c_blender.engine.body.pose import PoseOptions
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.scene.compat import fcurves, set_action
from c4c_blender.scene.fingerprints import is_hand_edited
from c4c_blender.ui import state
from c4c_blender.ui.moves import settings

UPPER = ("arms", "head", "face")


def own_action(armature, name="Mine"):
    for frame, x in ((100, 0.0), (120, 2.0)):
        armature.pose.bones["root"].location.x = x
        armature.keyframe_insert('pose.bones["root"].location', frame=frame)
    armature.animation_data.action.name = name
    return armature.animation_data.action


@pytest.mark.every_version
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 1, 2, 0)])
def test_moves_hold_fade_and_cut_each_other_short(order):
    moves = [(1, "sit_down"), (40, "groove"), (60, "flinch"), (62, "cheer")]
    armature = baked(*(moves[number] for number in order))
    assert armature.animation_data.action.name == moves[order[-1]][1]
    (track,) = armature.animation_data.nla_tracks
    assert [place[:2] for place in strip_places(track)] == [(slug, at) for at, slug in moves]
    assert_plays(armature, [cue(slug, frame) for frame, slug in moves])


@pytest.mark.parametrize("fade", [0, 0.25])
def test_the_frame_on_which_two_strips_touch_belongs_to_the_second(fade):
    armature = baked((1, "groove"), (31, "sit_down"))
    widgets().fade = fade
    assert_plays(armature, [cue("groove", 1), cue("sit_down", 31, fade=fade)], last=40)


def test_sitting_down_and_standing_up_keeps_the_feet_still(ops):
    armature = baked((1, "sit_down"))
    for slug in ("sit", "stand_up"):
        ops.add_move(move=slug, place="AFTER")
    at = joints(bpy, armature, range(1, listed()[-1][1] + 25, 2), ["foot.L"])
    assert travel(at["foot.L"]) < 0.002 * 1.8


@pytest.mark.every_version
def test_layers_play_over_the_moves_and_each_other(ops):
    armature = baked((1, "sit_down"), (50, "groove"))
    for frame, slug in ((30, "wave_hello"), (40, "nod"), (1, "shrug")):
        bpy.context.scene.frame_set(frame)
        ops.add_move(move=slug, place="LAYER")
    choose("nod")
    set_widget(settings.parts_widget, {"head"})
    widgets().add = True
    layers = [cue("shrug", 1, parts=UPPER), cue("wave_hello", 30, parts=UPPER)]
    layers.append(cue("nod", 40, parts=("head",), add=True))
    assert_plays(armature, [cue("sit_down", 1), cue("groove", 50), *layers])


def test_a_move_added_under_a_layer_goes_below_it(ops):
    armature = baked()
    bpy.context.scene.frame_set(10)
    ops.add_move(move="wave_hello", place="LAYER")
    bake_at(1, "sit_down")
    assert_plays(armature, [cue("sit_down", 1), cue("wave_hello", 10, parts=UPPER)])


def test_travel_carries_on_from_one_strip_to_the_next():
    armature = baked((1, "walk", {"seconds": 2}), (59, "flinch"), (70, "run"))
    widgets().root_motion = True
    cues = [cue("walk", 1, seconds=2), cue("flinch", 59), cue("run", 70)]
    assert_plays(armature, cues, last=82, options=PoseOptions(root_motion=True))
    assert skeleton(armature, [80])[0, 0, 0] > 1


def test_a_setting_rebakes_in_place():
    armature = baked((1, "sit_down"))
    action = armature.animation_data.action
    set_setting("on", "chair")
    set_setting("leg", 0.25)
    widgets().speed, widgets().mirror, widgets().facing, widgets().start = 0.85, True, "keep", 7
    assert list(bpy.data.actions) == [action] == [armature.animation_data.action]
    wanted = Cue(named("sit_down", on=1, leg=0.25), start=0.25, speed=0.85, mirror=True)
    assert_plays(armature, [wanted], last=40, options=PoseOptions(facing="keep"))


def test_a_rig_that_changes_between_two_quick_edits_is_read_again():
    armature = baked((1, "sit_down"))
    widgets().speed = 2
    armature.pose.bones["torso"].rotation_mode = "ZXY"
    widgets().speed = 1
    assert_plays(armature, [cue("sit_down", 1)], last=24)


def test_the_viewport_follows_a_change_with_no_change_of_frame():
    armature = baked((1, "sit_down"))
    bpy.context.scene.frame_set(30)
    ground = armature.pose.bones["hips"].head.z
    set_setting("on", "chair")
    bpy.context.view_layer.update()
    assert armature.pose.bones["hips"].head.z > ground + 0.05


def test_a_refused_setting_changes_nothing_and_says_why():
    baked((1, "sit_down"), (30, "flinch"))
    choose("sit_down")
    before = contents()
    set_setting("h", -5)
    assert contents() == before
    assert "`h`" in state.notices[0].says
    widgets().speed = 2
    assert not state.notices


def test_fewest_keys_stay_within_a_millimetre():
    bpy.context.scene.render.fps = 60
    armature, frames = baked((1, "sit_down")), range(1, 53)
    action, full = armature.animation_data.action, skeleton(armature, frames)
    every = sum(len(curve.keyframe_points) for curve in fcurves(action))
    widgets().fewest_keys = True
    assert sum(len(curve.keyframe_points) for curve in fcurves(action)) < every / 2
    assert np.linalg.norm(skeleton(armature, frames) - full, axis=-1).max() < 1e-3
    assert not is_hand_edited(action)


def test_moves_that_follow_straight_on_keep_up_with_a_change_of_length(ops):
    baked((1, "groove"))
    ops.add_move(move="flinch", place="AFTER")
    choose("groove")
    widgets().length = 2.5
    assert listed() == [("groove", 1, False), ("flinch", 61, False)]
    widgets().length = 0
    assert listed()[1] == ("flinch", 31, False)


def test_dragging_a_start_across_another_move_mutes_nothing():
    baked((10, "groove"), (12, "flinch"))
    for start in (11, 10, 9):
        widgets().start = start
    assert listed() == [("flinch", 9, False), ("groove", 10, False)]


def test_reordering_muting_and_removing(ops):
    armature = baked((1, "groove"), (41, "flinch"), (70, "cheer"))
    choose("flinch")
    ops.reorder_move(direction="UP")
    assert_plays(armature, [cue("flinch", 1), cue("groove", 21), cue("cheer", 70)])
    ops.mute_move(row=1)
    assert_plays(armature, [cue("flinch", 1), cue("cheer", 70)])
    for _ in range(3):
        ops.remove_move()
    assert not [*bpy.data.actions, *armature.animation_data.nla_tracks]


def test_the_users_action_is_not_lost_on_saving(tmp_path):
    own_action(baked())
    bake_at(1, "groove")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert [len(c.keyframe_points) for c in fcurves(bpy.data.actions["Mine"])] == [2, 2, 2]


def test_the_users_own_strips_still_play(ops):
    armature = baked()
    action, data = own_action(armature), armature.animation_data
    data.action, track = None, data.nla_tracks.new()
    set_action(track.strips.new("Mine", 100, action), action)
    bake_at(1, "groove")
    bake_at(200, "flinch")
    ops.remove_move()
    assert (data.nla_tracks[0], strip_places(track)) == (track, [("Mine", 100, 120)])
    bpy.context.scene.frame_set(120)
    assert armature.pose.bones["root"].location.x == pytest.approx(2)


def test_an_edit_leaves_an_action_that_the_user_has_put_on_top():
    armature = baked((1, "groove"))
    armature.animation_data.action = None
    action = own_action(armature)
    widgets().speed = 2
    assert armature.animation_data.action == action


def test_strips_can_be_moved_and_deleted_in_the_nla_editor(ops):
    armature = baked((1, "groove"), (40, "flinch"))
    track = armature.animation_data.nla_tracks[0]
    track.strips[1].frame_start_ui = 80
    bpy.context.view_layer.update()
    assert listed() == [("groove", 1, False), ("flinch", 80, False)]
    assert armature.animation_data.action is None  # or it would still play at frame 40
    assert_plays(armature, [cue("groove", 1), cue("flinch", 80)])
    track.strips.remove(track.strips[0])
    assert listed() == [("flinch", 80, False)]
    bpy.data.actions.remove(bpy.data.actions["flinch"])
    bake_at(80, "cheer")
    assert [len(each.strips) for each in armature.animation_data.nla_tracks] == [1]


@pytest.mark.parametrize(
    "edit",
    [
        lambda curve: setattr(curve.keyframe_points[2].co, "y", 9),
        lambda curve: setattr(curve.keyframe_points[2].co, "x", 3.25),
        lambda curve: setattr(curve.keyframe_points[2], "interpolation", "BACK"),
        lambda curve: curve.keyframe_points.remove(curve.keyframe_points[2]),
        lambda curve: curve.modifiers.new("NOISE"),
    ],
)
def test_any_edit_by_hand_is_noticed_but_not_a_selection(edit):
    action = baked((1, "sit_down")).animation_data.action
    curve = [each for each in fcurves(action) if len(each.keyframe_points) > 5][-1]
    curve.keyframe_points[1].select_control_point ^= True
    assert not is_hand_edited(action)
    edit(curve)
    assert is_hand_edited(action)


@pytest.mark.parametrize("keep_copy", [True, False])
def test_a_change_waits_for_an_answer_when_keys_were_edited(ops, keep_copy):
    armature = baked((1, "groove"))
    has_edit = edit_a_key(armature.animation_data.action)
    widgets().speed = 2
    ops.rebake()
    assert has_edit(armature.animation_data.action)
    assert state.selected(bpy.context).waiting
    ops.rebake_edited(keep_copy=keep_copy)
    assert_plays(armature, [cue("groove", 1, speed=2)], last=20)
    kept = {action.name: has_edit(action) for action in bpy.data.actions}
    assert kept == {"groove": False} | ({"groove (edited)": True} if keep_copy else {})


def test_edited_keys_survive_a_script_a_neighbour_a_retiming_and_a_removal(ops):
    armature = baked((1, "groove"))
    action = armature.animation_data.action
    has_edit = edit_a_key(action)
    bake_at(20, "flinch")
    choose("groove")
    widgets().start = 5
    assert strip_places(armature.animation_data.nla_tracks[0])[0] == ("groove", 5, 20)
    bake_at(5, "groove")
    assert (has_edit(action), action.use_fake_user, action.name) == (True, True, "groove (edited)")
    edit_a_key(armature.animation_data.action)
    ops.remove_move()
    assert sum(has_edit(each) and each.use_fake_user for each in bpy.data.actions) == 2


def test_a_linked_duplicate_is_not_changed_with_its_twin(ops):
    first = baked((1, "groove"), (40, "flinch"))
    twin = first.copy()
    bpy.context.scene.collection.objects.link(twin)
    before = skeleton(twin, range(1, 50, 3))
    widgets().speed = 0.5
    choose("groove")
    ops.remove_move()
    assert np.array_equal(skeleton(twin, range(1, 50, 3)), before)
    bpy.context.view_layer.objects.active = twin
    assert (len(listed()), widgets().speed) == (2, 1)


@pytest.mark.every_version
def test_shape_keys_have_strips_too(ops, tmp_path):
    armature = made_rigs.build(made_rigs.seeded(body_plans.biped, 2, skinned=True))
    armature.children[0].shape_key_add(name="Basis")
    blink = armature.children[0].shape_key_add(name="Blink")
    for frame, value in ((1, 1), (20, 0.25)):
        (tmp_path / f"b{frame}.txt").write_text(
            f"when it starts\n  set blink {value}\n  wait 0.5 s"
        )
        bake_at(frame, str(tmp_path / f"b{frame}.txt"))
    for frame, value in ((5, 1), (18, 1), (40, 0.25)):
        bpy.context.scene.frame_set(frame)
        assert blink.value == pytest.approx(value)
    ops.remove_move()
    ops.remove_move()
    assert not bpy.data.actions
