"""A recording is a move like any other, and has the tools that a capture needs."""

import json

import numpy as np
import pytest
from cartoons import Body, Played
from playing import named
from recorded_takes import performed
from retargeted import Shown, baked, limb_errors

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.body.rotations import X, Z, about, multiply
from c4c_blender.engine.cartoon.planning.casting import plan_with_stand_ins
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.cast.characters import rig_of
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.text.printing import to_text
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.mix import Cue, chain, perform, seconds_of
from c4c_blender.engine.playback.recorded.cutting import cut_of
from c4c_blender.engine.playback.recorded.looping import is_a_cycle
from c4c_blender.engine.playback.recorded.tracks import on_the_floor, shifted
from c4c_blender.engine.problems import InputError

FEET = ("foot.L", "foot.R")


@pytest.fixture(scope="module")
def stroll():
    """It stands, walks for four seconds, jumps, and turns to its left."""
    moves = (("idle", 0.5), ("walk", 4), ("jump", None), ("turn_left", None))
    return performed(chain([Cue(named(name), seconds=seconds) for name, seconds in moves]))


@pytest.fixture
def woman(blender):
    from c4c_blender.scene.cast.building import build_character

    return build_character("woman")


def stillest(shown):
    """On each frame, how far the foot moves that moves less, over the height."""
    steps = [np.linalg.norm(np.diff(shown.at[it][:, :2], axis=0), axis=1) for it in FEET]
    return np.min(steps, axis=0) / shown.height


def test_it_travels_as_recorded_or_stays_in_place(blender, woman, stroll):
    going = baked(blender, woman, stroll)
    staying = baked(blender, woman, with_settings(stroll, {"travel": "no"}))
    assert going.at["hips"][-1, 1] < -going.height
    assert np.abs(staying.at["hips"][:, :2]).max() < 0.1 * staying.height
    assert np.median(stillest(going)) < 0.001
    assert limb_errors(going, staying).max() < 0.5


def test_a_trim_plays_that_stretch_from_the_spot(blender, woman, stroll):
    whole = baked(blender, woman, stroll)
    whole = Shown(blender, woman, whole.frames[48:97])
    part = baked(blender, woman, with_settings(stroll, {"start": 2, "end": 4}))
    assert part.length == pytest.approx(48)
    assert limb_errors(whole, part).max() < 1
    assert np.abs(part.at["hips"][0, :2]).max() < 0.05 * part.height
    with pytest.raises(InputError, match=r"nothing is left .* give a `start` before the `end`"):
        seconds_of(Cue(with_settings(stroll, {"start": 3, "end": 2})))


def test_the_best_loop_is_one_stride_with_no_seam_and_is_a_gait(blender, woman, stroll):
    loop = with_settings(stroll, {"loop": "best"})
    cycle = seconds_of(Cue(loop))
    assert cycle == pytest.approx(seconds_of(Cue(named("walk"))), abs=0.04)
    spot = baked(blender, woman, Cue(loop, seconds=3 * cycle))
    assert np.ptp(spot.at["hips"][:, 1]) < 0.05 * spot.height
    going = baked(blender, woman, Cue(loop, seconds=3 * cycle), root_motion=True)
    assert going.at["hips"][-1, 1] < -going.height
    assert np.median(stillest(going)) < 0.002


def test_a_cycle_ends_facing_as_it_starts_and_under_way():
    """Whatever its name says."""
    waving = cut_of(performed([Cue(named("wave_hello"))]).program).tracks
    ramp = np.linspace(0, 1, len(waving["place"]))
    waving = {name: np.repeat(it[:1], len(ramp), axis=0) for name, it in waving.items()}
    waving["turn:arm.L"] = about(X, np.sin(2 * np.pi * ramp))

    def loops(degrees=0, way=0 * ramp):
        turn = about(Z, np.radians(degrees) * ramp)
        turned = {it: multiply(turn, waving[it]) for it in on_the_floor(waving)}
        return is_a_cycle(shifted(waving | turned, np.outer(way, (0, -2, 0))), 60, True)

    assert loops() and loops(degrees=360) and loops(way=ramp)
    assert not loops(degrees=90)
    assert not loops(way=np.clip(2 * ramp - 0.5, 0, 1))


def test_a_looped_spin_starts_facing_us():
    spin = with_settings(performed([Cue(named("spin"))]), {"loop": "whole"})
    pose = pose_body(perform([Cue(spin)], 24), rig_of("woman"), PoseOptions("keep"))
    left, back, _ = (pose.joint("leg.L") - pose.joint("leg.R"))[0]
    assert abs(back) < 0.2 * left


def test_a_seam_that_does_not_join_is_closed(stroll):
    loop = with_settings(stroll, {"start": 1, "end": 2.3, "loop": "whole"})
    motion = perform([Cue(loop, seconds=2.6)], 60)
    pose = pose_body(motion, rig_of("woman"), PoseOptions())
    for part in ("hand.L", "head", *FEET):
        steps = np.linalg.norm(np.diff(pose.joint(part), axis=0), axis=1)
        assert steps[76:80].max() <= 1.5 * np.delete(steps[:-2], range(76, 80)).max()


def test_exaggeration_widens_and_squashes_and_keeps_the_footfalls(blender, woman, stroll):
    plain = baked(blender, woman, stroll)
    pushed = baked(blender, woman, with_settings(stroll, {"exaggerate": 1}))

    def swing(shown):
        return np.ptp((shown.at["hand.L"] - shown.at["arm.L"])[24:96, 1])

    assert swing(pushed) > 1.25 * swing(plain)
    assert np.ptp(pushed.at["head"][:, 2]) > 1.25 * np.ptp(plain.at["head"][:, 2])
    assert np.median(stillest(pushed)) < 0.002
    assert np.abs(pushed.at["foot.L"][-1] - plain.at["foot.L"][-1]).max() < 0.01 * plain.height
    assert pushed.lowest() > -0.01


def test_a_mirror_swaps_its_sides(blender, woman, stroll):
    plain, flipped = (baked(blender, woman, Cue(stroll, mirror=it)) for it in (False, True))
    for stem in ("arm", "shin", "foot"):  # a hand is kept out of the hair, which is one-sided
        assert np.abs(plain.at[f"{stem}.L"] * (-1, 1, 1) - flipped.at[f"{stem}.R"]).max() < 0.01


def test_the_next_move_starts_where_it_ends_and_faces_as_it_does(blender, woman, stroll):
    import c4c_blender

    alone = baked(blender, woman, stroll)
    chained = baked(blender, woman, *chain([Cue(named("wave_hello")), Cue(stroll), Cue(stroll)]))
    assert chained.largest_step("hips", "head", *FEET) < 1.2 * alone.largest_step(
        "hips", "head", *FEET
    )
    first = alone.at["hips"][-1, :2] @ (1, 1j)
    assert chained.at["hips"][-1, :2] @ (1, 1j) == pytest.approx(first * (1 + 1j), abs=0.2)
    baked(blender, woman, stroll)
    c4c_blender.bake(woman, "cheer", frame=alone.frames[-1] + 6)
    later = Shown(blender, woman, [alone.frames[-1] + 20])
    assert np.abs(later.at["hips"][0, :2] - alone.at["hips"][-1, :2]).max() < 0.1


def test_it_takes_a_layer_and_is_one(blender, woman, stroll):
    wave, waving = named("wave_hello"), performed([Cue(named("wave_hello"))])
    for base, layer in ((stroll, wave), (named("walk"), waving)):
        under = baked(blender, woman, Cue(base, seconds=2))
        both = baked(blender, woman, Cue(base, seconds=2), Cue(layer, seconds=2, parts=("arms",)))
        assert max(np.abs(both.at[it] - under.at[it]).max() for it in FEET) < 1e-3
        raised = np.max([both.at[f"hand.{it}"][:, 2] - both.at[f"arm.{it}"][:, 2] for it in "LR"])
        assert raised > 0


def test_in_a_cartoon_it_takes_the_actor_along_and_clear_of_the_others(stroll, tmp_path):
    (tmp_path / "stroll.json").write_text(to_text(stroll))
    script = "Cast: Ann (woman), Bo (boy)\nAnn: Watch.\n[Ann does stroll.json]\nAnn: There."
    cartoon = read_cartoon(script, "test", tmp_path)
    played = Played(cartoon, plan_with_stand_ins(cartoon))
    assert not (*cartoon.warnings, *played.plan.warnings)
    (event,) = (it for it in played.plan.events if it.op == "does")
    ann = Body(played, "ann", event.start, event.end + 1)
    way = played.roles["ann"].course.at(ann.times)[:, :2]
    assert np.linalg.norm(way[-1] - way[0]) > 1.5
    assert np.linalg.norm(way - played.stance("bo", event.start)[:2], axis=1).min() > 0.5
    feet = [ann.carried(it, ann.rig.links[it].joint[None])[:, 0] for it in FEET]
    steps = np.linalg.norm(np.diff(feet, axis=1), axis=2)
    assert np.median(steps.min(axis=0)) < 0.002
    assert steps.max() < 0.25


def test_a_game_file_has_its_travel_on_the_root(c4c, blender, stroll, tmp_path):
    (tmp_path / "stroll.json").write_text(to_text(stroll))
    c4c(
        "bake",
        tmp_path / "stroll.json",
        "--body",
        "woman",
        "--root-motion",
        "-o",
        tmp_path / "a.glb",
    )
    blender.ops.import_scene.gltf(filepath=str(tmp_path / "a.glb"))
    armature = next(it for it in blender.context.scene.objects if it.type == "ARMATURE")
    shown = Shown(blender, armature, range(round(24 * seconds_of(Cue(stroll)))))
    assert np.abs(shown.at["root"][:, 2]).max() < 1e-4
    assert shown.at["root"][-1, 1] < -shown.height
    assert np.abs(shown.at["root"] - shown.at["hips"])[:, :2].max() < 0.15 * shown.height
    assert np.median(stillest(shown)) < 0.001


def test_its_text_reads_back_equal_and_damage_is_refused(stroll):
    move = with_settings(stroll, {"start": 1, "loop": "best"})
    assert read_move(to_text(move)) == move
    data = json.loads(to_text(move))
    for change in ({"data": data["data"][:-1]}, {"tracks": "place"}, {"seconds": 0.1}, {"data": 3}):
        with pytest.raises(InputError, match="damaged; make it again"):
            read_move(json.dumps(data | change))
    with pytest.raises(InputError, match="newer"):
        read_move(json.dumps(data | {"v": 2}))
