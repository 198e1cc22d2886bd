"""Where hands keep a prop between one use of it and the next."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...body.grasps import MOUTH
from ...body.links import outward_of
from ...body.rotations import X, Y, Z, unit
from ...playback.traits import places_both_hands, traits_of
from ..cues import Spans
from ..figure import Figure
from ..holds import Hold
from ..recipes import Grip, HandleRecipe, PointRecipe, TouchRecipe
from ..role import Role
from .stint import Stint, envelope

EASE = 0.3
HANDS = ("hand.L", "hand.R")
BEHIND = 0.35  # of a girth: two hands are nearer their owner than the prop's middle is
_UNSEEN = 0.04  # seconds: a change that happens while the hand is on its way elsewhere
_LONGEST_CARRY = 0.36  # metres of arm
_OPEN_JAWS = 0.4
_LEAN = 0.35  # of a tall prop, away from the head
Placing = tuple[Floats, Floats, Floats]  # a hand's middle, its palm and its fingers


class Demands:
    """When an actor's hands are wanted for something other than holding."""

    def __init__(self, role: Role) -> None:
        placed, one = [], []
        for act in (each for each in role.acts if not each.essential):
            traits, both = traits_of(act.cue.move), places_both_hands(act.cue.move)
            placed += [(act.cue.start, act.end)] * both
            one += [(act.cue.start, act.end)] * bool(traits.hand or both)
        thrown = []
        for start, end, recipe in role.business:
            one += [(start, end)] * isinstance(recipe, TouchRecipe | PointRecipe)
            if isinstance(recipe, HandleRecipe):
                thrown += [(start, end)] * bool(recipe.cues)
        self._placed, self._one, self._thrown = Spans(placed), Spans(one), Spans(thrown)

    def one_handed(self, hold: Hold, times: Floats) -> Floats:
        """How far a prop for two hands has gone onto one palm."""
        return _during(self._one, times, -0.1) * (hold.taken.grip.carry == "both")

    def released(self, hold: Hold, times: Floats) -> Floats:
        """How far a move has taken the arm over, prop and all."""
        small = hold.taken.grip.carry == "hand" and max(hold.taken.grip.size) < 0.3
        return np.maximum(_during(self._thrown, times), small * _during(self._placed, times))


def _during(spans: Spans, times: Floats, inset: float = 0.0) -> Floats:
    weight = np.zeros(len(times))
    for start, end in spans.touching(times[0] - EASE, times[-1] + EASE):
        rows = slice(*np.searchsorted(times, [start - EASE, end + EASE]))
        start, end = start + inset, end - inset
        weight[rows] += envelope(times[rows], start, start + EASE, end - EASE, end)
    return np.minimum(weight, 1.0)


def carry(stint: Stint, hold: Hold, demands: Demands, origin: float) -> None:
    """`origin` is the time at which the stint starts."""
    figure, taken, times = stint.me.figure, hold.taken, origin + stint.times
    rise = EASE if taken.action == "hold" else _UNSEEN
    fall = _UNSEEN if hold.left and hold.left.action in ("put_down", "give") else EASE
    held = envelope(times, hold.start - rise, hold.start, hold.end, hold.end + fall)
    part, grip = figure.part(taken.hand), taken.grip
    if part == MOUTH:
        jaws = envelope(times, hold.start - EASE, hold.start, hold.end, hold.end + EASE)
        stint.fill_mouth(_OPEN_JAWS, 0.7 * jaws)
        return
    weight, one = held * (1 - demands.released(hold, times)), demands.one_handed(hold, times)
    for each, hand in hands_round(figure, part, grip, _kept_at(figure, part, grip)):
        share = np.ones(1) if each == part else 1 - one
        stint.aim(each, weight * share, hand, "chest", exact=grip.carry == "both")
        stint.shape_hand(each, pose_for(grip), held * share)
    if one.any():
        stint.aim(part, weight * one, _as_a_tray(figure, part, grip), "chest")


def pose_for(grip: Grip) -> str:
    return "relaxed" if grip.carry == "both" else "grip"


def hands_round(
    figure: Figure, part: str, grip: Grip, point: Floats, lean: float | None = None
) -> Iterator[tuple[str, Placing]]:
    """Each hand, placed so that the prop's grip is at `point`, in the body's own space."""
    side, gap = outward_of(part), grip.girth + figure.thickness(part)
    if part == MOUTH:
        yield part, (point - from_the_mouth(grip), X, -Y)
    elif grip.carry == "both":
        for each in HANDS:
            out = outward_of(each) * X
            yield each, (point + gap * out + BEHIND * grip.girth * Y, -out, -Y - 0.2 * Z)
    elif grip.carry == "hang":
        yield part, (point + gap * side * X, -side * X, -Z - 0.3 * Y)
    else:
        lean = _LEAN * _is_tall(figure, grip) if lean is None else lean
        palm = unit(-side * X - 0.3 * Y + lean * Z)
        yield part, (point - gap * palm, palm, 0.3 * side * X - Y)


def from_the_mouth(grip: Grip) -> Floats:
    """To the prop's grip, along the head's axes. Jaws take a large thing by its top edge."""
    if grip.carry == "both":
        return np.array([0.0, -0.4 * grip.size[1], -0.4 * grip.size[2]])
    is_lump = grip.upright and grip.carry == "hand"
    half = max(grip.girth, min(grip.size[0] / 2, 0.1) * is_lump)
    return np.array([0.0, -0.7 * half, -0.5 * half])


def _is_tall(figure: Figure, grip: Grip) -> bool:
    """Whether it would reach the head from in front of the chest."""
    shape, part = figure.shape(), figure.part("R")
    top = shape.roots[part][2] - 0.35 * figure.reach(part) + grip.size[2] - grip.point[2]
    return bool(top > shape.head[0, 2] and not figure.is_a_ball) or grip.size[2] > 0.4


def _kept_at(figure: Figure, part: str, grip: Grip) -> Floats:
    shape, reach, side = figure.shape(), figure.reach(part), outward_of(part)
    (_, depth, height), shoulder = grip.size, shape.roots[part]
    if grip.carry == "both":
        chin = shape.roots[MOUTH][2] - 0.05 if figure.is_a_ball else shape.head[0, 2]
        level = min(shoulder[2] - 0.35 * reach, chin - height + grip.point[2] + 0.03)
        ahead = min(shape.trunk[0, 1] - depth / 2, shoulder[1] - 0.55 * reach)
        point = np.array([0.0, ahead, level])
    elif grip.carry == "hang":
        clear = max(abs(shoulder[0]) + 0.22 * reach, shape.trunk[1, 0] + depth / 2 + 0.03)
        point = np.array([side * clear, shoulder[1] - 0.1 * reach, shoulder[2] - 0.95 * reach])
    else:
        out = (0.6, -0.55, -0.3) if _is_tall(figure, grip) else (0.25, -0.74, -0.3)
        near = min(1.0, _LONGEST_CARRY / reach)  # a long arm bends, or a turn would swing it wide
        point = shoulder + reach * np.array(out) * (side * near, near, 1)
        point[0] += side * 0.3 * reach * figure.is_a_ball
    point[2] = max(point[2], grip.point[2] + 0.03)  # off the floor
    return np.asarray(point)


def _as_a_tray(figure: Figure, part: str, grip: Grip) -> Placing:
    shape, reach, side = figure.shape(), figure.reach(part), outward_of(part)
    shoulder = shape.roots[part]
    across = max(abs(shoulder[0]), shape.trunk[1, 0]) + 0.1 * reach + grip.size[0] / 2
    level = min(shoulder[2] - 0.45 * reach, shape.head[0, 2] - 0.8 * grip.size[2])
    level = max(level, shoulder[2] - 0.8 * reach, 0.05)
    return np.array([side * across, shoulder[1] - 0.3 * reach, level]), Z, side * X - 0.6 * Y
