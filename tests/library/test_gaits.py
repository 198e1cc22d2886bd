"""Gaits, carried along at the speed that they declare."""

import numpy as np
import pytest
from evaluated import joints
from performances import (
    BODIES,
    GAITS,
    MOST_SLIDE,
    OURS,
    cast_rig,
    extremes,
    feet,
    foot_slide,
    pixel,
    play,
    slide,
    to_world,
)
from playing import named

from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.playback.schedule import measure

WALKERS = [body for body in BODIES if cast_rig(body).legs]
ON_FOOT = [move.slug for move in OURS if {"speed", "step"} <= move.program.values.keys()]


def grounded(pose):
    """For each foot, whether it is down at each moment."""
    rig = pose.rig
    return {
        foot: pose.lowest(foot) < max(rig.links[foot].skin[:, 2].min(), 0) + 0.001 * rig.height
        for foot in feet(rig)
    }


@pytest.mark.parametrize("gait", ON_FOOT)
def test_a_foot_on_the_ground_does_not_slide_at_any_mood_or_speed(gait):
    assert "mood" in named(gait).program.values
    for label, move in [("default", named(gait)), *extremes(named(gait))]:
        for rig in map(cast_rig, WALKERS):
            motion, pose = play(rig, move, fps=120, root_motion=True)
            assert motion["speed"] * rig.leg_length == pytest.approx(
                move.program.values["speed"] * pixel(rig)
            )
            for foot in feet(rig)[: 2 if motion["reared"].any() else None]:
                assert foot_slide(pose, foot) < MOST_SLIDE, (label, foot)


@pytest.mark.parametrize("gait", ON_FOOT)
@pytest.mark.parametrize("share", [0.87, 1.3719])
def test_a_cycle_is_two_steps_at_any_speed(gait, share):
    speed = share * named(gait).program.values["speed"]
    move = named(gait, speed=speed)
    for legs in (2, 4, 0):
        expected = 2 * move.program.values["step"] / speed
        assert measure(move.program, legs).seconds == pytest.approx(expected)


@pytest.mark.parametrize(
    ("gait", "way"),
    [("walk", (0, -1)), ("walk_back", (0, 1)), ("strafe_left", (1, 0)), ("strafe_right", (-1, 0))],
)
def test_root_motion_goes_the_way_of_the_gait(gait, way):
    _, pose = play(cast_rig("person"), named(gait), root_motion=True, facing="keep")
    gone = pose.root.location[-1, :2] - pose.root.location[0, :2]
    assert gone / np.linalg.norm(gone) == pytest.approx(way, abs=1e-6)


def test_a_run_leans_and_keeps_its_head_steady_and_an_idle_moves(blender, shared):
    from c4c_blender.scene.rigs.files import load_rig_file
    from c4c_blender.scene.rigs.reading import read_rig

    rig, _ = read_rig(load_rig_file(shared / "rigs" / "m2m_human_male.glb"))
    _, run = play(rig, named("run"), facing="keep")
    _, back, up = (run.joint("head") - run.joint("hips")).T
    assert np.degrees(np.arctan2(-back, up)).min() > 12
    assert np.ptp(run.joint("head")[:, 2]) < 0.05 * rig.height
    assert np.ptp(play(rig, named("idle"))[1].joint("hips")[:, 0]) > 0.03 * rig.height


def test_a_gallop_coils_and_stretches_the_spine():
    def spans(flex):
        _, pose = play(cast_rig("dog"), named("gallop", flex=flex))
        return np.ptp((pose.frames["hips"] * pose.frames["torso"]).sum(axis=1))

    assert spans(1) > 0.005 and spans(0) < 1e-9


@pytest.mark.parametrize("body", WALKERS)
def test_only_a_run_leaves_the_ground(body):
    for gait in GAITS:
        _, pose = play(cast_rig(body), named(gait), fps=240)
        down = np.sum(list(grounded(pose).values()), axis=0)
        assert down.min() >= cast_rig(body).legs // 2 or gait == "run"
        assert (down.min() == 0) == (gait == "run")


def landing_order(gait):
    _, pose = play(cast_rig("dog"), named(gait), fps=240)
    lands = {
        foot: np.flatnonzero(down[:-1] & ~np.roll(down[:-1], 1)).item()
        for foot, down in grounded(pose).items()
    }
    assert len(set(lands.values())) == (2 if gait == "trot" else 4)
    return sorted(lands, key=lambda foot: (lands[foot] - lands["foot.L"]) % (pose.count - 1))


def test_four_legs_walk_in_four_beats_and_gallop_hind_pair_first():
    for gait in ("walk", "sneak"):
        assert landing_order(gait) == ["foot.L", "hand.L", "foot.R", "hand.R"]
    for gait in ("run", "gallop"):
        assert landing_order(gait)[:2] == ["foot.L", "foot.R"]
    assert landing_order("trot")[:2] == ["foot.L", "hand.R"]


@pytest.mark.parametrize("gait", GAITS)
def test_the_monster_glides_and_bobs(gait):
    rig = cast_rig("monster")
    _, pose = play(rig, named(gait))
    assert pose.lowest("head").min() > 0.02 * rig.height
    assert np.ptp(pose.joint("hips")[:, 2]) > 0.03 * rig.height


def assert_no_slide_in_blender(bpy, armature, gait):
    from one_bake import bake

    bpy.context.scene.render.fps = fps = 60
    move = named(gait)
    baked = bake(armature, [Cue(move)])
    rig, frames = baked.rig, np.arange(int(baked.clip.seconds * fps) + 1)
    names = [rig.bone_map.parts[foot][0] for foot in feet(rig)]
    to_body = np.linalg.inv(to_world(rig))
    carried = np.outer(frames / fps * move.program.values["speed"] * pixel(rig), [1, 0, 0])
    for name, path in joints(bpy, armature, (1 + frames).tolist(), names).items():
        track = path @ to_body[:3, :3].T + carried
        down = track[:, 2] < track[:, 2].min() + 0.003 * rig.height
        assert down.mean() > 0.2, (gait, name)
        assert slide(track, down) < MOST_SLIDE * rig.height, (gait, name)


@pytest.mark.parametrize("body", ["person", "dog"])
def test_no_foot_slides_in_blender(blender, body):
    from c4c_blender.scene.cast.building import build_character

    armature = build_character(body)
    for gait in GAITS:
        assert_no_slide_in_blender(blender, armature, gait)


@pytest.mark.parametrize("name", ["m2m_human_male", "m2m_dog"])
def test_no_foot_slides_on_other_peoples_rigs(blender, shared, name):
    from c4c_blender.scene.rigs.files import load_rig_file

    armature = load_rig_file(shared / "rigs" / f"{name}.glb")
    for gait in GAITS:
        assert_no_slide_in_blender(blender, armature, gait)
