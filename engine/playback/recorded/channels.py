"""A recording's tracks as a motion's channels, for a body of the kind that it was recorded on."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from ...body.rotations import IDENTITY, Z, about, continuous, multiply, norm, rotate
from ...language.curves import smoothstep
from ..motion import QUATERNION, REFERENCE_LEG, Channels
from .cutting import Cut
from .tracks import Tracks, feet_of, on_the_floor

_PUSHED = 0.25  # of `exaggerate`, from which the legs' own angles no longer place the hips
_WAVING = 0.5  # leg lengths: a paw that is higher is no longer put where it was


def exact_channels(cut: Cut, tracks: Tracks, side_on: bool) -> Channels:
    heading, ones = tracks["heading"][:, 0], np.ones(len(tracks["place"]))
    back, floor = about(Z, -heading), on_the_floor(tracks)
    channels: Channels = {"facing": 90.0 * side_on * ones, "leg": REFERENCE_LEG * ones}
    channels |= {"twist:root": np.degrees(heading), **course_channels(cut, tracks)}
    x, y, z = tracks["place"].T
    channels |= {"left": x, "forward": -y, "down": -z}
    for name, values in tracks.items():
        kind, _, part = name.partition(":")
        if kind == "turn":
            turns = continuous(multiply(back, values) if name in floor else values) - IDENTITY
            channels |= {f"{it}:{part}": turns[:, n] for n, it in enumerate(QUATERNION)}
            channels[f"recorded:{part}"] = ones
        elif kind == "rest":
            channels[name] = values[:, 0]
        elif kind == "stroke":
            channels[f"ahead:{part}"], channels[f"behind:{part}"] = values.T
        elif kind == "curl":
            channels |= {f"curl{n}:{part}": it for n, it in enumerate(values.T)}
            channels[f"curled:{part}"] = ones
    literal = 1 - min(cut.exaggerate / _PUSHED, 1.0)
    for foot in feet_of(tracks):
        channels |= foot_channels(tracks, foot)
        contact, lift = np.clip(tracks[f"contact:{foot}"][:, 0], 0, 1), channels[f"lift:{foot}"]
        swings = literal if cut.legs < 4 else smoothstep(lift / _WAVING - 0.5)
        channels[f"loose:{foot}"] = (1 - contact) * swings
        channels[f"leads:{foot}"] = literal * ones
    if "stretch" in tracks:
        channels["sy"] = 1 + tracks["stretch"][:, 0]
        channels["sx"] = channels["sy"] ** -0.5
    return channels


def foot_channels(tracks: Tracks, foot: str) -> Channels:
    bearing = tracks[f"bearing:{foot}"][:, 0]
    x, y, z = rotate(about(Z, -bearing), tracks[f"tread:{foot}"]).T
    lag: Floats = (np.degrees(tracks["heading"][:, 0] - bearing) + 180) % 360 - 180
    placed = {"spread": x if ".L" in foot else -x, "step": -y, "lift": np.maximum(z, 0), "lag": lag}
    return {f"{aspect}:{foot}": it for aspect, it in (placed | {"plant": np.ones(len(x))}).items()}


def course_channels(cut: Cut, tracks: Tracks) -> Channels:
    """A loop travels as a gait does. Anything else has `gone` somewhere."""
    ones, speed = np.ones(len(tracks["place"])), float(norm(cut.speed))
    if speed:
        left, back, _ = cut.speed / speed
        return {"speed": speed * ones, "course:left": left * ones, "course:back": (1 + back) * ones}
    left, back, _ = tracks["way"].T
    return {"gone:left": left, "gone:forward": -back} if cut.travels else {}
