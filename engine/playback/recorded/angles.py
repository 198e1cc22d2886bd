"""A recording in the language's own channels, which play on any body, and which blocks write."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from ...body.rotations import IDENTITY, Z, about, multiply, norm, rotate, to_euler
from ...language.channels import CHANNELS, VIEWS
from ...language.recording import KNOTS
from ..motion import DISTANCES, REFERENCE_HEIGHT, REFERENCE_LEG
from ..sample import Samples
from .channels import foot_channels
from .cutting import Cut
from .tracks import Tracks, feet_of

_PIXELS = REFERENCE_HEIGHT * REFERENCE_LEG  # in a leg length
_SIDES = {".L": ":-1", ".R": ":1"}


def samples_of(cut: Cut, tracks: Tracks) -> Samples:
    """In the view in which the body shifts most. Where it has `gone` is left out."""
    count, heading = len(tracks["place"]), tracks["heading"][:, 0]
    sway = np.ptp(cut.tracks["place"], axis=0)
    side_on = bool(sway[1] > sway[0] or cut.speed.any() or cut.legs >= 4)
    x, y, z = tracks["place"].T * _PIXELS
    values = {"dx": -y if side_on else x, "dy": -z, "turn": np.degrees(heading)}
    if cut.speed.any():
        course = np.degrees(np.arctan2(cut.speed[0], -cut.speed[1]))
        values |= {"speed": norm(cut.speed) * _PIXELS + 0 * x, "course": course + 0 * x}
    hips = multiply(about(Z, -heading), tracks["turn:hips"])
    for part in ("hips", "torso", "head", "tail"):
        turns = hips if part == "hips" else tracks.get(f"turn:{part}#{KNOTS[part]}")
        if turns is not None:
            pitch, roll, twist = np.degrees(to_euler(turns, "XYZ")).T
            values |= {f"pitch:{part}": -pitch, f"roll:{part}": roll, f"twist:{part}": twist}
    for side, number in _SIDES.items():
        values |= {key + number: it for key, it in _limbs(tracks, side).items()}
    for foot in (it for it in feet_of(tracks) if it[:-2] in ("foot", "hand")):
        number, stem = _SIDES[foot[-2:]], foot[:-2]
        for name, it in foot_channels(tracks, foot).items():
            aspect = name.partition(":")[0]
            values[f"{aspect}:{stem}{number}"] = it * (_PIXELS if aspect in DISTANCES else 1.0)
        toes = rotate(tracks[f"turn:{foot}"], np.array([0.0, -1.0, 0.0]))[:, 2]
        key = f"{'part' if stem == 'foot' else 'pitch'}:{stem}{number}"
        values[key] = np.degrees(np.arcsin(np.clip(toes, -1, 1)))
    view, unset = np.full(count, VIEWS.index("side" if side_on else "front")), np.full(count, -1)
    known = {key: it for key, it in values.items() if key in CHANNELS}
    return Samples(known, view, unset, np.zeros(count))


def _limbs(tracks: Tracks, side: str) -> dict[str, Floats]:
    values: dict[str, Floats] = {}
    for stem in ("arm", "forearm", "hand"):
        if f"turn:{stem}{side}" in tracks and f"tread:{stem}{side}" not in tracks:
            pitch, roll, twist = np.degrees(to_euler(tracks[f"turn:{stem}{side}"], "ZXY")).T
            values |= {f"pitch:{stem}": -pitch, f"roll:{stem}": roll, f"twist:{stem}": twist}
    if f"turn:leg{side}" in tracks:
        x, y, z = rotate(tracks[f"turn:leg{side}"], -Z).T
        values["pitch:leg"] = np.degrees(np.arctan2(-y, -z))
        values["roll:leg"] = np.degrees(np.arcsin(np.clip(-x, -1, 1)))
        _, y, z = rotate(tracks.get(f"turn:shin{side}", IDENTITY), -Z).T
        values["part:shin"] = np.degrees(np.arctan2(y, -z)) + 0 * x
    if (curls := tracks.get(f"curl:hand{side}")) is not None:
        values["fist:hand"] = np.clip(curls[:, 1:].mean(axis=1), 0, 1)
        values["open:hand"] = 1 - values["fist:hand"]
    return values
