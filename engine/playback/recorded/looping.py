"""Finds the stretch of a recording that repeats best, and closes its seam."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...arrays import Bools, Floats
from ...body.rotations import Z, about, continuous, inverse, multiply, norm, rotate, unit
from .tracks import (
    Tracks,
    at_frames,
    feet_of,
    from_vectors,
    heading_of,
    off_square,
    on_the_floor,
    shifted,
    to_vectors,
)

_SHORTEST, _LONGEST = 0.4, 8.0  # seconds
_AHEAD = 0.1  # seconds: speeds count for as much as the change that they make in this time
_STIRRING = 0.02  # even a still stretch is taken to move this much, so that it can be chosen
_GOOD_ENOUGH = 0.03  # a seam within this share of the motion is as good as any
_NAMED_SEAM = 2.0  # frames of its motion
_LEAST_STRIDE = 0.3  # leg lengths a second
_DOWN, _BRUSHING = 12, 0.02  # a foot is down for this per cent of a gait; and within this of that
_LEAST_STROKE = 0.1  # leg lengths, that the floor takes each foot back in a cycle
_ONE_WAY = 0.4  # of all the way that the feet go along the floor
_BRIEF, _FINER = 0.1, 4  # of a frame; frames for each one, so that none is blurred
_ONWARD = np.cos(np.radians(75))
_A_STEP = 0.3  # leg lengths
_VEERING = np.radians(15)
_UNDER_WAY = 0.25  # of its mean speed
_CREEP = 0.1  # of the longest step


def _poses(tracks: Mapping[str, Floats], rate: float) -> Floats:
    """For each frame, its pose and its speed, wherever it stands and faces."""
    back = about(Z, -heading_of(tracks["turn:hips"])[:, 0])
    floor = on_the_floor(tracks)
    rows = [
        tracks["place"][:, 2:] * 3,
        rotate(back, np.gradient(tracks["place"], axis=0)) * rate / 3,
    ]
    shown = (it for it in tracks if it.startswith("turn:") and not ("#" in it and it in floor))
    for name, turns in ((it, tracks[it]) for it in shown):
        turns = multiply(back, turns) if name in floor else turns
        weight = 0.4 if "#" in name or "hand" in name or "foot" in name else 1.0
        rows += [weight * rotate(turns, axis) for axis in (Z, np.array([0.5, 0.0, 0.0]))]
    poses = np.column_stack(rows)
    return np.column_stack([poses, np.gradient(poses, axis=0) * rate * _AHEAD])


def best_loop(tracks: Mapping[str, Floats], rate: float) -> tuple[int, int]:
    """Its first and last frame: those most alike, for how much happens between them."""
    poses, count = _poses(tracks, rate), len(tracks["place"])
    heading = heading_of(tracks["turn:hips"])[:, 0]
    sums = np.cumsum(np.pad(poses, ((1, 0), (0, 0))), axis=0)
    sizes = np.square(poses).sum(axis=1)
    squares = np.append(0.0, np.cumsum(sizes))
    found = []
    for span in range(min(round(_SHORTEST * rate), count - 1), min(round(_LONGEST * rate), count)):
        apart = np.square(poses[span:] - poses[:-span]).sum(axis=1)
        apart += np.square(heading[span:] - heading[:-span])
        means = np.square(sums[span:-1] - sums[: -span - 1]).sum(axis=1) / span**2
        spread = (squares[span:-1] - squares[: -span - 1]) / span - means
        costs = (apart + _STIRRING) / (spread + _STIRRING)
        found.append((float(costs.min()), int(costs.argmin()), span))
    least = min(found)[0]
    # Several cycles join as well as one does. Take the first dip that is nearly as good.
    at = next(n for n, it in enumerate(found) if it[0] <= 1.5 * least + _GOOD_ENOUGH)
    while at + 1 < len(found) and found[at + 1][0] < found[at][0]:
        at += 1
    return found[at][1], found[at][1] + found[at][2]


def is_a_cycle(tracks: Mapping[str, Floats], rate: float, is_named_so: bool = False) -> bool:
    """Whether it ends as it starts, and passes through that pose without stopping.

    A keyed walk eases through its first pose as an attack does, so only its name tells them apart.
    """
    if not _goes_on(tracks, rate):
        return False
    poses = _poses(tracks, rate)
    pose, speed = np.split(poses, 2, axis=1)
    pose, speed, steps = pose[:, 4:], speed[:, 4:], norm(np.diff(pose[:, 4:], axis=0))
    if is_named_so and 4 < len(poses) < 2 * _LONGEST * rate:  # its last frame may be left out
        return bool(norm(pose[-1] - pose[0]) < _NAMED_SEAM * steps.mean())
    joins = norm(pose[-1] - pose[0]) < 0.25 * steps.mean()
    is_moving = min(steps[0], steps[-1]) > 0.3 * steps.mean()
    return bool(len(poses) > 4 and joins and is_moving and speed[0] @ speed[-1] > 0)


def _goes_on(tracks: Mapping[str, Floats], rate: float) -> bool:
    """It ends facing as it starts and, if it goes somewhere, is under way at both ends."""
    heading, place = heading_of(tracks["turn:hips"])[:, 0], tracks["place"][:, :2]
    turned = (heading[-1] - heading[0] + np.pi) % (2 * np.pi) - np.pi
    if abs(turned) > _VEERING + _NAMED_SEAM * np.abs(np.diff(heading)).mean():
        return False
    gone, last = float(norm(place[-1] - place[0])), len(place) - 1
    frames = min(max(round(_AHEAD * rate), 1), last)
    slowest = min(norm(place[frames] - place[0]), norm(place[-1] - place[-1 - frames]))
    return bool(gone < _A_STEP or slowest / frames > _UNDER_WAY * gone / last)


def missing_frame(tracks: Mapping[str, Floats], rate: float) -> float:
    """The share of a frame by which a cycle stops short of its first pose: exporters round down."""
    poses = np.split(_poses(tracks, rate), 2, axis=1)[0][:, 4:]
    gap, steps = poses[0] - poses[-1], np.diff(poses, axis=0)
    share = float(norm(gap) / (np.median(norm(steps)) + 1e-9))
    is_on_its_way = unit(gap) @ unit(unit(steps[0]) + unit(steps[-1])) > _ONWARD
    return min(share, 1.0) * bool(len(poses) > 4 and is_on_its_way and _BRIEF < share < 1.5)


def run_on(tracks: Mapping[str, Floats], share: float) -> Tracks:
    """Back to its first pose, `share` of a frame after its last. Its frames are finer."""
    last, place = len(tracks["place"]) - 1, tracks["place"]
    gone = (place[-1] + share * (place[-1] - place[-2]) - place[0]) * (1, 1, 0)
    first = shifted({name: it[:1] for name, it in tracks.items()}, gone * (norm(gone) > _A_STEP))
    longer = {name: np.vstack([it, first[name]]) for name, it in tracks.items()}
    longer |= {name: continuous(it) for name, it in longer.items() if name.startswith("turn:")}
    longer |= {name: np.unwrap(it, axis=0) for name, it in longer.items() if "bearing:" in name}
    moments = np.linspace(0, last + share, _FINER * last + 1)
    return at_frames(longer, np.interp(moments, [0, last, last + share], [0, last, last + 1]))


def closed(tracks: Mapping[str, Floats], seconds: float) -> tuple[Tracks, Floats]:
    """On the spot, with its last frame the same as its first; and how far one cycle goes."""
    ramp = np.linspace(0.0, 1.0, len(tracks["place"]))[:, None]
    stride = (tracks["place"][-1] - tracks["place"][0]) * (1, 1, 0)
    stride = stride * (norm(stride) > _LEAST_STRIDE * seconds)
    cycle = shifted(tracks, -ramp * stride)
    for name, values in cycle.items():
        kind, _, part = name.partition(":")
        # A foot makes up its difference while it is in the air.
        is_a_foot = (foot := part.partition("#")[0]) in feet_of(tracks) and kind != "contact"
        share = _in_the_air(tracks[f"contact:{foot}"]) if is_a_foot else ramp
        if kind == "turn":
            gap = to_vectors(multiply(values[:1], inverse(values[-1:])))
            cycle[name] = continuous(multiply(from_vectors(share * gap), values))
        else:
            gap = values[:1] - values[-1:]
            gap = (gap + np.pi) % (2 * np.pi) - np.pi if kind == "bearing" else gap
            cycle[name] = values + share * gap
    return cycle, stride


def _in_the_air(contact: Floats) -> Floats:
    lifted = np.append(0.0, np.cumsum(np.square(1 - np.maximum(contact[1:], contact[:-1])) + 1e-4))
    return np.asarray(lifted / lifted[-1])[:, None]


def _low_steps(tread: Floats) -> tuple[Floats, Bools]:
    """How far a foot goes over the floor on each frame, and whether it is at its lowest then."""
    lift = np.maximum(tread[1:, 2], tread[:-1, 2])
    return np.diff(tread, axis=0) * (1, 1, 0), lift <= np.percentile(lift, _DOWN) + _BRUSHING


def treadmill(tracks: Mapping[str, Floats], rate: float) -> Floats:
    """The speed that a walk made on the spot stands for, from how the floor takes its feet back.

    A keyed foot may never quite touch the floor, or may drag along it as it turns to come forward.
    """
    feet = [
        steps[low] for steps, low in (_low_steps(tracks[f"tread:{it}"]) for it in feet_of(tracks))
    ]
    steps = np.concatenate([np.zeros((0, 3)), *feet])
    back = steps.sum(axis=0)
    if norm(back) <= max(_LEAST_STROKE * len(feet), _ONE_WAY * norm(steps).sum()):
        return np.zeros(3)
    if abs(aside := off_square(float(np.arctan2(back[1], back[0])))) < _VEERING:
        back = rotate(about(Z, np.array([-aside])), back)[0]  # a runner's feet swing in and out
    lengths = steps @ unit(back)
    return np.asarray(-unit(back) * np.median(lengths[lengths > _CREEP * lengths.max()]) * rate)


def steadied(tracks: Mapping[str, Floats], step: Floats) -> Tracks:
    """Each foot goes back by `step` on each frame that it is down, where its keys eased it."""
    steady, count = dict(tracks), len(tracks["place"]) - 1
    for name in (f"tread:{it}" for it in feet_of(tracks)):
        steps, low = _low_steps(tracks[name])
        down = low & (steps @ step < 0)
        if down.any() and not down.all():
            slips = np.where(down, norm(step) + steps @ unit(step), 0.0)
            slips[~down] = -slips.sum() / (count - down.sum())  # made up in the air
            slid = np.append(0.0, np.cumsum(slips))
            steady[name] = tracks[name] - np.outer(slid - slid[:-1][down].mean(), unit(step))
    return steady
