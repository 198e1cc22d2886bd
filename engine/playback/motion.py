"""Samples with their view and size taken out, so that any two moves can be blended.

A motion's channels mean the same in every view:

- `pitch:P`, `roll:P` and `twist:P` turn part P or `root`, and `facing` is the view, in degrees;
- `forward`, `left`, `down`, and `step:P`, `lift:P`, `spread:P`, `shrug:P` are distances in lengths
  of the reference leg, which is `leg` of the height; `speed` and `travel` are in the same unit;
- `course:left` and `course:back` turn that travel from straight ahead;
- `heading` is how far an actor's path has turned it, in degrees;
- a hand's poses, `palm:P`, `plant:P` and `look:NAME` are weights;
- `sx`, `sy` and the face's channels are as written;
- a recording adds to the angles of part P a quaternion, `qw:P` to `qz:P`, less the identity. Its
  weight is `recorded:P`, and `curled:P` is that of the fingers' `curl0:P` to `curl4:P`. A foot that
  is `loose` stays on its leg, and one that `leads` carries the hips, unless they `rest`. A paw
  bears weight up to `ahead:P` and `behind:P` of its place;
- `gone:forward`, `gone:left` and `bearing` are how far recordings have taken and turned the body;
- `clock`, if it is there, is the timeline's own time, by which tears run.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from ..language.channels import CHANNELS, LOOKS
from ..problems import refuse
from .sample import Samples
from .views import BACK, SIDE, is_hinge, views_of

REFERENCE_HEIGHT = 540.0
REFERENCE_LEG = 0.24
_REST = {"sx": 1.0, "sy": 1.0, "leg": REFERENCE_LEG}
DISTANCES = ("step", "lift", "spread", "shrug", "fore", "up", "out")

QUATERNION = ("qw", "qx", "qy", "qz")

Channels = dict[str, Floats]


def rest_of(name: str) -> float:
    return _REST.get(name, 0.0)


def value_of(channels: Mapping[str, Floats], name: str) -> Floats:
    return channels[name] if name in channels else np.array([rest_of(name)])


@dataclass(frozen=True, eq=False)
class Motion:
    times: Floats
    holds: Bools  # true where a sample holds until the next one, which is a snap
    channels: Mapping[str, Floats]
    loops: bool = False

    def __getitem__(self, name: str) -> Floats:
        """A value for each time, or a single one if it never changes."""
        return value_of(self.channels, name)

    def plus(self, changes: Mapping[str, Floats]) -> Motion:
        changed = {name: self[name] + change for name, change in changes.items()}
        return replace(self, channels={**self.channels, **changed})


def resolve(samples: Samples, settings: Mapping[str, float], start_view: str) -> Channels:
    height, leg = settings.get("h", REFERENCE_HEIGHT), settings.get("leg", REFERENCE_LEG)
    if not (height > 0 and leg > 0 and height * leg > 1e-6):
        says = f"`h` and `leg` give the body's size, and here they are {height:g} and {leg:g}"
        raise refuse("bad-size", says, "make both more than 0, or give your setting another name")
    pixel = 1 / (height * leg)
    view = views_of(samples, start_view)
    side = (view == SIDE).astype(float)
    # Screen right is the character's left from the front, and its right from behind.
    leftward = np.where(view == BACK, -1.0, 1 - side)

    channels: Channels = {"facing": view * 90.0, "leg": np.full(len(view), leg)}
    for key, values in samples.channels.items():
        for name, factor in _meanings(key, side, leftward, pixel):
            channels[name] = channels.get(name, 0.0) + values * factor
    if "course" in channels:  # as a direction, so that two courses blend
        course = np.radians(channels.pop("course"))
        channels["course:left"], channels["course:back"] = np.sin(course), 1 - np.cos(course)
    if (samples.look >= 0).any():
        for number, look in enumerate(LOOKS[1:], start=1):
            channels[f"look:{look}"] = (samples.look == number) * samples.strength
    return channels


def _meanings(
    key: str, side: Floats, leftward: Floats, pixel: float
) -> list[tuple[str, float | Floats]]:
    part, aspect = CHANNELS[key].part, CHANNELS[key].aspect
    if aspect == "part":
        if is_hinge(key):
            return [(f"pitch:{part}", 1.0)]
        return [(f"pitch:{part}", side), (f"roll:{part}", 1 - side)]
    if aspect:
        return [(f"{aspect}:{part}", pixel if aspect in DISTANCES else 1.0)]
    if key == "dx":
        return [("forward", side * pixel), ("left", leftward * pixel)]
    if key == "rot":
        return [("pitch:root", -side), ("roll:root", leftward)]
    renamed = {"dy": ("down", pixel), "speed": ("speed", pixel), "turn": ("twist:root", 1.0)}
    return [renamed.get(key, (key, 1.0))]
