"""How evening and night change a place's colours, which are written as they are by day."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from ..cast.colours import Colour, mix, parse_colour
from ..timeline.scene import Light

LIGHTS: tuple[Light, ...] = get_args(Light)
Exposure = Literal["far", "outdoors", "indoors"]  # what light falls on a thing

_ASKED = re.compile(
    rf"(.*?\S)(?:\s*[,-]\s*|\s+(?:(?:at|by|in|during)\s+)?(?:the\s+)?)({'|'.join(LIGHTS)})\s*",
    re.IGNORECASE | re.ASCII,
)
_LONGEST_PHRASE = 1000
_BRIGHTNESS = (0.3, 0.55, 0.15)


class _Wash(NamedTuple):
    """A colour is filtered, then drawn toward the light's own tone of the same brightness."""

    filter: Colour
    tones: tuple[str, ...]  # from the darkest to the lightest
    share: float


_WASHES: dict[tuple[Light, Exposure], _Wash] = {
    ("evening", "far"): _Wash((0.98, 0.76, 0.8), ("#2c2050", "#54408c", "#a0589a", "#ffb896"), 0.5),
    ("evening", "outdoors"): _Wash(
        (1.0, 0.85, 0.74), ("#2a1c48", "#4a3c78", "#b07868", "#ffd0a0"), 0.24
    ),
    ("evening", "indoors"): _Wash(
        (0.95, 0.83, 0.78), ("#2e1c3c", "#74485e", "#c07c70", "#f4c8a4"), 0.16
    ),
    ("night", "far"): _Wash((0.36, 0.44, 0.68), ("#0c1030", "#182456", "#2a3f80", "#5a6cb4"), 0.5),
    ("night", "outdoors"): _Wash(
        (0.48, 0.6, 0.84), ("#0e1236", "#1c2c6a", "#345a9c", "#8a9ade"), 0.33
    ),
    ("night", "indoors"): _Wash(
        (0.66, 0.6, 0.72), ("#1a1438", "#382f66", "#5e5290", "#9088bc"), 0.3
    ),
}


@lru_cache(maxsize=4096)
def graded(colour: Colour, light: Light, exposure: Exposure) -> Colour:
    if (wash := _WASHES.get((light, exposure))) is None:
        return colour
    along = float(np.dot(colour, _BRIGHTNESS)) * (len(wash.tones) - 1)
    darker = min(int(along), len(wash.tones) - 2)
    low, high = map(parse_colour, wash.tones[darker : darker + 2])
    tone = mix(low, high, along - darker)
    red, green, blue = (part * share for part, share in zip(colour, wash.filter, strict=True))
    return mix((red, green, blue), tone, wash.share)


def split_light(phrase: str) -> tuple[str, Light | None]:
    """The place and the light of "street at night". Without such an ending there is no light."""
    found = _ASKED.fullmatch(phrase) if len(phrase) < _LONGEST_PHRASE else None
    if found is None:
        return phrase, None
    return found[1], next(light for light in LIGHTS if light == found[2].lower())
