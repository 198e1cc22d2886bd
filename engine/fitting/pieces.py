"""The parts of a body that get a script each, and what an error in each channel costs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..language.channels import CHANNELS
from ..language.program import Body, Targets
from .curves import Curves

TARGET = 0.3  # what one more target on a line costs, against one more line
SHORT_LINE = 7  # targets; each one past these costs double
# The sum of the squared degrees by which one unit of a channel turns the limbs, roughly. What
# turns none of them, such as a hand, counts for what it adds to the picture.
_WEIGHTS = {"dx": 1.2, "dy": 4.0, "turn": 5.0, "sy": 6e4, "grounded": 1500.0}
_WEIGHTS |= {"step": 0.6, "spread": 0.6, "lift": 2.5, "plant": 3000.0, "fist": 250.0, "open": 80.0}
_WEIGHTS |= {"hips": 2.0, "torso": 3.0, "head": 0.7, "tail": 0.3, "arm": 1.8, "forearm": 1.0}
_WEIGHTS |= {"hand": 0.08, "leg": 1.6, "shin": 1.0, "foot": 0.6}
_TWISTS = {"hips": 1.0, "torso": 1.5, "head": 0.5, "leg": 0.35, "hand": 0.04, "tail": 0.3}
_DECIMALS = {"sy": 2, "grounded": 1, "plant": 1, "fist": 1, "open": 1}
# What a part's carrier misses, it makes up for.
CARRIERS = {
    f"{aspect}:{part}": f"{aspect}:{carrier}"
    for aspect in ("pitch", "roll", "twist")
    for part, carrier in (("torso", "hips"), ("head", "torso"))
}


@dataclass(frozen=True)
class Piece:
    """The blocks for some channels."""

    start: Targets  # set before anything moves
    body: Body  # it takes time, or only starts waves
    error: float  # weighted and squared, as a mean over time
    size: float  # in lines, and a share of one for each target

    def cost(self, price: float) -> float:
        return self.error + price * self.size


def weight_of(key: str, curves: Curves) -> float:
    aspect, stem = CHANNELS[key].aspect or key, CHANNELS[key].part.partition(".")[0]
    if aspect == "twist" and stem == "arm":  # it shows as far as the elbow is bent
        elbow = curves.channels[key.replace("twist:arm", "pitch:forearm")]
        return 0.05 + float(np.mean(np.sin(np.radians(elbow)) ** 2))
    return _TWISTS[stem] if aspect == "twist" else _WEIGHTS.get(aspect) or _WEIGHTS[stem]


def rounded(key: str, values: Floats) -> Floats:
    return np.asarray(np.round(values, _DECIMALS.get(CHANNELS[key].aspect or key, 0)) + 0.0)


def bounded(key: str, values: Floats) -> Floats:
    """Least squares may overshoot what a weight or a foot's height can be."""
    aspect = CHANNELS[key].aspect or key
    if aspect == "lift" or _DECIMALS.get(aspect) == 1:
        return np.clip(values, 0, np.inf if aspect == "lift" else 1)
    return values


def groupings(curves: Curves) -> list[list[list[list[str]]]]:
    """For the legs, the arms and the trunk: the ways to share their channels out among scripts."""
    groups: dict[str, list[str]] = {}
    for key in sorted(curves.channels, key=_order):
        if np.abs(rounded(key, curves.channels[key]) - CHANNELS[key].rest).any():
            groups.setdefault(_group_of(key, curves), []).append(key)

    def ways(*options: str) -> list[list[list[str]]]:
        scripts = ([it.split("+") for it in option.split()] for option in options)
        keys = ([[k for name in it for k in groups.get(name, [])] for it in way] for way in scripts)
        return [[it for it in way if it] for way in keys]

    apart = "body leg.L leg.R paw.L paw.R"
    together = ("body+leg.L+leg.R+paw.L+paw.R", "body+leg.L+leg.R paw.L+paw.R")
    return [
        ways(apart) if curves.speed else ways(*together, apart),
        ways("arm.L+arm.R", "arm.L arm.R"),
        ways("trunk+head+tail", "trunk head tail"),
    ]


def _order(key: str) -> tuple[int, int]:
    return CHANNELS[key].part.endswith(".R"), list(CHANNELS).index(key)


def _group_of(key: str, curves: Curves) -> str:
    stem, dot, side = CHANNELS[key].part.partition(".")
    if stem in ("arm", "forearm", "hand"):
        return ("paw" if curves.cut.legs >= 4 else "arm") + dot + side
    if stem in ("leg", "shin", "foot"):
        return "leg" + dot + side
    return {"": "body", "hips": "trunk", "torso": "trunk"}.get(stem, stem)
