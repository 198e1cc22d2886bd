"""The vectorised engine against the slow interpreter, and against the published figures."""

import math
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playing import motion_of, move_of, named, samples_at
from programs import programs
from slow_interpreter import Interpreter

from c4c_blender.engine.language.channels import CHANNELS, LOOKS, VIEWS
from c4c_blender.engine.playback.clock import TICKS, frame_rate, row_ticks, to_ticks
from c4c_blender.engine.playback.sample import sample
from c4c_blender.engine.playback.schedule import measure, schedule

HORIZON = 3


@settings(max_examples=300, derandomize=True)
@given(programs(depth=3), st.sampled_from((20, 24, 7)))
def test_random_programs_match_the_slow_interpreter(program, fps):
    slow = Interpreter(program, HORIZON)
    if slow.end == math.inf and not measure(program).loops:
        slow.end = 0
    moments = [Fraction(frame, fps) for frame in range(HORIZON * fps + 1)]
    ticks = np.array([int(moment * TICKS) for moment in moments])
    fast = sample(schedule(program, HORIZON * TICKS), ticks)
    for row, moment in enumerate(moments):
        values, words = slow.at(moment)
        assert values.keys() <= fast.channels.keys()
        for key, column in fast.channels.items():
            assert column[row] == pytest.approx(values.get(key, CHANNELS[key].rest), abs=1e-6)
        assert (*VIEWS, "")[fast.view[row]] == words["view"]
        assert (*LOOKS, "")[fast.look[row]] == words["look"]
        assert fast.strength[row] == pytest.approx(words["strength"], abs=1e-6)


@pytest.mark.parametrize(
    ("slug", "changes", "moment", "expected"),
    [
        ("sit_down", {}, 0.3, (24, -16, 0, -4, -8.495, 8.112)),
        ("sit_down", {}, 0.85, (105, 30, 0, 6, -94.992, 90.253)),
        ("sit_down", {"on": 1}, 0.85, (88, 0, 0, 2, -64.761, 62.539)),
        ("sit_down", {"on": 2}, 0.85, (88, 0, 0, 2, -64.761, 0)),
        ("flinch", {}, 0.08, (12, -12, 0, 5, 0, 2.832)),
    ],
)
def test_published_poses(slug, changes, moment, expected):
    at = {k: v[0] for k, v in samples_at(named(slug, **changes), moment).channels.items()}
    thigh = at["part:hips"] + at["part:leg:1"]
    shin = thigh - at["part:shin:1"]
    sole, spine = shin + at["part:foot:1"], at["part:hips"] + at["part:torso"]
    assert (thigh, shin, sole, spine, at["dx"], at["dy"]) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("fps", ["11", "23.976", "24", "25", "29.97", "60", "240"])
def test_sit_down_follows_its_formula_at_any_rate(fps):
    move, end = named("sit_down"), to_ticks(0.85)
    ticks = row_ticks(end, frame_rate(fps))
    t = ticks / TICKS
    first, u = np.minimum(t / 0.3, 1) ** 2, np.clip((t - 0.3) / 0.55, 0, 1)
    second = u * u * (3 - 2 * u)
    hip, knee = np.radians(24 * first + 81 * second), np.radians(40 * first + 35 * second)
    found = sample(schedule(move.program, end), ticks).channels
    assert t[-1] == 0.85
    assert found["dy"] == pytest.approx(64.8 * (2 - np.cos(hip) - np.cos(hip - knee)), abs=1e-6)
    assert found["dx"] == pytest.approx(-64.8 * (np.sin(hip) + np.sin(hip - knee)), abs=1e-6)


def test_the_last_beat_of_an_hour_is_as_exact_as_the_first():
    found = samples_at(named("groove"), 0.3, 0.625, 3598.75 + 0.3, 3599.375).channels
    for values in found.values():
        assert values[2:] == pytest.approx(values[:2], abs=1e-9)
    assert list(found["dx"]) == [6, -6, 6, -6]


@pytest.mark.parametrize(
    ("blocks", "seconds", "loops"),
    [
        ("glide dx 1 over 0.3 s\nwait 0.55 s", 0.85, False),
        ("set dx 1", 0, False),
        ("sin wave on dx · every 2 s · amp 1\nwait 1 s", 1, False),
        ("sin wave on dx · every 2 s · amp 1\nsin wave on dy · every 3 s · amp 1", 6, True),
        ("sin wave on dx · every 2.3 s · amp 1\nsin wave on dy · every 3.1 s · amp 1", 5, True),
        ("dx follows (t)", 5, True),
        ("wait 0.5 s\nforever:\n  wait 2 s", 2.5, True),
        ("for 1 s:\n  forever:\n    wait 0.3 s", 1, False),
        ("if (1 == 2):\n  forever:\n    wait 1 s\nwait 3 s", 3, False),
    ],
)
def test_lengths(blocks, seconds, loops):
    length = measure(move_of(blocks).program)
    assert (length.seconds, length.loops) == (seconds, loops)


def test_no_python_runs_once_a_frame():
    def lines_run(seconds):
        count = 0

        def trace(*_):
            nonlocal count
            count += 1
            return trace

        move = named("groove")
        sys.settrace(trace)
        try:
            motion_of(move, 60, seconds=seconds)
        finally:
            sys.settrace(None)
        return count

    lines_run(10)
    assert lines_run(1000) == lines_run(10)
