"""Correcting a bone map by chains, on bodies whose right map is known."""

from dataclasses import replace
from random import Random

import body_plans
import made_rigs
import numpy as np
import pytest
from creature_plans import CREATURES

from c4c_blender.engine.body.chains import chains_of
from c4c_blender.engine.body.diagram import colour_of
from c4c_blender.engine.body.matching.corrections import (
    MOST_LEGS,
    spare_chains,
    with_chain,
    with_facing,
    with_knee,
    with_legs,
)
from c4c_blender.engine.body.skeleton import BoneMap
from c4c_blender.engine.problems import InputError


def selections(made, without=("end", "rib")):
    """What a user would select for each chain: a limb with all its toes and fingers."""
    pieces = made.plan.pieces

    def below(key):
        return [key, *(it for k, p in pieces.items() if p.parent == key for it in below(k))]

    trunk = {"spine": ("hips", "torso"), "neck and head": ("neck", "head"), "tail": ("tail",)}
    chosen = {name: [k for k in pieces if k.startswith(stems)] for name, stems in trunk.items()}
    for chain in chains_of(BoneMap(made.legs, {}), spare=True):
        if chain.label not in trunk:
            tops = [part for part in chain.parts if part in pieces]
            chosen[chain.label] = tops if chain.role == "root" else sum(map(below, tops), [])  # noqa: RUF017
    for side, word in ((".L", "left"), (".R", "right")):
        chosen[f"{word} fin 2"] = below(f"fin2{side}") if f"fin2{side}" in pieces else []
    return {
        label: [made.names[key] for key in dict.fromkeys(keys) if not key.startswith(without)]
        for label, keys in chosen.items()
        if keys
    }


def corrected(made):
    """From a map that knows only which way is up and forward."""
    forward, up = (tuple(made.axes @ way) for way in ((0, -1, 0), (0, 0, 1)))
    bone_map = BoneMap(0, {}, forward, up, travel=getattr(made.plan, "travel", "hover"))
    chosen = selections(made)
    trunk = {"head": made.names["head"], "hips": made.names["hips"]}
    bone_map = replace(bone_map, parts={part: (name,) for part, name in trunk.items()})
    for label, bones in chosen.items():
        Random(0).shuffle(bones)
        bone_map = with_chain(bone_map, made.skeleton, label, bones)
    return bone_map


def creature(name):
    made = made_rigs.seeded(CREATURES[name], 0, plain=True, transformed=False)
    return made, corrected(made)


def bones_by_label(bone_map):
    return {chain.label: chain.bones for chain in chains_of(bone_map)}


@pytest.mark.parametrize(
    "body",
    [*CREATURES.values(), body_plans.biped, body_plans.quadruped],
    ids=lambda body: body.__name__,
)
def test_bones_chosen_in_any_order_give_the_right_map(body):
    for seed in range(12):
        made = made_rigs.seeded(body, seed)
        assert made_rigs.mismatches(made, corrected(made)) == {}, seed


def test_a_collar_bone_and_fingers_are_left_to_ride():
    made = made_rigs.plain_biped()
    bones = [*selections(made)["left arm"], made.names["collar.L"]]
    bone_map = with_chain(corrected(made), made.skeleton, "Right  Arm", bones)
    assert bones_by_label(bone_map)["right arm"] == tuple(
        made.names[key] for key in ("arm.L", "forearm.L", "hand.L")
    )
    assert "left arm" not in bones_by_label(bone_map)


def test_a_wing_runs_past_the_ribs_that_fan_from_it():
    for seed in range(8):
        made = made_rigs.seeded(CREATURES["dragon"], seed, skinned=True)
        bone_map, whole = corrected(made), selections(made, without="end")["left wing"]
        assert with_chain(bone_map, made.skeleton, "left wing", whole) == bone_map


def test_a_chain_that_keeps_its_bones_keeps_its_parts():
    made, bone_map = creature("horse")
    upper, lower = bone_map.parts["leg.L"], bone_map.parts["shin.L"]
    odd = replace(
        bone_map, parts={**bone_map.parts, "leg.L": upper + lower[:1], "shin.L": lower[1:]}
    )
    bones = bones_by_label(odd)["left hind leg"]
    assert with_chain(odd, made.skeleton, "left hind leg", bones[::-1]) == odd


def test_the_count_of_legs_follows_the_chains():
    made, spider = creature("spider")
    had = bones_by_label(spider)

    def after(bone_map, **chains):
        for name, bones in chains.items():
            bone_map = with_chain(bone_map, made.skeleton, name.replace("_", " "), bones)
        return bone_map

    assert after(spider, left_leg_2=[]).legs == 8
    six = after(spider, left_leg_2=[], right_leg_2=[])
    assert (six.legs, bones_by_label(six)["left leg 2"]) == (6, had["left leg 3"])
    winged = after(spider, left_wing=had["left front leg"], right_wing=had["right front leg"])
    assert (winged.legs, bones_by_label(winged)["left front leg"]) == (6, had["left leg 3"])
    assert after(six, left_leg_3=had["left leg 2"]).legs == 8

    swaps = {"leg 2": "hind leg", "hind leg": "leg 2"}
    swapped = {f"{s} {a}": had[f"{s} {b}"] for a, b in swaps.items() for s in ("left", "right")}
    assert bones_by_label(after(spider, **swapped)) == had | swapped

    four = with_legs(spider, 4)
    assert [label for label in bones_by_label(four) if "leg" in label] == [
        *("left front leg", "right front leg", "left hind leg", "right hind leg")
    ]
    two = after(four, left_arm=had["left front leg"])
    assert (two.legs, after(two, left_front_leg=had["left front leg"]).legs) == (2, 4)
    assert after(two, left_fin=had["left hind leg"], right_fin=had["right hind leg"]).legs == 0
    assert after(with_legs(two, 3), left_leg_2=had["left leg 2"]).legs == 3


@pytest.mark.parametrize("legs", [0, 1, 2, 3, 4, 5, 6, 8, MOST_LEGS])
def test_every_chain_that_is_offered_can_be_set(legs):
    made, bone_map = creature("horse")
    bone_map = with_legs(bone_map, legs)
    for chain in spare_chains(bone_map):
        changed = with_chain(bone_map, made.skeleton, chain.label, bone_map.parts["ear.L"])
        assert bones_by_label(changed)[chain.label] == bone_map.parts["ear.L"]


@pytest.mark.parametrize("name", ["knight", "horse", "spider", "theropod", "fish"])
def test_turning_a_body_round_keeps_left_on_its_left_and_the_front_ahead(name):
    made, bone_map = creature(name)
    turned = with_facing(bone_map, made.skeleton, "+Y")
    heads = {bone.name: bone.head for bone in made.skeleton.bones}
    starts = {label: heads[bones[0]] for label, bones in bones_by_label(turned).items()}
    assert all(at[0] < 0 for label, at in starts.items() if label.startswith("left"))
    if turned.legs > 2:
        assert starts["left front leg"][1] > starts["left hind leg"][1]
    if name == "knight":
        assert turned.parts["head"] == bone_map.parts["head"]
    else:
        assert turned.parts["tail"] == bone_map.parts["head"]
    assert with_facing(turned, made.skeleton, "-Y") == replace(bone_map, forward=(0, -1, 0))


def test_a_knee_is_set_and_forgotten():
    _, bone_map = creature("spider")
    bent = with_knee(bone_map, "right leg 3", "back")
    assert (bent.knees, with_knee(bent, "right leg 3", None)) == ({"shin3.R": "back"}, bone_map)


def test_mistakes_name_their_fix():
    made, bone_map = creature("spider")
    leg = bone_map.parts["arm.L"]
    for words, change in {
        "did you mean `left wing`": lambda: with_chain(bone_map, made.skeleton, "left wnig", []),
        "no bone `Nope`": lambda: with_chain(bone_map, made.skeleton, "tail", ["Nope"]),
        "number of legs to 2": lambda: with_chain(bone_map, made.skeleton, "left arm", leg),
        "from 0 to 64": lambda: with_legs(bone_map, -1),
        "points up or down": lambda: with_facing(bone_map, made.skeleton, "+Z"),
        "name a leg or an arm": lambda: with_knee(bone_map, "tail", "back"),
    }.items():
        with pytest.raises(InputError, match=words):
            change()


def test_every_chain_has_its_own_colour():
    parts = {"wing4.L": ("a",), "fin4.L": ("b",)}
    colours = [colour_of(it) for it in chains_of(BoneMap(MOST_LEGS, parts), spare=True)]
    assert len({tuple(np.round(np.multiply(it, 255))) for it in colours}) == len(colours)
