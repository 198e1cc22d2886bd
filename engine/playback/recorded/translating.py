"""Reads a recording for a body of another kind, as an animator would draw it.

A dog walks on all fours where the performer walks, and rears up where the performer's arms are
busy. A person swings an arm for each front leg. A body with no legs sways as it travels.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from ...arrays import Floats, Ints
from ...body.rotations import Z, norm, rotate
from ...language.channels import VIEWS
from ...language.curves import smoothstep
from ...language.formula import body_kind
from ..motion import Channels, resolve
from ..sample import Samples
from ..shorthands import spelt_out
from .angles import PIXELS, SIDES, angles_of, off_its_feet, rate_of
from .cutting import Cut
from .tracks import feet_of, smoothed

_PLACING = ("plant", "step", "lift", "spread", "lag")
_TRUNK = {"hips": 10.0, "torso": 14.0, "head": 35.0}  # the most degrees that another build takes
_RAISED, _BUSY = 0.55, 0.5  # in arm lengths over a hanging hand; seconds before and after
_FLOP = 0.1  # seconds
_HURRYING = 0.9  # leg lengths a second
_STILL, _LOW = 0.06, 0.45  # leg lengths
_COURSE = ("turn", "speed", "course")
_WAVELENGTH = 2.0  # leg lengths of travel for each wave of a spine


def samples_of(cut: Cut, ticks: Ints) -> Samples:
    """As it was recorded, in the view in which the body shifts most."""
    values = _at(cut, ticks, angles_of(cut))
    sway = np.ptp(cut.tracks["place"], axis=0)
    side_on = bool(sway[1] > sway[0] or cut.speed.any() or cut.legs >= 4)
    forward, left = values.pop("forward"), values.pop("left")
    return _samples({"dx": forward if side_on else left, **values}, len(ticks), side_on)


def translated(cut: Cut, ticks: Ints, legs: int, at_ease: bool) -> Channels:
    """As a motion's channels. Unless it is `at_ease`, legs that only stand are left out."""
    values = _at(cut, ticks, reading_for(cut, body_kind(legs)))
    shifts = {name: values.pop(name) / PIXELS for name in ("forward", "left")}
    if not at_ease and _only_stands(cut):
        stance = ("dy", "turn", *(f"{it}:hand" for it in _PLACING))
        values = {
            key: it
            for key, it in values.items()
            if not (key.startswith(stance) or any(f":{x}" in key for x in ("leg", "shin", "foot")))
        }
        shifts = {}
    samples = spelt_out(_samples(values, len(ticks), True), {}, legs, "side", at_ease)
    channels = resolve(samples, {}, "side")
    return channels | {name: it + channels.get(name, 0.0) for name, it in shifts.items()}


def _at(cut: Cut, ticks: Ints, values: Channels) -> Channels:
    frames = np.linspace(0, cut.ticks, len(cut.tracks["place"]))
    ticks = ticks % cut.ticks if cut.loops else ticks
    return {key: np.interp(ticks, frames, it) for key, it in values.items()}


def _samples(values: Channels, count: int, side_on: bool) -> Samples:
    view = np.full(count, VIEWS.index("side" if side_on else "front"))
    return Samples(values, view, np.full(count, -1), np.zeros(count))


def _only_stands(cut: Cut) -> bool:
    tracks = cut.tracks
    moves = [np.ptp(tracks[f"tread:{it}"], axis=0).max() for it in feet_of(tracks)]
    moves += [np.ptp(tracks["place"], axis=0).max() / 2, np.abs(tracks["place"][:, 2]).max() / 2]
    return max(moves) < _STILL and not (cut.travels or cut.speed.any())


@lru_cache(maxsize=32)
def reading_for(cut: Cut, kind: int) -> Channels:
    """As `angles_of`, for a body with 0, 2 or 4 legs."""
    values, own, off = dict(angles_of(cut)), body_kind(cut.legs), off_its_feet(cut)
    stance, lies = lying(cut)
    if own == kind:
        posture = {"limp" if lies[-1] > 0.5 else "grounded": lies}
    else:  # each kind has its own way to lie, and only a leap is turned over as it was
        off = off * (_lying_stretches(cut, off) == 0)
        posture = {stance: lies}
        values |= _calmed(values, (1 - off) * (own != 2))
    if own == 4 and kind != 4:
        values = _with_arms(values | _on_two_legs(cut, values))
    if own == 2 and kind == 4:
        values |= _on_four_legs(cut, values, off)
    if not kind:
        values |= _without_legs(cut, values)
    elif not feet_of(cut.tracks):  # it stands where the performer floats
        ends = ("foot", "hand")[: kind // 2]
        values |= {f"plant:{end}:{it}": np.ones(len(off)) for end in ends for _, it, _ in SIDES}
        values |= {key: _soft(values[key], 0.2 * PIXELS) for key in ("forward", "left", "dy")}
        return values | _calmed(values, np.ones(len(off)))
    values |= {key: it * (1 - off) for key, it in values.items() if key.startswith(_PLACING)}
    if own != kind:  # a planted leg bends in its own way, which a hock's angles would reverse
        values |= {key: it * off for key, it in values.items() if ":leg:" in key or "shin" in key}
        values |= {key: it * (1 - lies) for key, it in values.items() if key not in _COURSE}
    return values | posture if lies.any() else values


def _lying_stretches(cut: Cut, off: Floats) -> Floats:
    """`off`, in each stretch off its feet that comes down to the floor."""
    stretches = np.cumsum(np.diff(off > 0, prepend=False)) * (off > 0)
    floored = stretches[(off > 0.5) & (cut.tracks["place"][:, 2] < -_LOW)]
    return np.asarray(off * np.isin(stretches, floored))


def lying(cut: Cut) -> tuple[str, Floats]:
    """The stance in which another kind of body lies where the performer does, and its weight."""
    lies = _lying_stretches(cut, smoothstep(1.5 * off_its_feet(cut)))[:, None]
    lies = np.clip(smoothed(lies, _FLOP * rate_of(cut), cut.loops)[:, 0], 0, 1)
    return "stance:fallen" if lies[-1] > 0.5 > lies[0] else "stance:lying", lies


def _soft(values: Floats, most: float) -> Floats:
    return np.asarray(most * np.tanh(values / most))


def _calmed(values: Channels, share: Floats) -> Channels:
    """An upright trunk and a level one bend differently, so only a little carries over."""
    calm = {}
    for key, it in values.items():
        if most := _TRUNK.get(key.partition(":")[2]):
            # Through a whole turn this comes back to 0, where a limit would leave it bent.
            calm[key] = it + share * (_soft(np.degrees(np.sin(np.radians(it))), most) - it)
    return calm


def sitting(values: Channels) -> Floats:
    steps = [values.get(f"step:foot:{it}", 0 * values["dy"]) for _, it, _ in SIDES]
    ahead = (np.min(steps, axis=0) - values["forward"]) / PIXELS
    return smoothstep((ahead - 0.15) / 0.2) * smoothstep((values["dy"] / PIXELS - 0.1) / 0.3)


def strides_in(cut: Cut) -> int:
    """How many times a foot comes down in a gait's loop."""
    tread = cut.tracks.get("tread:foot.L", cut.tracks["place"])[:-1]
    return 1 + int(np.append(np.abs(np.fft.rfft(tread @ cut.speed))[1:], 0).argmax())


def _later(cut: Cut, values: Floats, strides: float) -> Floats:
    frames = np.arange(len(values))
    lag = strides * frames[-1] / strides_in(cut)
    return np.interp(frames - lag, frames[:-1], values[:-1], period=frames[-1])


def _while_standing(cut: Cut, values: Floats) -> float:
    """Their mean, without the frames in which the performer sits or lies."""
    weights = (1 - off_its_feet(cut)) * (1 - smoothstep(-cut.tracks["place"][:, 2] / _LOW))
    return float(np.average(values, weights=weights + 1e-6))


def _on_two_legs(cut: Cut, values: Channels) -> Channels:
    """The hind feet come under the body. In a gait they take turns, even where they gallop."""
    changed = Channels()
    for key, it in values.items():
        if key.startswith("step:foot"):
            changed[key] = it - _while_standing(cut, it - values["forward"])
        elif key.startswith("spread:foot"):
            changed[key] = it - _while_standing(cut, it)
    if cut.speed.any() and "step:foot:-1" in values:
        for aspect in ("step", "lift", "part"):
            left = (values | changed)[f"{aspect}:foot:-1"]
            changed[f"{aspect}:foot:1"] = _later(cut, left, 0.5)
        for key in (it for it in values if it in ("forward", "dy") or it.startswith("pitch:")):
            changed.setdefault(key, (values[key] + _later(cut, values[key], 0.5)) / 2)
    return changed


def _with_arms(values: Channels) -> Channels:
    """Each hand goes where that front paw went, or against its own leg in a gait."""
    arms = {key: it for key, it in values.items() if ":hand:" not in key and "arm:" not in key}
    for _, number, outward in SIDES:
        if f"step:hand:{number}" in values and f"step:foot:{number}" in values:
            step = (values[f"step:hand:{number}"] - values["forward"]) / PIXELS
            lift = np.clip((values[f"lift:hand:{number}"] + values["dy"]) / PIXELS, 0, 1.5)
            if "speed" in values:
                step, lift = (values["forward"] - values[f"step:foot:{number}"]) / PIXELS, 0 * lift
                step = step - step.mean()
            swing = _soft(60.0 * step, 60) + 45 * lift
            arms[f"pitch:arm:{number}"] = swing
            arms[f"roll:arm:{number}"] = np.full(len(step), -8 * outward)
            arms[f"pitch:forearm:{number}"] = 22 + _soft(swing / 3, 20) + 25 * lift
    return arms


def rearing(cut: Cut, off: Floats) -> Floats:
    """From 0 to 1: whether the performer's arms are doing more than front legs could."""
    tracks, rate = cut.tracks, rate_of(cut)
    busy = off > 0
    for side, _, _ in SIDES if not cut.speed.any() else ():
        if (upper := tracks.get(f"turn:arm{side}")) is not None:
            fore = (
                rotate(tracks[f"turn:forearm{side}"], -Z) if f"turn:forearm{side}" in tracks else -Z
            )
            hand = rotate(upper, fore - Z)[:, 2] / 2 + 1
            busy |= (hand > _RAISED) & (_pace(cut) < _HURRYING)
    # It rises a little before they are, and stays up between one gesture and the next.
    reach = max(round(_BUSY * rate), 1)
    padded = np.pad(busy, 2 * reach, "wrap" if cut.loops else "edge")
    near = np.convolve(padded, np.ones(4 * reach + 1), "valid") > 0
    kept = np.convolve(np.pad(near, reach, "edge"), np.ones(2 * reach + 1), "valid") > 2 * reach
    if cut.loops or kept.mean() > 0.7:
        return np.full(len(busy), float(busy.any()))
    return np.clip(smoothed(kept[:, None].astype(float), 0.12 * rate)[:, 0], 0, 1)


def _pace(cut: Cut) -> Floats:
    return norm(np.gradient(cut.tracks["way"], axis=0) * rate_of(cut) + cut.speed)


def _on_four_legs(cut: Cut, values: Channels, off: Floats) -> Channels:
    flops = smoothed(lying(cut)[1][:, None], 2 * _FLOP * rate_of(cut), cut.loops)[:, 0]
    up = rearing(cut, off) * (1 - smoothstep(4 * flops))  # it comes down on its paws first
    changed = {"reared": up, **_calmed(values, 1.0 - up), "sitting": sitting(values) * (1 - up)}
    if "pitch:head" in values:  # it looks where the performer does, and not where the neck bends
        lean = sum(values.get(f"pitch:{it}", 0.0) for it in _TRUNK)
        rest = sum(changed.get(f"pitch:{it}", 0.0) for it in ("hips", "torso"))
        level = _soft(np.degrees(np.sin(np.radians(lean))), _TRUNK["head"]) - rest
        changed["pitch:head"] = level + up * (values["pitch:head"] - level)
    changed["dy"] = values["dy"] - 0.25 * (1 - up) * np.maximum(values["dy"], 0)
    changed |= {key: it * up for key, it in values.items() if "arm:" in key or ":hand:" in key}
    lifts = [values.get(f"lift:foot:{it}", off) for _, it, _ in SIDES]
    walks = cut.speed.any() and np.min(lifts, axis=0).max() < _STILL * PIXELS
    for (_, number, _), (_, other, _) in zip(SIDES, SIDES[::-1], strict=True):
        for aspect in (it for it in _PLACING if f"{it}:foot:{other}" in values):
            # A trot moves each paw with the far hind foot. In a walk it follows the near one.
            hind = values[f"{aspect}:foot:{number if walks else other}"]
            if walks:
                hind = _later(cut, hind, 0.25)
            elif aspect == "spread":
                hind = hind[0] - hind
            if aspect == "step":
                hind = hind - _while_standing(cut, hind - values["forward"])
            changed[f"{aspect}:hand:{number}"] = hind * (1 - changed["sitting"])
    return changed


def _without_legs(cut: Cut, values: Channels) -> Channels:
    """A long body waves and wings beat, at the pace that it travels."""
    pace = _pace(cut)
    cycles = np.cumsum(pace) / rate_of(cut) / _WAVELENGTH
    if cut.loops:
        cycles = np.linspace(0, max(round(cycles[-1]), 1), len(pace))
    size, turn = 30 * smoothstep(pace / _HURRYING), 2 * np.pi * cycles
    waves = {"sway:spine": np.cos(turn), "ripple:spine": np.sin(turn)}
    waves |= {"beat:wings": np.cos(2 * turn), "bend:wings": 0.7 * np.sin(2 * turn)}
    return {key: size * it for key, it in waves.items()} if size.any() else {}
