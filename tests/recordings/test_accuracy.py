"""A recording on other rigs, as Blender plays it, against the performer that Blender plays."""

import made_rigs
import numpy as np
import pytest
from playing import named
from retargeted import Shown, baked, limb_errors, slides

from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.playback.recorded.cutting import cut_of
from c4c_blender.engine.playback.recorded.tracks import feet_of


def recording(reference):
    from c4c_blender.scene.recordings.files import read_recording_file

    return read_recording_file(str(reference))


def performer(bpy, file):
    """As Blender's own importer gives it, on our frames, and without a first frame in a T."""
    scene = bpy.context.scene
    if file.suffix == ".bvh":
        bpy.ops.preferences.addon_enable(module="io_anim_bvh")
        bpy.ops.import_anim.bvh(filepath=str(file), update_scene_fps=True)
    else:
        bpy.ops.import_scene.fbx(filepath=str(file))
    armature = next(it for it in scene.objects if it.type == "ARMATURE")
    first, last = armature.animation_data.action.frame_range
    step = scene.render.fps / scene.render.fps_base / 24
    opening = Shown(bpy, armature, [first, first + 1])
    first += opening.largest_step() > 0.15
    shown = Shown(bpy, armature, np.arange(first, last + 1e-3, step))
    shown.length = (last - first) / step
    return shown


def target(bpy, name, shared=None):
    from c4c_blender.scene.cast.building import build_character
    from c4c_blender.scene.rigs.files import load_rig_file

    bpy.ops.wm.read_homefile(use_empty=True)
    if name == "made":
        return made_rigs.build(made_rigs.plain_biped())
    return load_rig_file(shared / "rigs" / name) if "." in name else build_character(name)


def assert_faithful(source, shown, is_human):
    assert shown.length == pytest.approx(source.length, abs=1)
    assert shown.lowest(len(shown.frames) // 12 + 1) > -0.01
    assert max(slides(source, shown)) < 0.01
    if is_human:
        errors = limb_errors(source, shown)
        assert np.median(errors, axis=1).max() < 5
        assert np.percentile(errors, 95, axis=1).max() < 15


@pytest.mark.parametrize("name", ["cmu_01_01.bvh", "cmu_jumping_jacks.bvh", "cmu_91_48.fbx"])
def test_a_capture_on_people_of_any_proportions(blender, shared, name):
    file = shared / "motion" / name
    source, move = performer(blender, file), recording(file)
    for body in ("m2m_human_male.glb", "mannequiny.glb", "person", "baby"):
        assert_faithful(source, baked(blender, target(blender, body, shared), move), "." in body)


@pytest.mark.every_version
def test_our_own_performer_on_a_rig_that_rests_another_way(blender, tmp_path):
    man, file = target(blender, "man"), tmp_path / "own.bvh"
    moves = [
        Cue(named(it), seconds=s) for it, s in (("walk", 2), ("jump", None), ("wave_hello", 1))
    ]
    source = baked(blender, man, *moves, root_motion=True, squash=False)
    blender.context.view_layer.objects.active = man
    blender.ops.preferences.addon_enable(module="io_anim_bvh")
    blender.ops.export_anim.bvh(filepath=str(file), frame_start=1, frame_end=source.frames[-1])
    move = recording(file)
    for body in ("made", "kid"):
        assert_faithful(source, baked(blender, target(blender, body), move), body == "made")


def test_a_rigs_own_clip_goes_onto_a_person_fingers_and_all(blender, shared):
    move = recording(f"{shared}/rigs/mannequiny.glb#fight_punch_root.001")
    own = target(blender, "mannequiny.glb", shared)
    action = next(it for it in blender.data.actions if "fight_punch" in it.name)
    own.animation_data.use_nla, own.animation_data.action = False, action
    if hasattr(action, "slots"):
        own.animation_data.action_slot = action.slots[0]
    source = Shown(blender, own, np.arange(*action.frame_range))
    human = target(blender, "m2m_human_male.glb", shared)

    def reach():
        heads = (human.pose.bones[it].head for it in ("hand_r", "middle_03_r"))
        return (next(heads) - next(heads)).length

    flat = reach()
    errors = limb_errors(source, baked(blender, human, move))
    assert np.median(errors, axis=1).max() < 5 and np.percentile(errors, 95, axis=1).max() < 15
    assert reach() < 0.75 * flat


def own_clip(bpy, file, clip):
    from c4c_blender.scene.compat import set_action, slot_for
    from c4c_blender.scene.recordings.importing import clips_in

    with clips_in(file, lambda names: [next(it for it in names if it.endswith(clip))]) as (own,):
        armature, action = own.armature, own.actions[own.armature]
        armature.animation_data.use_nla = False
        set_action(armature.animation_data, action, slot_for(action, armature.name, armature))
        first, last = action.frame_range
        return Shown(bpy, armature, np.arange(first, last + 1e-3, own.fps / 24))


@pytest.mark.parametrize(
    "reference",
    [
        "kaykit_knight.glb#Blocking",  # big boots and wide hips
        "kaykit_knight.glb#Walking_A",
        "kaykit_knight.glb#1H_Ranged_Aiming",  # a plain leg falls short of the floor
        "mannequiny.glb#fight_idle_root.001",  # toes bend
        "mannequiny.glb#air_land_root.001",
        "mannequiny.glb#fight_kick_root.001",  # a foot spins on its ankle
    ],
)
def test_a_rigs_clip_keeps_its_limbs_and_its_feet_on_a_person(blender, shared, reference):
    name, clip = reference.split("#")
    source = own_clip(blender, shared / "rigs" / name, clip)
    human = target(blender, "m2m_human_male.glb", shared)
    shown = baked(blender, human, recording(f"{shared}/rigs/{reference}"))
    errors = limb_errors(source, shown, turned=False)
    assert np.median(errors, axis=1).max() < 5 and np.percentile(errors, 95, axis=1).max() < 15
    assert max(slides(source, shown), default=0) < 0.01


def test_a_stubby_performers_creeping_foot_stays_put_on_long_legs(blender, shared):
    file, clip = shared / "rigs" / "kaykit_knight.glb", "1H_Melee_Attack_Stab"
    source = own_clip(blender, file, clip)
    shown = baked(blender, target(blender, "made"), recording(f"{file}#{clip}"))
    assert max(slides(source, shown)) < 0.01


@pytest.mark.parametrize(
    ("clip", "body"),
    [
        ("kaykit_knight.glb#Death_B", "m2m_human_male.glb"),
        ("kaykit_knight.glb#Lie_Idle", "m2m_human_male.glb"),
        ("kaykit_knight.glb#Death_A", "m2m_human_male.glb"),  # on its fists
        ("quaternius_husky.glb#Death", "horse"),
    ],
)
def test_a_body_lies_on_the_floor_and_not_in_it(blender, shared, clip, body):
    move = recording(f"{shared}/rigs/{clip}")
    shown = baked(blender, target(blender, body, shared), move)
    assert shown.lowest(len(shown.frames) // 10) == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize("body", ["horse", "cat"])
def test_a_gallop_on_straight_legs_carries_the_body_as_the_performer_did(blender, shared, body):
    file = shared / "rigs" / "quaternius_husky.glb"
    source = own_clip(blender, file, "Gallop")
    shown = baked(blender, target(blender, body), recording(f"{file}#Gallop"))
    count = min(len(source.frames), len(shown.frames))
    for joint, most in (("leg.L", 0.07), ("arm.L", 0.2)):
        theirs, ours = (
            it.at[joint][:count, 2] / it.height * it.rig.height / it.rig.standing[joint][2]
            for it in (source, shown)
        )
        assert np.abs(ours - theirs).max() < most
        assert (theirs - ours).max() < 0.1


@pytest.mark.parametrize(
    "clip",
    [
        "robot_expressive.glb#Walking",  # a foot dips through the floor
        "mannequiny.glb#run_root.001",
        "quaternius_triceratops.glb#Triceratops_Walk",  # slow, and dragged
    ],
)
def test_a_walk_keyed_on_the_spot_goes_ahead_on_the_floor(blender, shared, clip):
    cut = cut_of(recording(f"{shared}/rigs/{clip}").program)
    left, back, _ = cut.speed
    assert back < -0.5 and abs(left) < -0.1 * back
    lowest = np.min([cut.tracks[f"tread:{it}"][:, 2] for it in feet_of(cut.tracks)], axis=0)
    assert "run" in clip or np.median(lowest) < 0.03


def test_a_strafe_keyed_on_the_root_goes_aside(blender, shared):
    cut = cut_of(recording(f"{shared}/rigs/kaykit_knight.glb#Running_Strafe_Left").program)
    left, back, _ = cut.speed
    assert left > -back > 0


def test_toes_that_go_through_the_floor_do_not_lift_the_whole_clip(blender, shared):
    fall = recording(f"{shared}/rigs/kaykit_knight.glb#Death_B")
    shown = baked(blender, target(blender, "made"), fall)
    assert shown.lowest(len(shown.frames)) == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("body", ["m2m_dog.glb", "khronos_fox.glb", "horse"])
def test_four_legs_go_onto_four_legs(blender, shared, body):
    paws = ("foot.L", "foot.R", "hand.L", "hand.R")
    walk, eat = (recording(f"{shared}/rigs/quaternius_husky.glb#{it}") for it in ("Walk", "Eating"))
    animal = target(blender, body, shared)
    eating = baked(blender, animal, eat)
    assert max(np.ptp(eating.at[it][:, :2], axis=0).max() for it in paws) < 0.01 * eating.height
    walking = baked(blender, animal, walk, root_motion=True)
    assert min(eating.lowest(), walking.lowest(2)) > -0.015
    for paw in paws:
        steps = -np.diff(walking.at[paw][:, 1])
        assert steps.sum() > 0.3 * walking.rig.leg_length * walking.height / walking.rig.height
        assert np.sort(np.abs(steps))[len(steps) // 4] < 0.2 * steps.mean()  # it stands a while
