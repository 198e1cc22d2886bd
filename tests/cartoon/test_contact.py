"""Hands meet, and bodies stay out of each other, whatever the two bodies are."""

from functools import cache

import numpy as np
import pytest
from cartoons import Body, overlap, play

PAIRS = [
    ("woman", "man"),
    ("person", "girl"),
    ("man", "baby"),
    ("dog", "woman"),
    ("grandpa", "cat"),
    ("monster", "bird"),
    ("fox", "rabbit"),
]
SCRIPT = (
    "[Ada hugs Bo]\n[Ada shakes hands with Bo]\n[Ada high-fives Bo]\n[Ada pats Bo]\n"
    "[Ada holds hands with Bo]\n[wait 1]"
)
TRUNK = ("head", "torso", "hips")


@cache
def touching(one, other):
    played = play(f"Cast: Ada ({one}), Bo ({other})\n{SCRIPT}")
    assert not played.cartoon.warnings and not played.plan.warnings
    ada, bo = (Body(played, key, 0, played.seconds - 0.1) for key in ("ada", "bo"))
    middles = {it.gesture: (start + end) / 2 for start, end, it in played.roles["ada"].business}
    return ada, bo, middles


def nearest(one, other, rows):
    return min((-overlap(a[rows], b[rows])).min() for a in one for b in other)


@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
@pytest.mark.parametrize("gesture", ["shake_hands", "high_five", "hold_hands"])
def test_hands_meet(pair, gesture):
    ada, bo, middles = touching(*pair)
    row = np.searchsorted(ada.times, middles[gesture])
    assert nearest(ada.skin("hand"), bo.skin("hand"), slice(row, row + 1)) < 0.02
    assert nearest(ada.skin("hand"), bo.skin("hand"), slice(0, 1)) > 0.1


@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
@pytest.mark.parametrize("gesture", ["hug", "pat"])
def test_a_hand_lands_on_the_other_body(pair, gesture):
    ada, bo, middles = touching(*pair)
    rows = np.flatnonzero(np.abs(ada.times - middles[gesture]) < 0.25)
    assert nearest(ada.skin("hand"), bo.skin(*TRUNK, "arm"), rows) < 0.04


@pytest.mark.parametrize("pair", PAIRS, ids="-".join)
def test_heads_and_trunks_stay_out_of_each_other_and_no_hand_pops(pair):
    ada, bo, _ = touching(*pair)
    deepest = max(overlap(a, b).max() for a in ada.skin(*TRUNK) for b in bo.skin(*TRUNK))
    assert deepest < 0.04 * max(ada.rig.height, bo.rig.height)
    for body in (ada, bo):
        for hand in ("hand.L", "hand.R"):
            jolts = np.linalg.norm(np.diff(body.grasp(hand), 2, axis=0), axis=1)
            assert jolts.max() < 0.13 * body.rig.height


def test_hands_stay_held_through_talk_until_one_walks_off():
    played = play("Cast: Ada, Bo\n[Ada holds hands with Bo]\nAda: Lovely.\nBo: Quite.\n[Bo exits]")
    ada, bo = (Body(played, key, 0, played.seconds - 0.1) for key in ("ada", "bo"))
    apart = np.linalg.norm(ada.grasp("hand.L") - bo.grasp("hand.R"), axis=1)
    talk = (ada.times > played.captions[0].start) & (ada.times < played.captions[1].end)
    assert apart[talk].max() < 0.1 and apart[-1] > 2


def test_someone_in_between_makes_way():
    played = play(
        "Cast: Ada, Bo, Cy, Di\nAda: Hi.\nDi: Hello.\n[Ada waves at Cy]\n[Ada hugs Bo]\n"
        "[Di hugs Bo]\n[Cy hugs Bo]\n[Ada hugs Bo]"
    )
    for start, end, touch in played.roles["bo"].business:
        xs = {key: played.stance(key, (start + end) / 2)[0] for key in played.roles}
        pair = sorted([xs.pop("bo"), xs.pop(touch.other)])
        assert pair[1] - pair[0] < 0.9
        assert all(x < pair[0] - 0.5 or x > pair[1] + 0.5 for x in xs.values())


def test_contact_with_someone_off_stage_is_a_warning():
    played = play("Cast: Ada, Bo\n[Bo exits]\n[Ada hugs Bo]")
    assert [(it.code, it.where.line) for it in played.plan.warnings] == [("not-acted", 3)]
    assert not played.roles["ada"].business


def test_someone_in_bed_is_patted_on_the_head_from_the_bedside():
    played = play("Cast: Dad, Ava (girl)\nPlace: bedroom\n[Ava is lying in bed]\n[Dad pats Ava]")
    ((start, end, _),) = played.roles["dad"].business
    dad, ava = (Body(played, key, start, end) for key in ("dad", "ava"))
    assert nearest(dad.skin("hand"), ava.skin("head"), slice(None)) < 0.04
    assert nearest(dad.skin(*TRUNK), ava.skin(*TRUNK), slice(None)) > 0
