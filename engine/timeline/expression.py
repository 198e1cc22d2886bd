"""What a face does on top of the moves: its mood, its blinks and whom it watches."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..body.rotations import vectors
from ..language.channels import LOOKS
from ..playback.motion import Channels, value_of
from .course import INSTANT
from .recipes import CAMERA
from .role import Role

Partners = Callable[[str], Role | None]  # another actor's role, by its key
_Held = TypeVar("_Held", str, float)

_BLINK_EVERY, _BLINK_SECONDS = 3.4, 0.2
_HEAD_TURN, _EYE_TURN, _CHANGE_OF_FACE = 0.35, 0.1, 0.16  # seconds
_MOST_FROM_CAMERA = 30.0  # degrees, so that the face stays in view
_PROFILE = 66.0  # a walker shows us a little more of its face than of its body
_MOST_TWIST, _MOST_TILT = 65.0, 16.0
_EYES = 0.8  # of the height


def show_moods(channels: Channels, times: Floats, role: Role) -> None:
    """A move's own look comes first, and the mood has whatever share it leaves."""
    looks, strengths = held_at(role.looks, "normal", times), held_at(role.strengths, 1.0, times)
    channels["clock"] = times
    free = 1 - np.clip(sum(value_of(channels, f"look:{look}") for look in LOOKS[1:]), 0, 1)
    for look in LOOKS[1:]:
        if (shown := (looks == look) * strengths).any():
            name = f"look:{look}"
            eased = _smoothed(shown, times, _CHANGE_OF_FACE)
            channels[name] = value_of(channels, name) + free * eased


def blink(channels: Channels, times: Floats, name: str) -> None:
    """Blinks at uneven times of the character's own, where the moves have none nearby."""
    own = value_of(channels, "blink") + np.zeros(len(times))
    counts = np.arange(times[0] // _BLINK_EVERY, times[-1] // _BLINK_EVERY + 1)
    scatter = (zlib.crc32(name.encode()) / 2**32 + counts * 0.618034) % 1.0
    moments = (counts + 0.15 + 0.7 * scatter) * _BLINK_EVERY
    moments = times[np.searchsorted(times, moments[(moments > times[0]) & (moments < times[-1])])]
    shut = np.append(times[own > 0.6], np.inf)
    moments = moments[shut[np.searchsorted(shut, moments - 1.0)] > moments + 1.0]
    if len(moments):
        apart = np.abs(times - moments[np.searchsorted((moments[1:] + moments[:-1]) / 2, times)])
        own = np.maximum(own, np.clip(1.4 - 2.8 * apart / _BLINK_SECONDS, 0, 1))
    channels["blink"] = own


def _eye_level(role: Role, times: Floats) -> Floats:
    level = _EYES * role.build.height + role.course.heights(times)
    for sitting in role.sittings:
        if role.build.legs < 4:
            span = slice(*np.searchsorted(times, [sitting.start - 0.3, sitting.end + 0.3]))
            level[span] -= 0.6 * role.build.leg_length
    return level


def sights(role: Role, partners: Partners, times: Floats, stances: Floats) -> Floats:
    """For each time: whether the actor watches anyone, their bearing, and how far up they are."""
    targets, found = held_at(role.watches, "", times), np.zeros((len(times), 3))
    for target in set(targets.tolist()) - {""}:
        during = targets == target
        if target == CAMERA:
            found[during, 0] = 1.0
            continue
        if target in role.sights:
            there = np.array([role.sights[target]])
        elif (other := partners(target)) is not None:
            there = vectors(*other.course.at(times[during]).T[:2], _eye_level(other, times[during]))
        else:
            continue
        offset = there[:, :2] - stances[during, :2]
        higher = there[:, 2] - _eye_level(role, times[during])
        rise = np.degrees(np.arctan2(higher, np.hypot(*offset.T) + 0.2))
        found[during] = vectors(1.0, 90 * np.tanh(offset[:, 0] / 0.5), rise)
    return found


def watch(channels: Channels, times: Floats, role: Role, heading: Floats, seen: Floats) -> None:
    """Turns the head, and the eyes further and sooner, toward what `sights` gave."""
    watching, bearing, rise = seen.T
    aim = np.clip(bearing, -_MOST_FROM_CAMERA, _MOST_FROM_CAMERA)
    ahead = np.clip(np.clip(heading, -_PROFILE, _PROFILE) - heading, -30, 30)
    twist = np.where(watching, np.clip(aim - heading, -_MOST_TWIST, _MOST_TWIST), ahead)
    tilt = np.clip(0.45 * rise, -_MOST_TILT, _MOST_TILT)
    # A body with no legs is all head, and turns less.
    share = 0.6 if role.build.legs == 0 else 1.0
    for name, values, seconds in (
        ("twist:head", share * twist, _HEAD_TURN),
        ("pitch:head", share * tilt, _HEAD_TURN),
        ("gaze:x", watching * np.clip((bearing - heading - twist) / 90, -0.7, 0.7), _EYE_TURN),
        ("gaze:y", np.clip((rise - tilt) / 30, -0.7, 0.7), _EYE_TURN),
    ):
        channels[name] = value_of(channels, name) + _eased(values, times, seconds)
    # The eased twist lags behind a body that turns, which would swing the head past its aim.
    eased, lag = _eased(twist, times, _HEAD_TURN), _eased(heading, times, _HEAD_TURN) - heading
    steady = np.clip(eased + _eased(watching, times, _HEAD_TURN) * lag, -_MOST_TWIST, _MOST_TWIST)
    channels["twist:head"] = channels["twist:head"] + share * (steady - eased)


def _eased(values: Floats, times: Floats, seconds: float) -> Floats:
    return _smoothed(_smoothed(values, times, seconds), times, seconds / 2)


def held_at(changes: Sequence[tuple[float, _Held]], first: _Held, times: Floats) -> NDArray[Any]:
    """The value that holds at each time."""
    index = np.searchsorted([time for time, _ in changes], times + INSTANT, side="right")
    return np.array([first, *(value for _, value in changes)])[index]


def _smoothed(values: Floats, times: Floats, seconds: float) -> Floats:
    """The mean over the last `seconds`, so that nothing happens before its cause."""
    times = np.append(times[0] - seconds, times)
    total = np.append(0.0, np.cumsum(values * np.diff(times)))
    return np.asarray((total[1:] - np.interp(times[1:] - seconds, times, total)) / seconds).round(9)
