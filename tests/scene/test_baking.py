"""Bakes, judged by what Blender evaluates."""

from fractions import Fraction

import numpy as np
import pytest
from evaluated import go_to, joints, travel, vertices
from one_bake import bake
from playing import move_of, named, samples_at

from c4c_blender.engine.language.library import library
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.problems import InputError
from c4c_blender.scene.actions import assign
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.compat import fcurves

PUBLISHED = [("sit_down", {}), ("sit_down", {"on": 1}), ("flinch", {}), ("groove", {})]


def baked_on(body, move, fps=24, **arguments):
    armature = build_character(body)
    baked = bake(armature, [Cue(move)], fps=Fraction(fps), **arguments)
    return armature, baked, 1 + baked.clip.times * fps


def forward_of_down(start, end):
    """In the side view, in degrees."""
    span = end - start
    return np.degrees(np.arctan2(span[:, 0], -span[:, 2]))


@pytest.mark.every_version
@pytest.mark.parametrize(("slug", "settings"), PUBLISHED[:3])
def test_the_person_shows_the_programs_angles_on_still_ankles(blender, slug, settings):
    move = named(slug, **settings)
    armature, baked, frames = baked_on("person", move)
    at = joints(blender, armature, frames)
    wanted = samples_at(move, *baked.clip.times).channels
    thigh = wanted["part:hips"] + wanted["part:leg:-1"]
    arm = wanted["part:hips"] + wanted["part:torso"] + wanted["part:arm:1"]
    for (start, end), degrees in {
        ("leg.L", "shin.L"): thigh,
        ("shin.L", "foot.L"): thigh - wanted["part:shin:-1"],
        ("arm.R", "forearm.R"): arm,
        ("forearm.R", "hand.R"): arm + wanted["part:forearm:1"],
    }.items():
        assert forward_of_down(at[start], at[end]) == pytest.approx(degrees, abs=1e-3)
    assert at["root"][:, 0] == pytest.approx(wanted["dx"] / 300, abs=1e-6)
    assert max(travel(at["foot.L"]), travel(at["foot.R"])) < 1e-4 * 1.8


@pytest.mark.parametrize(("slug", "settings"), PUBLISHED[:3])
def test_the_dogs_back_paws_stay_planted(blender, slug, settings):
    armature, baked, frames = baked_on("dog", named(slug, **settings))
    at = joints(blender, armature, frames)
    assert max(travel(at["foot.L"]), travel(at["foot.R"])) < 1e-4 * baked.rig.height


@pytest.mark.parametrize("body", ["person", "dog", "monster"])
@pytest.mark.parametrize(("slug", "settings"), PUBLISHED)
def test_no_body_sinks_into_the_floor(blender, body, slug, settings):
    armature, baked, frames = baked_on(body, named(slug, **settings))
    lowest = min(vertices(blender, armature, frame)[:, 2].min() for frame in frames)
    assert lowest > -0.025 * baked.rig.height


@pytest.mark.every_version
@pytest.mark.parametrize("keys", ["every", "fewest"])
@pytest.mark.parametrize("fps", [24, 25])
def test_a_beat_snaps_between_frames(blender, fps, keys):
    armature, _, _ = baked_on("person", named("groove"), fps, keys=keys)
    beat = 1 + 0.625 * fps
    x = joints(blender, armature, [beat - 0.5, beat - 0.005, beat, beat + 0.2])["root"][:, 0]
    assert x == pytest.approx([0.02, 0.02, -0.02, -0.02], abs=1e-6)


def test_a_move_that_ends_between_frames_reaches_its_last_pose(blender):
    armature, baked, _ = baked_on("person", named("sit_down"))
    assert baked.action.curve_frame_range[1] == pytest.approx(21.4)
    for root in joints(blender, armature, [21.4, 22])["root"]:
        assert root == pytest.approx([-94.992 / 300, 0, -90.253 / 300], abs=1e-5)


def test_still_curves_get_one_key_and_nothing_leaks_between_clips(blender):
    armature, groove, _ = baked_on("person", named("groove"))
    alone = vertices(blender, armature, 5)
    bake(armature, [Cue(named("flinch"))])
    go_to(blender, 3)
    assign(armature, groove.action)
    assert vertices(blender, armature, 5) == pytest.approx(alone, abs=1e-6)
    assert groove.action.name == "groove"
    for curve in fcurves(groove.action):
        values = {key.co.y for key in curve.keyframe_points}
        assert len(curve.keyframe_points) == 1 or len(values) > 1
        assert f'"{curve.group.name}"' in curve.data_path


@pytest.mark.parametrize("mode", ["QUATERNION", "XYZ", "ZXY", "AXIS_ANGLE"])
def test_rotations_never_flip_in_a_spin(blender, mode):
    armature = build_character("person")
    for bone in armature.pose.bones:
        bone.rotation_mode = mode
    bake(armature, [Cue(move_of("glide rot 720, left arm -720 over 2 s (linear)"))])
    frames = np.arange(1, 49, 0.5)
    head = joints(blender, armature, frames)["head"]
    turned = np.degrees(np.unwrap(np.arctan2(head[:, 0], head[:, 2])))
    assert turned == pytest.approx((frames - 1) * 15, abs=0.05)


def test_a_refused_bake_leaves_the_file_as_it_was(blender):
    armature, groove, _ = baked_on("person", named("groove"))
    with pytest.raises(InputError, match="not a finite number"):
        bake(armature, [Cue(move_of("for 2 s:\n  dx follows (1/(1 - t))"))], action=groove.action)
    assert list(blender.data.actions) == [armature.animation_data.action] == [groove.action]
    assert groove.action.curve_frame_range[1] == 31


@pytest.mark.parametrize(("body", "step"), [("person", 1), ("dog", 4)])
def test_fewest_keys_stay_within_a_millimetre_over_the_library(blender, body, step):
    armature = build_character(body)
    for child in armature.children:
        blender.data.objects.remove(child)  # only joints are compared, and the skin is slow
    counts = {"every": 0, "fewest": 0}
    for move in library()[::step]:
        paths = {}
        for keys in counts:
            baked = bake(armature, [Cue(move)], fps=Fraction(60), keys=keys)
            counts[keys] += sum(len(curve.keyframe_points) for curve in fcurves(baked.action))
            paths[keys] = np.array([*joints(blender, armature, 1 + baked.clip.times * 60).values()])
        assert np.linalg.norm(paths["every"] - paths["fewest"], axis=2).max() < 0.001, move.slug
    assert counts["every"] >= 4 * counts["fewest"], counts
