"""From how a matched skeleton's bones moved to a move that plays that on any rig."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...language.curves import smoothstep
from ...language.program import Move
from ...language.recorded_moves import recorded_program
from ...language.recording import HIGHEST_RATE, KNOTS, Recording
from ...language.spelling import slug_of
from ...playback.recorded.looping import is_a_cycle
from ...playback.recorded.tracks import (
    FACING_AHEAD,
    Tracks,
    at_frames,
    facing_ahead,
    heading_of,
    start_heading,
    turned_round,
)
from ..fingers.hand import Hand
from ..kinematics import hip_line
from ..matching.names import repeats
from ..reenacting import carrier_of, chains_of, plumb_of
from ..rig import Rig
from ..rotations import (
    IDENTITY,
    Z,
    angle_about,
    between,
    blend,
    continuous,
    cross,
    from_matrices,
    inverse,
    multiply,
    norm,
    rotate,
    unit,
)
from .footing import is_bare, read_feet

_FISTS = np.radians([95.0, 175.0, 225.0])  # how far one, two and three joints curl in all
_NEARLY_DOWN, _FLESH = 0.08, 0.12  # leg lengths: under the trunk, and round a bare spine
_THUMB_IN, _ASLANT = np.radians([60.0, 20.0])
_GLANCING = 0.35  # of the way that the hips are turned
_ABOVE = ("torso", "head")


@dataclass(frozen=True, eq=False)
class Performance:
    rig: Rig
    seconds: float  # from the first frame to the last; there are at least two, evenly spaced
    # For each bone, (frames, 4, 4) in the armature's space: from where it rests to where it is.
    moves: Mapping[str, Floats]


def recorded_move(performance: Performance, name: str, source: str = "") -> Move:
    tracks, seconds = _Reader(performance).tracks(), performance.seconds
    count = min(len(tracks["place"]), round(seconds * HIGHEST_RATE) + 1)
    tracks = at_frames(tracks, np.linspace(0, len(tracks["place"]) - 1, max(count, 2)))
    rate, named = (len(tracks["place"]) - 1) / seconds, repeats(name)
    if is_bare(performance.rig):  # a performer starts facing anywhere; a made clip, as it means to
        tracks = _facing_us(tracks, rate)
    loops = named is not False and is_a_cycle(tracks, rate, bool(named))
    program = recorded_program(Recording.of(performance.rig.legs, seconds, tracks), loops)
    return Move(program, name, slug_of(name), source=source)


def _facing_us(tracks: Tracks, rate: float) -> Tracks:
    """A fighter's hips stand aslant, but the head looks ahead. Otherwise the room is aslant."""
    hips, line = start_heading(tracks, rate), ["hips", *(f"{it}#{KNOTS[it]}" for it in _ABOVE)]
    gaze = multiply(*(tracks.get(f"turn:{it}", IDENTITY) for it in line))
    head = start_heading({"turn:hips": gaze}, rate)
    if _ASLANT < abs(hips) < FACING_AHEAD and head / hips > _GLANCING:
        return turned_round(tracks, -hips)
    return facing_ahead(tracks, hips)


class _Reader:
    def __init__(self, performance: Performance) -> None:
        self._rig, self._moves = performance.rig, performance.moves
        self._count = len(next(iter(self._moves.values())))
        self._rate = (self._count - 1) / performance.seconds
        self._to_body = np.linalg.inv(self._rig.to_armature)
        self._joints: dict[str, Floats] = {}
        self._frames: dict[str, Floats] = {}  # each link's turn from standing
        for name, link in self._rig.links.items():
            carry = self._carry(self._bone_of(name))
            self._joints[name] = carry[:, :3, :3] @ link.joint + carry[:, :3, 3]
            turn = multiply(from_matrices(carry[:, :3, :3]), inverse(link.neutral))
            self._frames[name] = continuous(turn)
        self._aim_limbs()

    def _bone_of(self, name: str) -> str:
        """A link with no bone of its own goes with a peg, with the link above, or with the next."""
        links = self._rig.links
        pegs = (it.peg for limb, it in self._rig.shapes.items() if it.peg and name in limb[1:])
        link = links[name] if links[name].bones else links[next(pegs, name)]
        while not link.bones and link.parent:
            link = links[link.parent]
        link = link if link.bones else next(it for it in links.values() if it.bones)
        return link.bones[-1] if link.part == "hips" else link.bones[0]

    def _carry(self, bone: str) -> Floats:
        return np.asarray(self._to_body @ self._moves[bone] @ self._rig.to_rest)

    def _aim_limbs(self) -> None:
        """A limb points at its next joint, even where that is keyed to slide or hangs elsewhere."""
        rig = self._rig
        for limb in (it for it, shape in rig.shapes.items() if not shape.has_hock):
            for name, onward in pairwise(limb):
                span = self._joints[onward] - self._joints[name]
                rest = rig.standing[onward] - rig.standing[name]
                if norm(span).min() > 0.2 * norm(rest):
                    aim = between(rotate(self._frames[name], rest), span)
                    self._frames[name] = continuous(multiply(aim, self._frames[name]))

    def tracks(self) -> Tracks:
        rig = self._rig
        pivot = hip_line(rig)
        offset = rotate(self._frames["hips"], pivot - rig.standing["hips"])
        tops = [self._joints[hip] for hip, _, _ in rig.hind_legs if rig.links[hip].bones]
        hips = np.mean(tops, axis=0) if len(tops) == 2 else self._joints["hips"] + offset
        heading = heading_of(self._frames["hips"])
        feet, floor = read_feet(rig, self._joints, self._frames, heading, self._rate)
        # The body turns about the spot that it stands on, which its hips may not be over.
        under = np.column_stack([_spun(pivot, heading), np.full(self._count, pivot[2] + floor)])
        tracks = {"place": (hips - under) / rig.leg_length, **self._turns(), **feet}
        tracks |= {"rest:hips": self._resting(floor, tracks["place"])} if rig.legs else {}
        hands = (it for it in rig.hands if len(it.fingers) > 1)
        return tracks | {f"curl:{hand.part}": self._curls(hand) for hand in hands}

    def _resting(self, floor: float, place: Floats) -> Floats:
        rig, heights = self._rig, []
        for link in (rig.links[it] for it in rig.named("hips", "torso")):
            up = rotate(inverse(multiply(self._frames[link.name], link.neutral)), Z)
            heights.append(
                self._joints[link.name][:, 2] + (up @ (link.skin - link.joint).T).min(axis=1)
            )
        room = (np.min(heights, axis=0) - floor) / rig.leg_length - _FLESH * is_bare(rig)
        standing = rig.skin_of("hips", "torso")[:, 2].min() / rig.leg_length
        touches = smoothstep(2 - room / min(_NEARLY_DOWN, max(standing, 1e-3) / 3))
        # A low belly or a long coat is near the floor in any crouch.
        tipped = 1 - rotate(self._frames["hips"], Z)[:, 2]
        return np.asarray(touches * smoothstep(np.maximum(-place[:, 2], tipped) / 0.25 - 2))[
            :, None
        ]

    def _turns(self) -> Tracks:
        rig, tracks = self._rig, Tracks()
        chains, plumb = chains_of(rig), plumb_of(rig)
        world = {it: multiply(at, plumb.get(it, IDENTITY)) for it, at in self._frames.items()}
        for part, chain in chains.items():
            carrier = carrier_of(part, chains, rig)
            back = inverse(world[carrier]) if carrier else IDENTITY
            turns = [continuous(multiply(back, world[link.name])) for link in chain]
            if count := KNOTS.get(chain[0].stem):
                turns = [IDENTITY, *turns]
                for knot in range(1, count + 1):
                    before = min(knot * len(chain) // count, len(chain) - 1)
                    share = np.full(self._count, knot * len(chain) / count - before)
                    mixed = blend(turns[before], turns[before + 1], share)
                    tracks[f"turn:{part}#{knot}"] = continuous(mixed)
            else:
                tracks[f"turn:{part}"] = turns[0]
        return tracks

    def _curls(self, hand: Hand) -> Floats:
        """The thumb, and four fingers from however many there are."""
        back = np.linalg.pinv(self._carry(self._bone_of(hand.part))[:, :3, :3])
        hinge = cross(hand.along, hand.palm)

        def spans(bones: tuple[str, ...], rest: Floats) -> list[Floats]:
            return [
                back @ self._carry(it)[:, :3, :3] @ span
                for it, span in zip(bones, rest, strict=True)
            ]

        curls = []
        for finger in hand.fingers:
            ways = [hand.along[None], *spans(finger.bones, finger.spans)[-3:]]
            bent = sum(angle_about(hinge, *pair) for pair in pairwise(ways))
            curls.append(bent / _FISTS[len(ways) - 2])
        four = [curls[round(it)] for it in np.linspace(0, len(curls) - 1, 4)]
        thumb = np.mean(four, axis=0)
        if hand.thumb:
            tip = unit(spans(hand.thumb.bones, hand.thumb.spans)[-1])
            thumb = (np.arcsin(np.clip(-tip @ hand.thumbward, -1, 1)) + _THUMB_IN / 1.5) / (
                1.5 * _THUMB_IN
            )
        return np.clip(np.column_stack([thumb, *four]), 0.0, 1.0)


def _spun(point: Floats, heading: Floats) -> Floats:
    flat = (point[0] + 1j * point[1]) * np.exp(1j * heading[:, 0])
    return np.column_stack([flat.real, flat.imag])
