"""Where on a body each place is that a hand can reach, measured from its skin."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..arrays import Floats
from ..language.channels import HAND_PLACES
from ..playback.motion import Motion
from .links import Limb, outward_of
from .rearing import tip_of
from .rig import Rig
from .rotations import X, Y, Z, about, norm, rotate, unit

_FACES = unit(np.array([each for each in product((-1.0, 0.0, 1.0), repeat=3) if any(each)]))
_EYE, _MOUTH = "face.eye.L", "face.mouth"  # of our cast, whose hair and hats would mislead
# From the middle of a hand to its palm, in lengths of the arm. A ball's arms are short and stout.
_THICKNESS, _ON_A_BALL = 0.085, 0.19
_DOWN_AND_OUT, _OUT = (0.45, 0.15, -1.0), (1.0, 0.1, -0.35)


@dataclass(frozen=True, eq=False)
class HandPlace:
    """For the middle of a palm, in the rest pose of the link that carries it."""

    link: str
    point: Floats
    palm: Floats
    fingers: Floats
    elbow: Floats  # the way that it points


def hand_places(rig: Rig, arm: Limb) -> dict[str, HandPlace]:
    flip = np.array([outward_of(arm[0]), 1.0, 1.0])
    length = length_of(rig, arm)
    on_the_trunk = _on_a_reared_trunk if rig.front_legs else _on_the_trunk
    found = {**_on_the_head(rig, length), **on_the_trunk(rig, arm, length)}
    if is_a_ball(rig):
        found |= _on_a_ball(rig, length)
    places = {}
    for name, (link, point, *ways) in found.items():
        palm, fingers, elbow = (unit(np.array(way, float)) * flip for way in ways)
        places[name] = HandPlace(
            link, point * flip - thickness_of(rig, arm) * palm, palm, fingers, elbow
        )
    return places


def place_weights(motion: Motion, hand: str) -> dict[str, Floats]:
    """How far a motion sends the hand to each place that it names."""
    keys = {place: f"on-{place}:{hand}" for place in HAND_PLACES}
    return {it: np.clip(motion[key], 0, 1) for it, key in keys.items() if key in motion.channels}


def length_of(rig: Rig, arm: Limb) -> float:
    return float(norm(np.diff([rig.links[name].joint for name in arm], axis=0)).sum())


def thickness_of(rig: Rig, arm: Limb) -> float:
    return length_of(rig, arm) * (_ON_A_BALL if is_a_ball(rig) else _THICKNESS)


def is_a_ball(rig: Rig) -> bool:
    """Whether it has no legs, and its arms grow from the sides of its head."""
    if rig.legs:
        return False
    _, centre, radii, _ = head_of(rig)
    return all(norm((rig.links[it].joint - centre) / radii) < 1.25 for it in rig.named("arm"))


_Way = tuple[float, float, float] | Floats
_Found = dict[str, tuple[str, Floats, _Way, _Way, _Way]]  # for the left hand


def head_of(rig: Rig) -> tuple[str, Floats, Floats, Floats]:
    """The link, its centre and its radii, and the mouth."""
    link = max((rig.links[it] for it in rig.named("head")), key=lambda each: each.radius)
    to_body = np.linalg.inv(rig.to_rest)
    marks = {
        it.name: (to_body @ it.rest)[:3, 3]
        for it in rig.skeleton.bones
        if it.name in (_EYE, _MOUTH)
    }
    low, high = link.skin.min(axis=0), link.skin.max(axis=0)
    centre, radii = (low + high) / 2 * (0, 1, 1), np.maximum((high - low) / 2, 0.04 * rig.height)
    if _EYE in marks:
        centre = marks[_EYE]
        radii = np.full(3, ((link.skin - centre) @ _FACES.T).max(axis=0).min())
    return link.name, centre, radii, marks.get(_MOUTH, centre + radii * (0, -0.92, -0.5))


def _on_the_head(rig: Rig, arm: float) -> _Found:
    link, centre, radii, mouth = head_of(rig)

    def on(x: float, y: float, z: float) -> tuple[Floats, Floats]:
        way = unit(np.array([x, y, z]))
        return centre + radii * way, -way

    chin = mouth + (0.0, 0.08, -0.36) * radii - 0.12 * arm * Z
    return {
        "mouth": (link, mouth - 0.05 * radii * Y, Y, (-0.6, 0, 1), _DOWN_AND_OUT),
        "chin": (link, chin, Y, (-0.3, -0.15, 1), (0.25, -0.2, -1)),
        "cheek": (link, *on(0.78, -0.5, -0.5), (0.3, 0.1, 1), (0.2, -0.3, -1)),
        "eye": (link, *on(0.42, -0.9, -0.12), (-0.15, 0, 1), (0.35, -0.2, -1)),
        "forehead": (link, *on(0.2, -0.9, 0.35), (-0.8, 0, 0.6), (1, -0.3, -0.5)),
        "ear": (link, *on(1.0, 0.0, -0.22), (0.1, 0.25, 1), (0.7, -0.5, -0.8)),
        "crown": (link, *on(0.6, 0.15, 0.8), (-1, 0.1, 0.7), (1, -0.3, 0)),
    }


def _on_the_trunk(rig: Rig, arm: Limb, length: float) -> _Found:
    chest, shoulder = rig.named("torso")[-1], rig.links[arm[0]].joint * (outward_of(arm[0]), 1, 1)
    skin = rig.skin_of("hips", "torso", *(() if rig.legs else ("head",)))
    hip = rig.links[rig.hind_legs[0][0]].joint[2] if rig.hind_legs else skin[:, 2].min()
    front, back, width = skin[:, 1].min(), skin[:, 1].max(), shoulder[0]
    girth = np.abs(rig.skin_of("hips" if rig.legs else "head")[:, 0]).max()
    girth = girth if rig.legs else min(girth, 0.85 * width)
    tall = (shoulder[2] - hip) * (1.0 if rig.legs else 0.62)

    def at(x: float, y: float, up: float) -> Floats:
        return np.array([x, y, hip + up * tall])

    middle, ahead = rig.links["hips"].joint[1], front - 0.42 * length
    # One forearm lies over the other.
    over = (0.05 + 0.09 * (outward_of(arm[0]) > 0)) * length
    found: _Found = {
        "chest": (chest, at(0.1 * width, front, 0.72), Y, (-1, 0, 0.55), _DOWN_AND_OUT),
        "belly": ("hips", at(0.3 * width, front, 0.3), Y, (-1, 0, -0.2), _OUT),
        "hip": ("hips", at(girth, middle, 0.25), -X, (-0.1, -0.7, -0.7), (1, 0.45, 0)),
        "back": ("hips", at(0.2 * width, back, 0.15), -Y, (-1, 0, -0.5), (1, 0.5, -0.3)),
        "elbow": (
            chest,
            at(-0.6 * width, front - over, 0.55),
            Y,
            (-1, 0.35, 0.1),
            (0.6, -0.6, -0.7),
        ),
        "front": (chest, at(0.0, ahead, 0.7), -X, (0, -1, 0.6), _DOWN_AND_OUT),
        "overhead": (chest, shoulder + length * np.array([0.7, -0.3, 1.05]), -Y, Z, (1, 0.2, -0.3)),
    }
    for thigh, shin, _ in rig.hind_legs:
        if outward_of(rig.links[thigh].part) == outward_of(arm[0]):
            top, knee = (rig.links[it].joint * (outward_of(arm[0]), 1, 1) for it in (thigh, shin))
            radius = np.ptp(rig.links[thigh].skin[:, 0]) / 2
            spot = knee + 0.18 * (top - knee) - 0.8 * radius * Y
            found["knee"] = (thigh, spot, Y, (-0.15, 0, -1), (1, 0, 0.4))
    return found


def _on_a_reared_trunk(rig: Rig, arm: Limb, length: float) -> _Found:
    """Its belly is its front, and its head is up."""
    chest, shoulder = rig.named("torso")[-1], rig.links[arm[0]].joint * (outward_of(arm[0]), 1, 1)
    skin, down = rig.skin_of("hips", "torso"), about(X, np.array([tip_of(rig)]))
    depth, girth = shoulder[2] - skin[:, 2].min(), np.abs(skin[:, 0]).max()
    tall = rig.links[rig.hind_legs[0][0]].joint[1] - shoulder[1] if rig.hind_legs else length
    over = (0.2 + 0.2 * (outward_of(arm[0]) > 0)) * length
    upright: dict[str, tuple[_Way, ...]] = {
        "chest": ((0.3 * girth, -depth, -0.1 * tall), Y, (-1, 0, 0.3), (1, -0.3, -1)),
        "belly": ((0.5 * girth, -depth, -0.6 * tall), Y, (-1, 0, -0.6), (1, -0.2, -0.2)),
        "hip": ((girth, -0.3 * depth, -0.65 * tall), -X, (-0.2, -0.4, -1), (1, 0.3, 0)),
        "back": ((girth, depth, -0.7 * tall), -X, (0, 0.5, -1), (1, 0.4, 0)),
        "knee": ((0.8 * girth, -depth, -tall), Y, -Z, (1, 0, 0.2)),
        "elbow": ((-0.3 * girth, -depth - over, -0.3 * tall), Y, -X, (1, -0.6, -0.5)),
        "front": ((0, -0.85 * length, -0.2 * length), -X, (-0.3, -1, 0.2), (1, 0, -1)),
        "overhead": ((shoulder[0] + length, -0.3 * length, 0.6 * length), -Y, Z, (1, 0, -1)),
    }
    found: _Found = {}
    for name, ways in upright.items():
        point, palm, fingers, elbow = rotate(down, np.array(ways, float))
        found[name] = (chest, point + shoulder * (0, 1, 1), palm, fingers, elbow)
    return found


def _on_a_ball(rig: Rig, arm: float) -> _Found:
    """Its trunk is the lower part of its face, and its ears are high up."""
    link, centre, radii, mouth = head_of(rig)

    def on(x: float, y: float, z: float, off: float = 0.0) -> tuple[Floats, Floats]:
        way = unit(np.array([x, y, z]))
        return centre + (radii + off * arm) * way, -way

    level = float((mouth - centre)[2] / radii[2])
    return {
        "mouth": (link, *on(0.14, -0.9, level), (-1, 0, 0.55), (0.3, -0.4, -1)),
        "chin": (link, *on(0.16, -0.75, level - 0.36), (-1, -0.2, 0.6), (0.3, -0.4, -1)),
        "cheek": (link, *on(0.66, -0.72, -0.15), (0, -0.1, 1), (0.6, -0.3, -1)),
        "eye": (link, *on(0.36, -0.92, 0.1), (-0.6, 0, 1), (0.6, -0.4, -1)),
        "forehead": (link, *on(0.36, -0.8, 0.52), (-1, 0, 0.5), (1, -0.4, -0.2)),
        "ear": (link, *on(0.85, -0.35, 0.42), (-0.3, 0, 1), (1, -0.3, -0.3)),
        "crown": (link, *on(0.62, -0.42, 0.68), (-1, 0, 0.8), (1, -0.3, 0.2)),
        "chest": (link, *on(0.16, -0.78, -0.6), (-1, -0.1, 0.3), (0.4, -0.4, -1)),
        "belly": (link, *on(0.34, -0.62, -0.7), (-1, -0.3, -0.2), (0.8, -0.3, -0.6)),
        "hip": (link, *on(0.74, -0.22, -0.62), (-0.7, -0.3, -0.6), (1, 0, 0)),
        "back": (link, *on(0.55, 0.65, -0.5), (-1, 0.4, -0.3), (1, 0.4, -0.5)),
        "elbow": (link, *on(-0.12, -0.8, -0.6, 0.1), (-1, 0.1, 0.15), (0.4, -0.5, -1)),
        "front": (link, on(0, -0.85, -0.52, 0.66)[0], -X, (-0.2, -0.7, 0.7), (0.6, -0.2, -1)),
    }
