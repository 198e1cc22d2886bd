"""What a face does on top of the moves: its mood, its words, its blinks and whom it watches."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from ..arrays import Floats, Ints
from ..cartoon.model import CAMERA
from ..cartoon.planning.plan import Role
from ..language.channels import LOOKS
from ..playback.motion import Channels, value_of
from ..playback.voice import loudness

_Value = TypeVar("_Value")

_BLINK_EVERY, _BLINK_SECONDS = 3.4, 0.2
_HEAD_TURN, _EYE_TURN, _CHANGE_OF_FACE = 0.35, 0.1, 0.16  # seconds
_MOST_FROM_CAMERA = 30.0  # degrees, so that the face stays in view
_PROFILE = 66.0  # a walker shows us a little more of its face than of its body
_MOST_TWIST, _MOST_TILT = 65.0, 16.0
_EYES = 0.8  # of the height


def show_moods(channels: Channels, times: Floats, role: Role) -> None:
    """A move's own look comes first, and the mood has whatever share it leaves."""
    looks, index = _timeline(role.looks, "normal", times)
    free = 1 - np.clip(sum(value_of(channels, f"look:{look}") for look in LOOKS[1:]), 0, 1)
    for look in LOOKS[1:]:
        if look in looks:
            shown = (np.array(looks) == look)[index].astype(float)
            name = f"look:{look}"
            eased = _smoothed(shown, times, _CHANGE_OF_FACE)
            channels[name] = value_of(channels, name) + free * eased


def speak(channels: Channels, times: Floats, role: Role) -> None:
    """During a line the voice alone opens the mouth, whatever move is playing."""
    mouth = channels["mouth"] = value_of(channels, "mouth") + np.zeros(len(times))
    for start, speech in role.lines:
        span = slice(*np.searchsorted(times, [start, start + speech.seconds]))
        mouth[span] = loudness(speech.voice, times[span] - start)


def blink(channels: Channels, times: Floats, name: str) -> None:
    """Blinks at uneven times of the character's own, where the moves have none nearby."""
    own = value_of(channels, "blink") + np.zeros(len(times))
    counts = np.arange(int(times[-1] / _BLINK_EVERY) + 1)
    scatter = (zlib.crc32(name.encode()) / 2**32 + counts * 0.618034) % 1.0
    moments = (counts + 0.15 + 0.7 * scatter) * _BLINK_EVERY
    moments = times[np.minimum(np.searchsorted(times, moments), len(times) - 1)]
    shut = np.append(times[own > 0.6], np.inf)
    moments = moments[shut[np.searchsorted(shut, moments - 1.0)] > moments + 1.0]
    if len(moments):
        apart = np.abs(times - moments[np.searchsorted((moments[1:] + moments[:-1]) / 2, times)])
        own = np.maximum(own, np.clip(1.4 - 2.8 * apart / _BLINK_SECONDS, 0, 1))
    channels["blink"] = own


def eye_level(role: Role, times: Floats) -> Floats:
    level = np.full(len(times), _EYES * role.build.height)
    for sitting in role.sittings:
        if role.build.legs != 4:
            span = slice(*np.searchsorted(times, [sitting.start - 0.3, sitting.end + 0.3]))
            level[span] -= 0.6 * role.build.leg_length
    return level


def watch(
    channels: Channels, times: Floats, key: str, roles: Mapping[str, Role], stances: Floats
) -> None:
    """Turns the head, and the eyes further and sooner, toward whoever is being watched."""
    role = roles[key]
    targets, index = _timeline(role.watches, None, times)
    heading, own_level = stances[:, 2], eye_level(role, times)
    bearing, rise, watching = heading.copy(), np.zeros(len(times)), np.zeros(len(times))
    for target in dict.fromkeys(targets):
        during = np.array([each == target for each in targets])[index]
        if target is None or not during.any():
            continue
        watching[during], bearing[during] = 1.0, 0.0
        if target != CAMERA:
            offset = roles[target].track.at(times[during])[:, :2] - stances[during, :2]
            bearing[during] = 90 * np.tanh(offset[:, 0] / 0.5)
            higher = eye_level(roles[target], times[during]) - own_level[during]
            rise[during] = np.degrees(np.arctan2(higher, np.hypot(*offset.T) + 0.2))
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
        eased = _smoothed(_smoothed(values, times, seconds), times, seconds / 2)
        channels[name] = value_of(channels, name) + eased


def _timeline(
    changes: Sequence[tuple[float, _Value]], first: _Value, times: Floats
) -> tuple[list[_Value], Ints]:
    """The values in order of time, and which of them holds at each time."""
    ordered = sorted(changes, key=lambda change: change[0])
    index = np.searchsorted([time for time, _ in ordered], times, side="right")
    return [first, *(value for _, value in ordered)], index


def _smoothed(values: Floats, times: Floats, seconds: float) -> Floats:
    """The mean over the last `seconds`, so that nothing happens before its cause."""
    times = np.append(times[0] - seconds, times)
    total = np.append(0.0, np.cumsum(values * np.diff(times)))
    return np.asarray((total[1:] - np.interp(times[1:] - seconds, times, total)) / seconds).round(9)
