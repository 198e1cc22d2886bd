"""Carries hand edits of an actor's path over to its next one.

One action has the path of the whole timeline, so it cannot wait or be moved as others are. Its
edits are taken as offsets from what was baked, which move in time with the entries around them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from bpy.types import Action

from ..engine.arrays import Floats
from ..engine.body.clip import Clip
from ..engine.timeline.entries import Entry
from ..scene.compat import fcurves
from ..scene.typed import custom_properties

_BAKED = "c4c_baked"
_NOISE = 1e-5


@dataclass(frozen=True, eq=False)
class PathEdits:
    frames: Floats
    offsets: Mapping[str, Floats]  # for each property, a row on each of the frames
    starts: Mapping[float, int]  # of the entries then, by their numbers

    def over(self, clip: Clip, start: int, fps: Fraction, entries: Sequence[Entry]) -> Clip:
        own = np.rint(clip.times * float(fps))
        rows = np.arange(own[-1] + 1, dtype=float)
        then = self._frames_then(start + rows, entries)
        offsets = {prop: _at(then, self.frames, each) for prop, each in self.offsets.items()}
        changes = np.abs(np.diff(np.hstack([*offsets.values()]), axis=0)).max(axis=1) > _NOISE
        kept = np.isin(rows, own) | np.append(changes, False) | np.append(False, changes)
        curves = tuple(
            replace(each, values=(_at(rows, own, each.values) + offsets.get(each.prop, 0.0))[kept])
            for each in clip.curves
        )
        return Clip(rows[kept] / float(fps), np.isin(rows[kept], own[clip.holds]), curves)

    def _frames_then(self, frames: Floats, entries: Sequence[Entry]) -> Floats:
        """Each keeps its distance from the entry before it, and stops at the one after."""
        known = (e for e in entries if e.number in self.starts and not e.is_automatic)
        pairs = sorted((each.start, self.starts[each.number]) for each in known)
        now, then = np.array(pairs or [(0, 0)]).T
        index = np.maximum(np.searchsorted(now, frames, "right") - 1, 0)
        limits = np.maximum(np.append(then[1:] - 1, np.inf), then)
        return np.asarray(np.minimum(frames - now[index] + then[index], limits[index]))


def remember_path(action: Action, clip: Clip, fps: Fraction, entries: Sequence[Entry]) -> None:
    """`clip` is the path with no edits."""
    custom_properties(action)[_BAKED] = {
        "frames": (action.frame_range[0] + np.rint(clip.times * float(fps))).tolist(),
        "values": {each.prop: each.values.ravel().tolist() for each in clip.curves},
        "starts": {str(int(each.number)): each.start for each in entries if not each.is_automatic},
    }


def path_edits(action: Action) -> PathEdits | None:
    """None if they are more than offsets, as another channel or a modifier is."""
    if (baked := custom_properties(action).get(_BAKED)) is None:
        return None
    keyed, curves = (
        np.array(baked["frames"]),
        {(c.data_path, c.array_index): c for c in fcurves(action)},
    )
    values = {prop: np.reshape(each[:], (len(keyed), -1)) for prop, each in baked["values"].items()}
    ours = {(prop, index) for prop, each in values.items() for index in range(each.shape[1])}
    if curves.keys() != ours or any(each.modifiers or each.mute for each in curves.values()):
        return None
    frames, offsets = np.arange(keyed[0], keyed[-1] + 1), {}
    for prop, each in values.items():
        played = [[curves[prop, i].evaluate(at) for i in range(each.shape[1])] for at in frames]
        offsets[prop] = np.array(played) - _at(frames, keyed, each)
    return PathEdits(frames, offsets, {int(n): start for n, start in baked["starts"].items()})


def _at(wanted: Floats, frames: Floats, values: Floats) -> Floats:
    return np.column_stack([np.interp(wanted, frames, column) for column in values.T])
