from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import motion_of, move_of, named, samples_at

from c4c_blender.engine.playback.check import check_move
from c4c_blender.engine.playback.clock import TICKS, frame_rate, frame_ticks
from c4c_blender.engine.playback.grid import key_grid
from c4c_blender.engine.playback.mix import Cue, chain, layered, perform
from c4c_blender.engine.playback.views import mirrored
from c4c_blender.engine.playback.voice import Voice
from c4c_blender.engine.problems import InputError


def at(motion, name, seconds):
    return np.interp(seconds, motion.times, np.broadcast_to(motion[name], motion.times.shape))


@settings(derandomize=True)
@given(
    st.sampled_from(("24", "29.97", "11", "60")),
    st.integers(0, TICKS),
    st.lists(st.integers(0, TICKS) | st.integers(-50, 50).map(lambda n: TICKS // 2 + n * 20_000)),
)
def test_keys_cover_each_frame_and_are_far_enough_apart_for_blender(fps, end, jumps):
    rate = frame_rate(fps)
    grid = key_grid(end, rate, np.array(jumps, np.int64))
    frames = grid.times * float(rate)
    assert (np.diff(frames) > 0.015).all()
    assert (np.diff(grid.ticks) >= 0).all()
    assert grid.ticks[-1] == end
    assert list(grid.ticks[np.abs(frames - frames.round()) < 1e-9]) == list(frame_ticks(end, rate))


def test_a_set_between_frames_is_a_held_key_and_a_new_one():
    motion = motion_of(named("groove"), fps=25)
    (beat,) = np.flatnonzero(np.isclose(motion.times, 0.625))
    assert motion.holds[beat - 1]
    assert motion["roll:arm.R"][beat - 1 : beat + 1].tolist() == [-22, -6]


def test_a_move_that_locks_its_own_values_has_no_snap():
    assert not motion_of(named("sit_down")).holds.any()
    assert motion_of(named("sit_down", on=2)).holds.sum() == 1


def test_speed_scales_time_and_keeps_the_last_pose():
    fast, usual = motion_of(named("sit_down"), 48, speed=2), motion_of(named("sit_down"))
    assert fast.times * 2 == pytest.approx(usual.times)
    assert fast["down"] == pytest.approx(usual["down"])


def test_a_mirror_swaps_sides_and_negates_only_the_front_view():
    blocks = "set dx 3, rot 2, left arm 10, left shin 5, head twist 7"
    front = mirrored(samples_at(move_of(blocks), 0), "front").channels
    side = mirrored(samples_at(move_of(blocks), 0), "side").channels
    keys = ("dx", "rot", "part:arm:1", "part:shin:1", "twist:head")
    assert [front[key][0] for key in keys] == [-3, -2, -10, 5, -7]
    assert [side[key][0] for key in keys] == [3, 2, 10, 5, -7]


def test_a_chain_fades_between_different_poses_and_views():
    first = move_of("show the side view\nglide head 40 over 1 s")
    motion = perform(chain([Cue(first), Cue(move_of("wait 1 s"))]), 60)
    assert motion.times[-1] == 2
    assert at(motion, "pitch:head", [1, 1.1, 1.2]) == pytest.approx([40, 20, 0])
    assert at(motion, "facing", [1, 1.1, 1.2]) == pytest.approx([90, 45, 0])
    assert not motion.holds.any()


def test_a_chain_leaves_a_move_alone_that_starts_where_the_last_ended():
    up, down = move_of("glide head 40 over 1 s"), move_of("set head 40\nglide head 0 over 1 s (in)")
    motion = perform(chain([Cue(up), Cue(down)]), 20)
    assert at(motion, "roll:head", 1.1) == pytest.approx(39.6)


def test_a_full_spin_is_not_unwound_by_the_next_move():
    motion = perform(chain([Cue(move_of("glide turn 360 over 1 s")), Cue(named("flinch"))]), 60)
    assert (motion["twist:root"][motion.times >= 1] == 0).all()


def test_a_layer_takes_over_only_the_limbs_that_it_writes():
    base = move_of("set left arm 10, right arm 10, right forearm 30, head 5\nwait 3 s")
    top = move_of("set right arm 90, head 50\nwait 1 s")
    motion = perform([Cue(base), Cue(top, start=1, parts=("arms",))], 20)
    assert at(motion, "roll:arm.R", [1, 1.1, 1.5, 2]) == pytest.approx([10, 50, 90, 10])
    assert at(motion, "roll:forearm.R", 1.5) == 0
    assert (motion["roll:arm.L"].tolist(), motion["roll:head"].tolist()) == ([10], [5])


def test_an_added_layer_sums_with_the_base():
    base, top = move_of("set head 5, sy 2\nwait 1 s"), move_of("set head 3, sy 1.5\nwait 1 s")
    motion = perform([Cue(base), Cue(top, parts=("head", "whole"), add=True)], 20)
    assert (motion["roll:head"].tolist(), motion["sy"].tolist()) == ([8], [2.5])


def test_a_loop_goes_on_under_a_longer_layer():
    cues = layered([Cue(named("groove"))], [Cue(move_of("glide head 9 over 2 s"), parts=("head",))])
    assert perform(cues, 24).times[-1] == 2.5


def test_the_voice_drives_loud():
    voice = Voice(np.array([0.0, 1.0, 0.5]), rate=2)
    motion = motion_of(move_of("mouth follows (loud)"), 4, seconds=1.5, voice=voice)
    assert motion["mouth"].tolist() == [0, 0.5, 1, 0.75, 0.5, 0, 0]


@pytest.mark.parametrize(
    ("blocks", "code", "words"),
    [
        ("for 2 s:\n  dx follows (1/(1 - local))", "not-finite", "test.txt:3:"),
        ("for 2 s:\n  dx follows (sqrt(0.5 - t))", "not-finite", "at t = 0.541667 s"),
        ("wait 1 s\nset dx (pow(10, 99*t))", "too-large", "at t = 1 s"),
        ("repeat 9999:\n  repeat 9999:\n    set dx 1", "too-many-events", "test.txt:2:"),
        ("repeat 99999:\n  wait 0.005 s\n  dx follows (t)", "too-many-layers", "inside a `for`"),
        ("wait 1 s\nwait 1e300 s", "too-long", "test.txt:3:3: the length is past the limit"),
    ],
)
def test_mistakes_that_show_in_playing(blocks, code, words):
    (problem,) = check_move(move_of(blocks))
    assert problem.code == code
    assert words in str(problem)


@pytest.mark.parametrize("bad", ["0", "-24", "nan", "1e9", "fast", "1/0"])
def test_a_bad_rate_is_refused(bad):
    with pytest.raises(InputError, match="frame rate"):
        frame_rate(bad)


def test_ntsc_rates_are_exact():
    assert frame_rate("29.97") == frame_rate(30 / 1.001) == Fraction(30000, 1001)
