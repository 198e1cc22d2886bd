"""Two bodies that touch. Each works out its own part from both figures, so that the parts agree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np

from ...arrays import Floats
from ...body.grasps import MOUTH
from ...body.links import outward_of
from ...body.rearing import tip_of
from ...body.rotations import X, Y, Z, cross, norm, unit
from ...language.program import Move
from ..figure import Bearing, Figure, Shape, turned_by
from ..recipes import Gesture, TouchRecipe
from .stint import Party, Stint, envelope

SECONDS: dict[Gesture, float] = {
    "hug": 2.9,
    "shake_hands": 2.2,
    "high_five": 1.6,
    "pat": 2.0,
    "hold_hands": 1.4,
}
# How far each turns from the camera toward the other, and the room left between the bodies.
_TURN = {"hug": 42.0, "shake_hands": 58.0, "high_five": 42.0, "pat": 40.0, "hold_hands": 12.0}
_GAP = {"hug": 0.005, "shake_hands": 0.12, "high_five": 0.2, "pat": 0.15, "hold_hands": 0.06}
_SPAN = {"hug": 0.0, "shake_hands": 0.8, "high_five": 0.7, "pat": 0.0, "hold_hands": 0.55}
_EASE = 0.45
_WORTH_A_STEP = 0.04
_WATCHING = 30.0  # degrees from the camera
_HEADS_APART = 17.0  # degrees that each head tips away in a hug
_LOWEST_CROUCH = 0.5  # in leg lengths
_SNUG = 0.96  # flat planes stand a little off a round body
_FACES = np.array([it for it in product(range(-2, 3), repeat=3) if any(it)], float)
_WAYS = unit(np.array(list(product((1, 2, 4), range(-4, 5), range(-4, 5))), float))


@dataclass(frozen=True)
class Side:
    """One of the two, as a contact finds it."""

    figure: Figure
    posture: Move | None
    way: int  # 1 if the other is to the right of the picture
    leads: bool
    full: str = ""  # a hand that holds something


@dataclass(frozen=True)
class Spacing:
    apart: float  # as they stand at ease
    heading: float
    theirs: float
    closer: float = 0.0  # how far the first then steps in


def spacing(gesture: Gesture, one: Side, other: Side) -> Spacing:
    headings = [_heading(gesture, each) for each in (one, other)]
    pairs = ((one, other), (other, one))
    stages = [  # from at ease to the full bearing, as a rearing head sweeps forward on its way
        [
            each.figure.shape(each.posture, _on_the_way(gesture, each, to, share))
            for each, to in pairs
        ]
        for share in (0.0, 0.3, 0.6, 1.0)
    ]
    rooms = [room_between(a, headings[0], b, headings[1], one.way) for a, b in stages]
    shapes, close, apart = stages[-1], rooms[-1] + _GAP[gesture], max(rooms) + _GAP[gesture]
    span = 0.0
    for (each, to), shape, heading in zip(pairs, shapes, headings, strict=True):
        part = _part(gesture, each, to)
        ahead = each.way * turned_by(shape.roots[part], heading)[0]
        span += ahead + _SPAN[gesture] * each.figure.reach(part)
    close = max(close, span * bool(_SPAN[gesture]))
    apart = max(apart, close)
    return Spacing(
        apart, headings[0], headings[1], (apart - close) * (apart - close > _WORTH_A_STEP)
    )


@lru_cache(maxsize=1024)
def room_between(one: Shape, heading: float, other: Shape, theirs: float, way: int) -> float:
    """The least distance across the picture at which no link of one is in a link of the other."""
    ways = _WAYS * (way, 1, 1)
    ahead = np.array([(turned_by(it, heading) @ ways.T).max(axis=0) for it in one.solids])
    behind = np.array([(turned_by(it, theirs) @ ways.T).min(axis=0) for it in other.solids])
    return float(((ahead[:, None] - behind) / _WAYS[:, 0]).min(axis=2).max())


def _heading(gesture: Gesture, side: Side) -> float:
    """A ball's arms are at its sides, and one who is patted shows a shoulder or a cheek."""
    aside = side.figure.is_a_ball or (gesture == "pat" and not side.leads)
    return side.way * (min(_TURN[gesture], 22.0) if aside else _TURN[gesture])


def _part(gesture: Gesture, side: Side, other: Side) -> str:
    """People shake right hands. Anything else is done with the hand that is nearer."""
    people = all(each.figure.rig.is_humanlike for each in (side, other))
    right = side.way < 0 or (gesture == "shake_hands" and people)
    right = right if side.full != ("hand.R" if right else "hand.L") else not right
    return side.figure.part("R" if right else "L", paws=True)


def _bearing(gesture: Gesture, side: Side, other: Side) -> Bearing:
    """How the body is held: an animal rears, and the taller of the two comes down."""
    figure, rig = side.figure, side.figure.rig
    if gesture == "pat" and not side.leads:
        return ()
    bearing = _upright(side)
    mine = figure.shape(side.posture, bearing).roots[_part(gesture, side, other)][2]
    theirs = other.figure.shape(other.posture, () if gesture == "pat" else _upright(other))
    level = theirs.head[1, 2] if gesture == "pat" else theirs.roots[_part(gesture, other, side)][2]
    slack = {"hug": 0.1, "hold_hands": 0.9}.get(gesture, 0.5) * figure.reach(
        _part(gesture, side, other)
    )
    if rig.hind_legs and side.posture is None and mine - level > slack:
        crouch = min((mine - level - slack) / figure.scale, _LOWEST_CROUCH * rig.leg_length)
        bearing += (("crouch", round(float(crouch), 4)),)
    if gesture == "hug" and not figure.is_a_ball:
        bearing += (("roll:head", -side.way * _HEADS_APART), ("pitch:head", 0.5 * _HEADS_APART))
        bearing += (("twist:head", -side.way * 22.0),)
    return bearing


def _on_the_way(gesture: Gesture, side: Side, other: Side, share: float) -> Bearing:
    """That share of its bearing, over a head that is turned to watch the other."""
    turned = side.way * _WATCHING - _heading(gesture, side)
    before = {"twist:head": turned * (0.6 if side.figure.is_a_ball else 1.0)}
    full = {
        name: share * value + (1 - share) * before.get(name, 0.0)
        for name, value in _bearing(gesture, side, other)
    }
    return tuple((name, value) for name, value in (before | full).items() if value)


def _upright(side: Side) -> Bearing:
    return (("reared", 1.0),) if tip_of(side.figure.rig) and side.posture is None else ()


@dataclass(frozen=True, eq=False)
class _Player:
    party: Party
    shape: Shape
    part: str
    way: int

    @property
    def shoulder(self) -> Floats:
        return self.party.on_stage(self.shape.roots[self.part])

    @property
    def reach(self) -> float:
        return self.party.figure.reach(self.part)


def touch(
    stint: Stint, recipe: TouchRecipe, other: Party, way: int, full: str, theirs: str
) -> None:
    """`full` and `theirs` name a hand of each that holds something, if one does."""
    me, gesture = stint.me, recipe.gesture
    own = Side(me.figure, me.posture, way, recipe.leads, full)
    their = Side(other.figure, other.posture, -way, not recipe.leads, theirs)
    ease = min(_EASE, stint.seconds / 3)
    weight, bearing = stint.swell(ease, ease), _bearing(gesture, own, their)
    for name, value in bearing:
        stint.blend(name, value, weight)
    if "reared" in dict(bearing):  # a paw leaves the floor before it reaches
        late = 0.55 * ease
        weight = envelope(
            stint.times, late, late + ease, stint.seconds - late - ease, stint.seconds - late
        )
    if gesture in _GESTURES:
        players = _player(gesture, me, own, their), _player(gesture, other, their, own)
        _GESTURES[gesture](stint, *players, recipe.leads, weight, full)


def _player(gesture: Gesture, party: Party, side: Side, other: Side) -> _Player:
    shape = party.figure.shape(party.posture, _on_the_way(gesture, side, other, 1.0))
    return _Player(party, shape, _part(gesture, side, other), side.way)


def _between(me: _Player, other: _Player) -> Floats:
    return (me.shoulder * other.reach + other.shoulder * me.reach) / (me.reach + other.reach)


def _meet(
    stint: Stint,
    me: _Player,
    weight: Floats,
    hand: tuple[Floats, ...],
    pose: str,
    bends: bool = False,
) -> None:
    """Lays the palm's skin on a point of the stage."""
    (point, palm, fingers), party = hand, me.party
    middle = party.own(point - unit(palm) * party.figure.thickness(me.part))
    placing = middle, party.own_way(palm), party.own_way(fingers)
    stint.aim(me.part, weight, placing, supple=max(float(me.part == MOUTH), 0.7 * bends))
    stint.shape_hand(me.part, pose, weight)


def _shake(stint: Stint, me: _Player, other: _Player, leads: bool, weight: Floats, _: str) -> None:
    least, line = min(me.reach, other.reach), unit((other.shoulder - me.shoulder) * (1, 1, 0))
    pumps = np.sin(2 * np.pi * 2.6 * (stint.times - 0.6)) * stint.swell(0.15, 0.7, wait=0.55)
    point = _between(me, other) + least * (0.14 * pumps[:, None] - 0.3) * Z - 0.1 * least * Y
    palm = cross(Z[None], line) * -outward_of(me.part)
    if me.part != other.part:  # one lies on the other, as a paw does
        palm = (Z if me.party.figure.has_hands > other.party.figure.has_hands else -Z)[None]
        if me.party.figure.has_hands == other.party.figure.has_hands:
            palm = palm * (-1 if leads else 1)
    _meet(stint, me, weight, (point, palm, line), "relaxed")
    stint.shape_hand(me.part, "grip", 0.6 * stint.swell(0.15, 0.6, wait=0.4))


def _high_five(stint: Stint, me: _Player, other: _Player, _: bool, weight: Floats, __: str) -> None:
    least, slap = min(me.reach, other.reach), 0.5 * stint.seconds
    back = 1 - envelope(stint.times, slap - 0.14, slap - 0.02, slap + 0.16, slap + 0.4)
    point = _between(me, other) + least * (0.5 * Z - 0.3 * Y)
    point = point - 0.3 * me.reach * back[:, None] * (me.way * X + 0.6 * Y)
    _meet(stint, me, weight, (point, me.way * X[None], Z[None] + 0.15 * me.way * X), "open")


def _hold(stint: Stint, me: _Player, other: _Player, leads: bool, weight: Floats, _: str) -> None:
    least, total = min(me.reach, other.reach), me.reach + other.reach
    slack = np.sqrt(np.maximum(0.85 - (norm(other.shoulder - me.shoulder) / total) ** 2, 0.0))
    point = _between(me, other) - least * (slack[:, None] * Z + 0.2 * Y)
    fingers = unit(point - me.shoulder) * (1, 0, 1)
    _meet(stint, me, weight, (point, Y[None] * (1 if leads else -1), fingers), "relaxed")
    stint.shape_hand(me.part, "grip", 0.6 * weight)


def _pat(stint: Stint, me: _Player, other: _Player, leads: bool, weight: Floats, _: str) -> None:
    taps = (0.5 - 0.5 * np.cos(2 * np.pi * 2.7 * (stint.times - _EASE))) * stint.swell(
        0.1, 0.6, _EASE
    )
    if not leads:
        stint.blend("blink", 1.0, 0.9 * stint.swell(0.2, 0.5, wait=0.4))
        stint.add("roll:tail", 22 * np.sin(2 * np.pi * 4 * stint.times) * weight)
        return
    head, highest = (
        other.shape.head[:, 2] + other.party.places[0, 2],
        me.shoulder[0, 2] + 0.6 * me.reach,
    )
    rise = np.clip((highest - head.mean()) / (np.ptp(head) / 2), -1.0, 0.8)
    out = unit(np.sqrt(1 - rise**2) * (-me.way * X - 0.25 * Y) + rise * Z)[None]
    if head[1] > highest and other.party.figure.rig.is_humanlike:  # on the shoulder
        out = unit(-me.way * X - 0.3 * Y + 0.5 * Z)[None]
        point = other.shoulder + 0.07 * other.reach * out
    elif rise > -0.6:
        point = _on(other.party, other.shape.head_skin, out)
    else:
        out = unit(-me.way * X - 0.5 * Y - 0.2 * Z)[None]
        point = _on(other.party, other.shape.trunk_skin, out)
    point = point + 0.16 * me.reach * taps[:, None] * out
    _meet(
        stint, me, weight, (point, -out, me.way * X + 0.8 * Z[None]), "relaxed", other.party.is_flat
    )


def _hug(stint: Stint, me: _Player, other: _Player, leads: bool, weight: Floats, full: str) -> None:
    stint.blend("blink", 1.0, stint.swell(0.2, 0.6, wait=0.45))
    trunk, figure = other.shape.trunk, me.party.figure
    middle, half = other.party.on_stage(trunk.mean(axis=0))[:, 2], np.ptp(trunk[:, 2]) / 2
    for hand, depth in (("R", -1), ("L", 1)) if me.way > 0 else (("L", -1), ("R", 1)):
        arm = replace(me, part=figure.part(hand, paws=True))
        if arm.part in (full, MOUTH):
            continue
        # One goes over the other's arm, and one under it.
        level = arm.shoulder[:, 2] - (0.1 if leads else 0.45) * arm.reach
        rise = np.clip((level - middle) / half, -0.6, 0.55)[:, None]
        out = unit(depth * Y - 0.45 * me.way * X) * np.sqrt(1 - rise**2) + rise * Z
        point = _on(other.party, other.shape.trunk_skin, out * np.ptp(trunk, axis=0))
        _meet(stint, arm, weight, (point, -out * (1, 1, 0), me.way * X[None]), "relaxed")


def _on(party: Party, skin: Floats, way: Floats) -> Floats:
    """Where a line from the middle of a skin leaves it, on the stage."""
    middle, way = (skin.min(axis=0) + skin.max(axis=0)) / 2, party.own_way(way)
    planes = _FACES / np.maximum(((skin - middle) @ _FACES.T).max(axis=0), 1e-6)[:, None]
    return party.on_stage(middle + _SNUG * way / (way @ planes.T).max(axis=1, keepdims=True))


_GESTURES: dict[Gesture, Callable[[Stint, _Player, _Player, bool, Floats, str], None]] = {
    "hug": _hug,
    "shake_hands": _shake,
    "high_five": _high_five,
    "pat": _pat,
    "hold_hands": _hold,
}
