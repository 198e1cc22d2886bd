"""A recording in the language's own channels, on each of its frames.

They are worked out for the whole of it, so a moment's value never depends on which are sampled.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ...arrays import Floats
from ...body.rotations import IDENTITY, X, Y, Z, about, inverse, multiply, norm, rotate, unit
from ...language.curves import smoothstep
from ...language.recording import KNOTS
from ..clock import TICKS
from ..motion import DISTANCES, REFERENCE_HEIGHT, REFERENCE_LEG, Channels
from .channels import foot_channels
from .cutting import Cut
from .polar import Usual, polar
from .tracks import feet_of, from_vectors, to_vectors

PIXELS = REFERENCE_HEIGHT * REFERENCE_LEG  # in a leg length
SIDES = ((".L", "-1", 1.0), (".R", "1", -1.0))  # a part's ending, a key's, and the sign of X there
_LEANING, _OVER = np.cos(np.radians([42, 64]))
CLEARANCE = 0.25  # of a foot's lift, which the pose step keeps under its lowest point
_SOLE = 0.3 * PIXELS  # from the ankle to the toes
_ARMS_OUT, _SPINE = np.radians(5), 3


@lru_cache(maxsize=16)
def angles_of(cut: Cut, lifelike: bool = False) -> Channels:
    """By key, with `forward` and `left` in place of `dx`. Where it has `gone` is left out.

    A `lifelike` rig hangs its arms a little out, to miss its hips, and its spine has three bones.
    """
    x, y, z = cut.tracks["place"].T * PIXELS
    values = {"forward": -y, "left": x, "dy": -z, "turn": np.degrees(cut.tracks["heading"][:, 0])}
    if cut.speed.any():
        course = np.degrees(np.arctan2(cut.speed[0], -cut.speed[1]))
        values |= {"speed": norm(cut.speed) * PIXELS + 0 * x, "course": course.round() + 0 * x}
    values |= _trunk(cut, _SPINE if lifelike else 1)
    for side, number, outward in SIDES:
        limbs = _leg(cut, side) | _fingers(cut, side)
        if f"tread:hand{side}" in cut.tracks:
            limbs |= _front_leg(cut, side)
        elif f"turn:arm{side}" in cut.tracks:
            limbs |= _arm(cut, side, outward, _ARMS_OUT * lifelike)
        for stem in (it for it in ("foot", "hand") if it + side in feet_of(cut.tracks)):
            limbs |= _foot(cut, stem, side)
        values |= {f"{key}:{number}": it for key, it in limbs.items()}
    return values


def rate_of(cut: Cut) -> float:
    return (len(cut.tracks["place"]) - 1) * TICKS / cut.ticks


def off_its_feet(cut: Cut) -> Floats:
    """1 where it lies, rolls or is upside down. A bow or a rearing animal is on its feet."""
    tracks = cut.tracks
    left, _, up = (rotate(tracks["turn:hips"], axis)[:, 2] for axis in (X, Y, Z))
    tipped = smoothstep((_LEANING - up) / (_LEANING - _OVER))
    sideways = smoothstep((np.abs(left) - 0.6) / 0.3)
    if cut.legs >= 4:
        return np.maximum(sideways, smoothstep(-2 * up - 0.3))
    lifts = [tracks[f"tread:{it}"][:, 2] for it in feet_of(tracks)] or [0 * up]
    under = 1 + tracks["place"][:, 2] - np.min(lifts, axis=0)  # how far below the hips a foot is
    return np.asarray(tipped * np.maximum(smoothstep((0.7 - under) / 0.3), sideways))


def _trunk(cut: Cut, bones: int) -> Channels:
    tracks, values = cut.tracks, Channels()
    turns = {"hips": multiply(about(Z, -tracks["heading"][:, 0]), tracks["turn:hips"])}
    turns |= {it: at for it in ("torso", "head") if len(at := _end_of(cut, it))}
    for part, turn in turns.items():
        # Each bone takes a share of each angle, which does not add up to their whole.
        shares = bones if part == "torso" else 1
        turn = from_vectors(to_vectors(turn) / shares) if shares > 1 else turn
        x, y, z = rotate(turn, X).T
        twist, roll = polar(
            np.column_stack([x, y, -z]), Usual(0, 70), Usual(0, 90), rate_of(cut), cut.loops
        )
        _, y, z = rotate(multiply(about(Y, -roll), about(Z, -twist), turn), Z).T
        pitch = Usual(0, 0).unwound(np.arctan2(y, z))
        values |= _named(part, shares * pitch, shares * roll, shares * twist)
    if len(tail := _end_of(cut, "tail")):  # it curls too far for one turn after another
        x, y, z = to_vectors(tail).T
        fade = np.minimum(3 * (1 - np.sqrt(x * x + y * y + z * z) / np.pi), 1)
        values |= _named("tail", -x * fade, y * fade, z * fade)
    return values


def _end_of(cut: Cut, part: str) -> Floats:
    return cut.tracks.get(f"turn:{part}#{KNOTS[part]}", np.zeros(0))


def _named(part: str, pitch: Floats, roll: Floats, twist: Floats) -> Channels:
    turns = {"pitch": pitch, "roll": roll, "twist": twist}
    return {f"{aspect}:{part}": np.degrees(it) for aspect, it in turns.items()}


def _swung(cut: Cut, way: Floats, rolls: Usual, pitches: Usual) -> tuple[Floats, Floats]:
    """The roll and the pitch that point a hanging limb that way."""
    return polar(-way[:, [2, 0, 1]], rolls, pitches, rate_of(cut), cut.loops)


def _arm(cut: Cut, side: str, outward: float, hanging: float) -> Channels:
    """The elbow is a hinge, so the arm's twist says which way it bends."""
    upper = cut.tracks[f"turn:arm{side}"]
    lower = multiply(upper, cut.tracks.get(f"turn:forearm{side}", IDENTITY))
    aside = np.zeros((1, 3))
    for _ in range(3 if hanging else 1):  # what the hanging angle adds depends on the answer
        way = unit(rotate(upper, -Z) - aside)
        roll, pitch = _swung(cut, way, Usual(-outward * 60, 115), Usual(45, 125))
        swing = multiply(about(Y, roll), about(-X, pitch))
        x, y, z = rotate(inverse(swing), unit(rotate(lower, -Z) - aside)).T
        twist, rise = polar(
            np.column_stack([-y, x, z]), Usual(0, 100), Usual(-10, 80), rate_of(cut), cut.loops
        )
        elbow = rise + np.pi / 2
        aside = rotate(multiply(swing, about(Z, twist)), outward * np.sin(hanging) * X)
    values = _named("arm", pitch, roll, twist) | {"pitch:forearm": np.degrees(elbow)}
    if (hand := cut.tracks.get(f"turn:hand{side}")) is not None:
        forearm = multiply(swing, about(Z, twist), about(-X, elbow))
        wrist = multiply(inverse(forearm), lower, hand)
        (x, y, _), (along, across, _) = rotate(wrist, -Z).T, rotate(wrist, X).T
        # Near half a turn the twist fades out, or it would jump from one way to the other.
        turned = np.arctan2(across, along) * smoothstep(2.5 * (1 + along))
        values |= _named("hand", -y, -x, turned * np.minimum(np.hypot(along, across) * 2, 1))
    return values


def _leg(cut: Cut, side: str) -> Channels:
    if (thigh := cut.tracks.get(f"turn:leg{side}")) is None:
        return {}
    roll, pitch = _swung(cut, rotate(thigh, -Z), Usual(0, 50), Usual(40, 100))
    swing = multiply(about(Y, roll), about(-X, pitch))
    shin = multiply(inverse(swing), thigh, cut.tracks.get(f"turn:shin{side}", IDENTITY))
    x, y, z = rotate(shin, -Z).T
    twist, rise = polar(
        np.column_stack([y, -x, z]), Usual(0, 25), Usual(-20, 90), rate_of(cut), cut.loops
    )
    return _named("leg", pitch, roll, twist) | {"part:shin": np.degrees(rise) + 90}


def _front_leg(cut: Cut, side: str) -> Channels:
    if (upper := cut.tracks.get(f"turn:arm{side}")) is None:
        return {}
    roll, pitch = _swung(cut, rotate(upper, -Z), Usual(0, 50), Usual(0, 120))
    _, y, z = rotate(cut.tracks.get(f"turn:forearm{side}", IDENTITY), -Z).T
    angles = {"pitch:arm": pitch, "roll:arm": roll, "pitch:forearm": np.arctan2(-y, -z) + 0 * roll}
    return {key: np.degrees(it) for key, it in angles.items()}


def _foot(cut: Cut, stem: str, side: str) -> Channels:
    values = {}
    for name, it in foot_channels(cut.tracks, stem + side).items():
        aspect = name.partition(":")[0]
        if aspect != "lag" or cut.tracks["heading"].any():
            values[f"{aspect}:{stem}"] = it * (PIXELS if aspect in DISTANCES else 1.0)
    toes = rotate(cut.tracks[f"turn:{stem}{side}"], -Y)[:, 2]
    # A track has the sole's height. A channel has the ankle's, which a tipped foot raises.
    sole = values[f"lift:{stem}"]
    values[f"lift:{stem}"] = np.minimum(sole + _SOLE * np.maximum(-toes, 0), sole / CLEARANCE)
    key = f"{'part' if stem == 'foot' else 'pitch'}:{stem}"
    return values | {key: np.degrees(np.arcsin(np.clip(toes, -1, 1)))}


def _fingers(cut: Cut, side: str) -> Channels:
    if (curls := cut.tracks.get(f"curl:hand{side}")) is None:
        return {}
    curl = curls[:, 1:].mean(axis=1)
    return {"fist:hand": smoothstep((curl - 0.4) / 0.45), "open:hand": 1 - smoothstep(curl / 0.25)}
