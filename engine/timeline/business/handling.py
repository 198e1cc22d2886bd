"""Reaching for a prop, passing it, catching it and taking it to the mouth; and pointing."""

from __future__ import annotations

from itertools import product

import numpy as np

from ...arrays import Floats
from ...body.grasps import MOUTH
from ...body.links import outward_of
from ...body.rotations import X, Y, Z, norm, unit
from ..holds import TAKING, moment_of
from ..recipes import Grip, HandleRecipe, PointRecipe
from .carrying import hands_round, pose_for
from .stint import Party, Stint, envelope

_TIP = np.radians(48)  # of a prop at the mouth, toward it
TO_THE_MOUTH = 0.45  # seconds
_DWELL = 0.09  # seconds for which the hand is still, on each side of the moment
_BITES, _GULPS = 2.4, 3.0  # a second
_HIGHEST_ARM = 0.6  # the sine of its slope; the forearm and the finger do the rest


def handle(stint: Stint, recipe: HandleRecipe, other: Party | None, their_hand: str) -> None:
    me, grip = stint.me, recipe.grip
    part = me.figure.part(recipe.hand)
    if recipe.action in ("eat", "drink"):
        _consume(stint, recipe, part)
    elif recipe.action in ("pick_up", "put_down") and recipe.at:
        _reach(stint, recipe, me.own(np.add(recipe.at, grip.at_rest)), 1.0)
    elif recipe.action in ("give", "receive") and other:
        between = handover_point(me, recipe.hand, other, their_hand, grip)
        _reach(stint, recipe, me.own(between), 0.6 if other.is_flat else 0.1)
    elif recipe.action in ("catch", "produce"):
        root, reach = me.figure.shape(me.posture).roots[part], me.figure.reach(part)
        ways = (0.1, -0.9, 0.0) if recipe.action == "catch" else (0.0, 0.6, -0.6)
        point = root + reach * np.array(ways) * (outward_of(part), 1, 1)
        if grip.carry == "both":
            point = point * (0, 1, 1) - (0, grip.size[1] / 3, grip.size[2] / 3)
        _reach(stint, recipe, point, 0.3)


def handover_point(one: Party, hand: str, other: Party, their_hand: str, grip: Grip) -> Floats:
    """Both work out the same point, which is nearer to the one with the shorter reach."""
    ends, reaches = [], []
    for party, side in ((one, hand), (other, their_hand)):
        part, shape = party.figure.part(side), party.figure.shape(party.posture)
        root = shape.roots[part]
        if part == MOUTH:
            root = root - (0, grip.girth, 0)
        elif grip.carry == "both":
            root = np.array([0.0, shape.trunk[0, 1], root[2] - 0.35 * grip.size[2]])
        ends.append(party.on_stage(root))
        reaches.append(party.figure.reach(part) ** (2 if part == MOUTH else 1))
    point = (ends[0] * reaches[1] + ends[1] * reaches[0]) / sum(reaches)
    if one.figure.has_hands and other.figure.has_hands:
        point = point - 0.25 * min(reaches) * (Z + 0.5 * Y)
    return np.asarray(np.maximum(point, (-np.inf, -np.inf, grip.point[2] + 0.02)))


def _reach(stint: Stint, recipe: HandleRecipe, point: Floats, supple: float) -> None:
    moment, figure = moment_of(recipe), stint.me.figure
    early = 0.25 * moment * (recipe.action == "give")  # an offer comes before it is taken
    late = 0.2 * moment * (recipe.action == "receive")
    there = (moment - _DWELL - early, moment + _DWELL)
    weight = envelope(stint.times, late, *there, stint.seconds)
    empty = envelope(stint.times, late, there[0] - 0.1, moment - _DWELL, moment)
    if recipe.action not in TAKING:
        empty = envelope(stint.times, moment, there[1], there[1] + 0.1, stint.seconds)
    part = figure.part(recipe.hand)
    for each, hand in hands_round(figure, part, recipe.grip, point, lean=0.0):
        stint.aim(each, weight, hand, supple=supple)
        stint.shape_hand(each, pose_for(recipe.grip), weight)
        stint.shape_hand(each, "open", 0.8 * empty)


def tip_for(recipe: HandleRecipe) -> float:
    """How far a prop leans toward the face. Only food that is long has an end to go in first."""
    grip = recipe.grip
    is_long = recipe.action == "eat" and grip.size[2] > 1.6 * grip.size[0]
    return float(_TIP * (grip.carry == "hand" and (is_long or recipe.action == "drink")))


def _consume(stint: Stint, recipe: HandleRecipe, part: str) -> None:
    grip, figure, drinks = recipe.grip, stint.me.figure, recipe.action == "drink"
    weight = stint.swell(TO_THE_MOUTH, TO_THE_MOUTH)
    busy = stint.swell(0.15, TO_THE_MOUTH, wait=TO_THE_MOUTH - 0.15)
    beat = 0.5 + 0.5 * np.cos(
        2 * np.pi * (stint.times - TO_THE_MOUTH) * (_GULPS if drinks else _BITES)
    )
    stint.fill_mouth(0.25 + (0.1 if drinks else 0.6) * beat, busy)
    stint.blend("blink", 1.0, busy * drinks)
    stint.blend("twist:head", 0.0, weight)
    stint.blend("pitch:head", (10.0 if drinks else 0.0) + 3 * beat, weight)
    if recipe.at:  # it stays where it is, and the mouth goes to it
        point = stint.me.own(np.add(recipe.at, (0, 0, grip.sip[2] + 0.03)))
        stint.aim(MOUTH, weight, (point, X, -Y), supple=1.0)
    elif part != MOUTH:
        tip, ball = tip_for(recipe), figure.is_a_ball  # whose arm must go round it
        axis = np.array([0.0, np.sin(tip), np.cos(tip)])  # of the prop, toward the face
        across = np.array([0.0, np.cos(tip), -np.sin(tip)])
        edge = 0.45 * grip.size[1] if grip.upright or not tip else 0.0
        point = (
            -(grip.sip[2] - grip.point[2]) * axis * (1 if tip else 0.5)
            - edge * across
            - 0.015 * (Y + Z)
        )
        for each, (at, palm, _) in hands_round(figure, part, grip, point, lean=0.0):
            stint.aim(each, weight, (at - 0.05 * ball * Y, palm, -across), "mouth", exact=not ball)


def point_at(stint: Stint, recipe: PointRecipe) -> None:
    me = stint.me
    part, weight = me.figure.part(recipe.hand), stint.swell(0.42, 0.45)
    if part == MOUTH:
        return
    shoulder, side = me.figure.shape(me.posture).roots[part], outward_of(part)
    way = unit(me.own(np.array(recipe.at)) - shoulder)
    steep = np.clip((way[:, 2:] - 0.4) / 0.4, 0, 1)
    level = unit(way * (1, 1, 0) + (0.15 + 2 * steep) * (side * X - 0.45 * Y))
    rise = np.minimum(way[:, 2:], _HIGHEST_ARM)
    arm = (level * np.sqrt(1 - rise**2) + rise * Z) * (1 - 0.12 * steep)
    palm = -Z + steep * (Z - Y) + 0.3 * (1 - norm(way * (1, 1, 0))[:, None]) * Y * (1 - steep)
    for name in product(("pitch", "roll", "twist"), ("arm", "forearm")):  # the move's own aim
        stint.blend(f"{':'.join(name)}.{recipe.hand}", 0.0, stint.swell(0.1, 0.05))
    stint.aim(part, weight, (shoulder + me.figure.reach(part) * arm, palm, way), exact=False)
    stint.shape_hand(part, "point", weight)
    stint.blend(f"palm:{part}", 0.0, weight)
