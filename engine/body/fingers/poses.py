"""What each hand pose does to each joint of a hand, whatever pose the hand was made in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Floats
from ...language.channels import HAND_POSES
from ..rotations import (
    IDENTITY,
    about,
    between,
    continuous,
    cross,
    dot,
    inverse,
    multiply,
    norm,
    rotate,
    unit,
)
from .finding import Digit
from .hand import Hand

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class _Shape:
    """Bends are in degrees, at the three joints of a finger."""

    index: Triple
    others: tuple[Triple, Triple]  # the next finger, and the last
    fan: float  # degrees between one finger and the next
    # Where the thumb's first and last bones point: along the hand, away from the fingers and out
    # of the palm. With none, it closes on the fingers.
    thumb: tuple[Triple, Triple] | None = None
    closes_on: tuple[float, float] = (0.0, 0.0)  # which finger, and how far along it
    arches: Triple = (0.0, 1.0, 0.3)  # which way, as it closes


_CLENCHED = (86.0, 100.0, 62.0)
_SHAPES = {
    "relaxed": _Shape(
        (10, 18, 10), ((16, 24, 13), (27, 32, 16)), 3, ((0.75, 0.5, 0.45), (0.92, 0.15, 0.38))
    ),
    "open": _Shape((-3, 2, 2), ((-3, 2, 2), (-3, 3, 3)), 13, ((0.55, 0.8, 0.2), (0.45, 0.9, 0.0))),
    "fist": _Shape(_CLENCHED, (_CLENCHED, _CLENCHED), -1, closes_on=(0.8, 0.68)),
    "point": _Shape((3, 1, 0), (_CLENCHED, _CLENCHED), 0, closes_on=(1.0, 0.68)),
    "thumbs": _Shape(_CLENCHED, (_CLENCHED, _CLENCHED), -1, ((0.5, 0.85, 0.25), (-0.2, 1.0, 0.0))),
    "grip": _Shape(
        (42, 62, 42), ((48, 64, 42), (56, 64, 42)), 1, None, (0.3, 0.95), (-1, 0.5, 0.8)
    ),
}
_FEWER_JOINTS = {1: 0.72, 2: 0.87}  # the share of a curl that they take without folding flat
_TAUT = 0.7  # the least reach of a closed thumb, against its length
_THUMB_BENDS = np.radians(np.linspace(25, 120, 39))  # over its whole length


@lru_cache(maxsize=128)
def joint_turns(hand: Hand) -> Floats:
    """As (bones, poses, 3): each turn from rest about the bone's own axes, as axis times angle."""
    poses = [_posed(hand, _SHAPES[name]) for name in HAND_POSES]
    return np.stack(poses, axis=1)


def _posed(hand: Hand, shape: _Shape) -> Floats:
    turns = [_curled(hand, number, shape) for number in range(len(hand.fingers))]
    if hand.thumb:
        turns.append(_aimed(hand.thumb, _thumb_ways(hand, hand.thumb, shape, turns)))
    own = []
    for digit, turn in zip(hand.digits, turns, strict=True):
        local = multiply(inverse(np.concatenate([IDENTITY, turn[:-1]])), turn)
        for axes, joint in zip(digit.axes, local, strict=True):
            ((cosine, *axis),) = continuous(joint[None])
            sine = np.array(axis)
            own.append(2 * np.arctan2(norm(sine), cosine) * unit(sine @ axes))
    return np.array(own)


def _heading(hand: Hand, finger: Digit) -> float:
    """Its angle toward the thumb. A bone that is curled past upright points back along it."""
    along, aside = unit(finger.spans) @ hand.along, unit(finger.spans) @ hand.thumbward
    return float(np.arctan2(2 * along @ aside, along @ along - aside @ aside + 0.1) / 2)


def _curled(hand: Hand, number: int, shape: _Shape) -> Floats:
    """The turn of each bone of a finger, within the hand."""
    finger, count = hand.fingers[number], len(hand.fingers)
    near, far = np.array(shape.others)
    bends = near + (far - near) * (number - 1) / max(count - 2, 1) if number else shape.index
    joints = len(finger.bones)
    middles = (np.arange(joints) + 0.5) / joints
    wanted = np.interp(middles, [0, 1 / 6, 1 / 2, 5 / 6], np.cumsum([0, *bends]))
    wanted = _off_the_palm(finger, np.radians(wanted) * _FEWER_JOINTS.get(joints, 1.0))

    heading = _heading(hand, finger)
    way = np.cos(heading) * hand.along + np.sin(heading) * hand.thumbward
    rests = np.unwrap(np.arctan2(finger.spans @ hand.palm, finger.spans @ way))
    level = np.mean([_heading(hand, each) for each in hand.fingers])
    fanned = level + np.radians(shape.fan) * ((count - 1) / 2 - number)
    spread = about(cross(hand.along, hand.thumbward), np.array(fanned - heading))
    return multiply(spread, about(cross(way, hand.palm), wanted - rests))


def _off_the_palm(finger: Digit, angles: Floats) -> Floats:
    """Uncurls its end until the tip lies on the palm, and not in it."""
    trials = angles - np.linspace(0, 1, 21)[:, None] * np.maximum(angles - np.pi, 0)
    clear = np.sin(trials) @ norm(finger.spans) >= min(1.2 * finger.girth, 0.2 * finger.length)
    return np.asarray(trials[np.argmax(clear)])


def _thumb_ways(hand: Hand, thumb: Digit, shape: _Shape, curls: list[Floats]) -> Floats:
    """Where each of its bones points."""
    count, frame = len(thumb.bones), np.array([hand.along, hand.thumbward, hand.palm])
    if shape.thumb or not curls:
        first, last = np.array(shape.thumb or ((0.7, 0.1, 0.7), (0.5, -0.7, 0.5)))
        shares = np.array([[0.7], [0.35, 1.0], [0.0, 0.65, 1.0]][count - 1])[:, None]
        return unit((first + shares * (last - first)) @ frame)
    which, share = shape.closes_on
    pairs = zip(hand.fingers[:2], curls, strict=False)
    spots = [_on_its_back(hand, finger, curl, share, thumb.girth) for finger, curl in pairs]
    reach = spots[0] + which * (spots[-1] - spots[0]) - thumb.points[0]
    # A long thumb lies further across the fingers.
    reaches = reach - np.linspace(0, 0.15 * thumb.length, 7)[:, None] * hand.thumbward
    reach = reaches[np.argmax(np.append(norm(reaches[:-1]) > _TAUT * thumb.length, True))]
    # It arches round the outside of the fingers, as far as its length lets it.
    out = np.array(shape.arches) @ frame
    chord = unit(reach)
    out = unit(out - chord * dot(out, chord))
    angles = _THUMB_BENDS[:, None] * np.linspace(0, -1, count) * (0.7 if count == 2 else 1)
    arcs = np.exp(1j * angles) @ norm(thumb.spans)
    best = np.argmin(np.abs(np.abs(arcs) - norm(reach)))
    angles = angles[best] - np.angle(arcs[best])
    return np.asarray(np.cos(angles)[:, None] * chord + np.sin(angles)[:, None] * out)


def _on_its_back(hand: Hand, finger: Digit, curl: Floats, share: float, clear: float) -> Floats:
    """The point that lies `clear` of a curled finger, this share of the way along it."""
    spans = rotate(curl, finger.spans)
    points = finger.points[0] + np.cumsum([np.zeros(3), *spans], axis=0)
    lengths = np.cumsum([0, *norm(spans)]) / finger.length
    spot = np.array([np.interp(share, lengths, column) for column in points.T])
    return np.asarray(spot + hand.palm * 0.7 * (finger.girth + clear))


def _aimed(digit: Digit, ways: Floats) -> Floats:
    turns = [IDENTITY]
    for span, way in zip(digit.spans, ways, strict=True):
        turns.append(multiply(between(rotate(turns[-1], span), way), turns[-1]))
    return np.concatenate(turns[1:])
