"""Matching on creatures of every kind, its speed, and what it says when it is unsure."""

import re
import shlex
import time
from random import Random

import numpy as np
import pytest
from body_plans import SIDES, Plan, biped
from creature_plans import CREATURES
from made_rigs import make, mismatches, seeded

from c4c_blender.engine.body.matching.corrections import with_chain, with_facing, with_knee
from c4c_blender.engine.body.matching.map_file import from_json, to_json
from c4c_blender.engine.body.matching.match import match_bones


def codes(bone_map):
    return [doubt.code for doubt in bone_map.doubts]


@pytest.mark.parametrize("kind", CREATURES)
def test_a_creature_with_scrambled_names_rolls_and_scales(kind):
    rigs = {seed: seeded(CREATURES[kind], seed, naming="random", skinned=True) for seed in range(8)}
    wrong = {seed: mismatches(made, match_bones(made.skeleton)) for seed, made in rigs.items()}
    assert {seed: parts for seed, parts in wrong.items() if parts} == {}


def test_two_hundred_bones_are_matched_within_a_second():
    plan = biped(Random(4), plain=True)
    crown = plan.pieces["head"].tail
    for strand in range(20):
        for side, x in SIDES:
            start = crown + np.array([x * (0.02 + 0.003 * strand), 0.005 * strand, 0])
            plan.run(
                f"hair {strand}{side}", "head", start, start + np.array([0, 0.05, -0.15]), 5, 0.005
            )
    made = make(plan, Random(1))
    assert len(made.skeleton.bones) > 200
    began = time.process_time()
    found = match_bones(made.skeleton)
    assert time.process_time() - began < 1
    assert mismatches(made, found) == {}


def post(*heights):
    """The same from the front and from behind, with a pair of arms at each height."""
    plan = Plan(2)
    plan.add("hips", None, (0, 0, 0.8), (0, 0, 1.5), 0.15)
    plan.add("head", "hips", (0, 0, 1.5), (0, 0, 1.8), 0.15)
    for side, x in SIDES:
        plan.run(f"leg{side}", "hips", (0.1 * x, 0, 0.8), (0.1 * x, 0, 0), 2, 0.06)
        for z in heights:
            plan.run(f"arm {z}{side}", "hips", (0.2 * x, 0, z), (0.9 * x, 0, z), 3, 0.05)
    return make(plan, Random(0), transformed=False).skeleton


def test_a_doubt_names_its_fix_and_stays_until_that_is_made():
    skeleton = post(1.4, 1.1)
    found = match_bones(skeleton)
    assert codes(found) == ["unsure-facing", "unsure-limbs"]
    assert codes(with_knee(found, "left leg", "back")) == codes(found)

    axis = re.search(r"--faces=(\S+)", found.doubts[0].fix)[1]
    turned = with_facing(found, skeleton, axis)
    assert np.dot(turned.forward, found.forward) == pytest.approx(-1)
    assert codes(turned) == ["unsure-limbs"]
    assert codes(from_json(to_json(turned), lambda: found)) == ["unsure-limbs"]

    words = shlex.split(re.search(r"`c4c rig FILE (--chain .*) -o map", found.doubts[1].fix)[1])
    for label, bones in (word.split("=") for word in words[1::2]):
        found = with_chain(found, skeleton, label, bones.split(","))
    assert codes(found) == ["unsure-facing"]
    assert len(found.parts["wing.L"]) == len(found.parts["wing.R"]) == 3
