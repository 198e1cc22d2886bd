"""The channels that a move can write, with their listing names, keys and rest values."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

from ..packs_folder import PACKS

VIEWS = ("front", "side", "back")
LOOKS = (
    *("normal", "surprised", "happy", "sad", "angry", "worried", "sleepy"),
    *("suspicious", "disgusted", "scared", "smug", "embarrassed", "confused", "crying"),
)
SIGNS = ("tears", "blush", "sweat")
POSTURES = ("course", "sitting", "reared", "grounded", "limp")

_CENTRE_PARTS = ("hips", "torso", "head", "tail")
_PAIRED_PARTS = ("arm", "forearm", "hand", "leg", "shin", "foot", "ear")
HINGES = ("shin", "foot")
_SIDES = (("left", "-1", ".L"), ("right", "1", ".R"))

# Listing word and key prefix. These mean the same in every view.
_AXES = (("pitch", "pitch"), ("roll", "roll"), ("twist", "twist"))
_PLACEMENT = (("planted", "plant"), *((it, it) for it in ("step", "lift", "spread", "lag")))
# Weights from 0 to 1. What the others leave over is `relaxed`.
HAND_POSES = ("relaxed", "open", "fist", "point", "thumbs", "grip")
_HAND = (*(("thumbs up" if it == "thumbs" else it, it) for it in HAND_POSES), ("palm", "palm"))
# Where a hand can reach, each with its words. They are weights too.
HAND_PLACES = {
    **{it: f"on {it}" for it in ("mouth", "chin", "cheek", "eye", "forehead", "ear", "crown")},
    **{it: f"on {it}" for it in ("chest", "belly", "hip", "back", "elbow", "knee", "floor")},
    "front": "in front",
    "overhead": "overhead",
}
_REACH = (
    *((words, f"on-{place}") for place, words in HAND_PLACES.items()),
    *(("forward", "fore"), ("up", "up"), ("out", "out")),
)
STANCES: dict[str, dict[str, dict[str, float]]]
STANCES = json.loads((PACKS / "stances.json").read_bytes())["stances"]
_STRIDE = {"length": 0.0, "lift": 0.0, "roll": 0.0, "grounded": 0.56, "skew": 0.5, "lag": 0.75}

# Whatever wings and spine a body has take these, each in its own way.
_ROLES = {"wings": ("open", "beat", "bend"), "spine": ("sway", "ripple", "level", "arch")}


@dataclass(frozen=True)
class Channel:
    key: str
    name: str
    rest: float = 0.0
    part: str = ""  # as our bones are named ("arm.L"); empty for the whole body and the face
    aspect: str = ""  # the key's prefix: "part" (the view's swing), "pitch", "plant" and so on


def _part_channels(base: str, name: str, key: str, part: str) -> Iterator[Channel]:
    yield Channel(f"part:{key}", name, part=part, aspect="part")
    extras = (
        *(() if base in HINGES else _AXES),
        *(_PLACEMENT if base in ("foot", "hand") else ()),
        *((("shrug", "shrug"), ("flare", "flare")) if base == "arm" else ()),
        *(_HAND + _REACH if base == "hand" else ()),
    )
    for word, aspect in extras:
        yield Channel(f"{aspect}:{key}", f"{name} {word}", part=part, aspect=aspect)


def _all_channels() -> Iterator[Channel]:
    yield from (Channel(key, key) for key in ("dx", "dy", "rot"))
    yield from (Channel(key, key, rest=1.0) for key in ("sx", "sy"))
    yield from (Channel(key, key) for key in ("turn", "speed", "hit", "blink", "mouth"))
    yield from (Channel(key, key) for key in SIGNS)
    yield from (Channel(key, key) for key in (*POSTURES, "stride"))
    yield from (Channel(f"stride:{it}", f"stride {it}", rest) for it, rest in _STRIDE.items())
    yield from (Channel(f"stance:{it}", f"stance {it}") for it in STANCES)
    yield from (Channel(f"gaze:{axis}", f"gaze {axis}") for axis in "xy")
    for base in _CENTRE_PARTS:
        yield from _part_channels(base, base, base, base)
    for base in _PAIRED_PARTS:
        for word, number, suffix in _SIDES:
            yield from _part_channels(base, f"{word} {base}", f"{base}:{number}", base + suffix)
    for role, words in _ROLES.items():
        yield from (Channel(f"{it}:{role}", f"{role} {it}", part=role, aspect=it) for it in words)


CHANNELS: dict[str, Channel] = {channel.key: channel for channel in _all_channels()}
CHANNELS_BY_NAME: dict[str, Channel] = {channel.name: channel for channel in CHANNELS.values()}
PARTS: tuple[str, ...] = tuple(each.part for each in CHANNELS.values() if each.aspect == "part")
