"""How each limb is built: which way it bends, how far it reaches and how it folds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from .links import Limb, Link
from .rotations import X, cross, dot, norm, unit
from .skeleton import BoneMap

STRAIGHT = np.radians(12)  # a joint that is bent less does not show which way it goes
_ACROSS = 0.85  # a hinge that is nearer to X than this is taken for X
_TIGHTEST, _TIGHTEST_CURL = np.radians([165, 200])  # one joint, and all that bend one way
_FETLOCK = 0.25  # the share of a fold that a third joint takes
_FOLDS = np.linspace(-1, 1, 41)


@dataclass(frozen=True, eq=False)
class LimbShape:
    chain: tuple[str, ...]  # the upper link, the lower, any hocks, and the end
    spans: Floats  # from each of those joints to the next, standing
    hinge: Floats
    way: float  # 1 where it bends about the hinge as a knee does about X, -1 for an elbow
    sprawl: float  # 0 under the body, 1 out beside it
    peg: str | None
    # Whether a move's angles mean anything on it. If not, only its foot's place counts.
    takes_angles: bool

    @property
    def has_hock(self) -> bool:
        return len(self.spans) > 2

    @cached_property
    def chord(self) -> Floats:
        return np.asarray(self.spans.sum(axis=0))

    @cached_property
    def longest(self) -> float:
        if self.has_hock:
            return float(self._lengths[0])
        along = self.spans @ self.hinge
        return float(np.hypot(norm(self.spans - np.outer(along, self.hinge)).sum(), along.sum()))

    @cached_property
    def stride(self) -> float:
        """The length of the reference leg that takes steps which suit it."""
        upright = max(float(norm(self.chord)), 0.6 * self.longest)
        return upright + self.sprawl * (0.45 * self.longest - upright)

    def turns_for(self, length: Floats) -> Floats:
        """Each piece's turn about the hinge, as (pieces, times), when it spans `length`."""
        folds = np.interp(-length, -self._lengths, _FOLDS)
        return self._turns(folds)

    def _turns(self, folds: Floats) -> Floats:
        opened, closed = self._ranges
        changes = np.outer(opened, np.maximum(-folds, 0)) + np.outer(closed, np.maximum(folds, 0))
        return np.concatenate([np.zeros((1, len(folds))), np.cumsum(changes, axis=0)])

    @cached_property
    def _ranges(self) -> tuple[Floats, Floats]:
        """How far each joint turns to be straight, and to be folded."""
        bends = bends_of(self.spans, self.hinge)
        ways = [self.way]
        for bend in bends[1:]:
            usual = ways[-1] if self.sprawl > 0.5 else -ways[-1]
            ways.append(float(np.sign(bend)) if abs(bend) > STRAIGHT else usual)
        curls = len(set(ways)) == 1
        most = _TIGHTEST_CURL / len(ways) * 1.3 if curls else _TIGHTEST
        closed = np.multiply(ways, np.maximum(most - np.multiply(ways, bends), 0))
        closed[2:] *= 1.0 if curls else _FETLOCK
        return -bends, closed

    @cached_property
    def _lengths(self) -> Floats:
        """From hip to ankle at each of `_FOLDS`, never growing."""
        along = self.spans @ self.hinge
        first = unit(self.spans[0] - along[0] * self.hinge)
        flat = self.spans @ first + 1j * (self.spans @ cross(self.hinge, first))
        lengths = np.hypot(np.abs(flat @ np.exp(1j * self._turns(_FOLDS))), along.sum())
        middle = len(_FOLDS) // 2
        opening = np.maximum.accumulate(lengths[middle::-1])[:0:-1]
        lengths = np.concatenate([opening, np.minimum.accumulate(lengths[middle:])])
        return np.asarray(lengths * (1 - 1e-9 * _FOLDS))


def bends_of(spans: Floats, hinge: Floats) -> Floats:
    """The angle about the hinge from each span to the next."""
    along = spans @ hinge
    cosines = dot(spans[:-1], spans[1:]) - along[:-1] * along[1:]
    return np.asarray(np.arctan2(cross(spans[:-1], spans[1:]) @ hinge, cosines))


def shape_of(
    limb: Limb, links: Mapping[str, Link], standing: Mapping[str, Floats], bone_map: BoneMap
) -> LimbShape:
    chain = [limb[2]]
    while chain[0] != limb[0]:
        chain.insert(0, links[chain[0]].parent or limb[0])
    spans = np.diff([standing[name] for name in chain], axis=0)
    is_hind, chord = links[limb[0]].stem == "leg", spans.sum(axis=0)
    stands = bone_map.legs >= (1 if is_hind else 4)
    aside = float(norm(chord[:2]) if bone_map.legs > 4 else abs(chord[0]))
    sprawl = stands * float(smoothstep(np.array((aside / (norm(chord) + 1e-30) - 0.4) / 0.35)))

    # The plane that it bends in is the one through the joint that stands out most.
    normals = cross(np.cumsum(spans[:-1], axis=0), chord) / (norm(chord) + 1e-30)
    hinge, normal = X, normals[np.argmax(norm(normals))]
    aslant = norm(normal[1:]) / (norm(spans).sum() + 1e-30)
    if stands and aslant > (0.08 if sprawl else 0.15) and abs(unit(normal)[0]) < _ACROSS:
        hinge = unit(normal) * (1.0 if normal[0] >= 0 else -1.0)
    elif sprawl > 0.5:  # its knee rises
        hinge = unit(np.array([-chord[1], chord[0], 0.0]))
    bend = bends_of(spans, hinge)[0]
    said = bone_map.knees.get(links[limb[1]].part)
    usual = is_hind or sprawl > 0.5 if said is None else said == "forward"
    way = float(np.sign(bend)) if abs(bend) > STRAIGHT else 1.0 if usual else -1.0
    if len(spans) > 2 and abs(bend) <= STRAIGHT and said is None and sprawl <= 0.5:
        hock = bends_of(spans, hinge)[1]
        way = -float(np.sign(hock)) if abs(hock) > STRAIGHT else way
    peg = next(
        (it.name for it in links.values() if it.kind == "peg" and it.parent == limb[0]), None
    )
    plain = len(spans) == 2 and hinge is X and (way > 0) == is_hind
    return LimbShape(tuple(chain), spans, hinge, way, sprawl, peg, plain or not stands)
