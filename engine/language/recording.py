"""Recorded motion, apart from the skeleton that it was recorded on, and the text that keeps it.

Its tracks are in body space, facing -Y, and its distances are in the performer's leg lengths:

| Track | Width | Holds |
|---|---|---|
| `place` | 3 | How far the middle of the hips is from where it stands |
| `turn:hips`, `turn:FOOT` | 4 | A quaternion, against the floor |
| `turn:PART`, `turn:PART#N` | 4 | Against the part that carries it; N counts knots along a chain |
| `tread:FOOT` | 3 | How far the ball of a foot is from its place under the hips; its height |
| `turn:FOOT#1` | 4 | The turn of the foot in that place; without it, flat and at its bearing |
| `turn:FOOT#2` | 4 | How a foot tips onto its toes where a plain leg falls short of the floor |
| `bearing:FOOT` | 1 | The heading that this place is measured at, in radians |
| `contact:FOOT` | 1 | 1 while the foot bears on the floor |
| `rest:hips` | 1 | 1 while the trunk sits or lies on the floor |
| `curl:HAND` | 5 | The thumb and four fingers, from open at 0 to a fist at 1 |
"""

from __future__ import annotations

import base64
import binascii
import hashlib
import json
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..files.fields import Fields
from ..limits import MAX_RECORDED_SECONDS, MAX_RECORDED_TRACKS
from ..problems import refuse

VERSION = 1
KNOTS = {"torso": 6, "head": 2, "tail": 6, "wing": 4, "fin": 2, "ear": 2}  # by kind of part
STOOD, HEEL = "#1", "#2"
WIDTHS = {"place": 3, "turn": 4, "tread": 3, "bearing": 1, "contact": 1, "rest": 1, "curl": 5}
HIGHEST_RATE = 60.0
_STEP = 1e-4  # of a stored number
_LETTERS, _LINE = b"._", 96  # Blender's text editor is slow with long lines
_TRACK = re.compile(r"place|(?:turn|tread|bearing|contact|rest|curl):[a-z]+\d*(?:\.[LR])?(?:#\d)?")
_KIND = re.compile(r'"kind"\s*:\s*"recording"')


@dataclass(frozen=True)
class Recording:
    """Two are equal if their data is."""

    legs: int
    seconds: float  # from the first frame to the last, which are evenly spaced
    names: tuple[str, ...]
    data: bytes = field(compare=False, repr=False)
    digest: str = ""

    @classmethod
    def of(cls, legs: int, seconds: float, tracks: Mapping[str, Floats]) -> Recording:
        steps = np.rint(np.column_stack(list(tracks.values())) / _STEP).astype("<i4")
        changes = np.diff(steps, axis=0, prepend=0).astype("<i4").T.copy()
        planes = changes.view(np.uint8).reshape(-1, 4).T  # like bytes pack best together
        return cls(
            legs, round(seconds, 6), tuple(tracks), zlib.compress(planes.tobytes())
        )._sealed()

    def _sealed(self) -> Recording:
        return replace(self, digest=hashlib.sha256(self.data).hexdigest()[:20])

    @cached_property
    def tracks(self) -> dict[str, Floats]:
        """Each as (frames, width)."""
        widths = [WIDTHS[name.partition(":")[0]] for name in self.names]
        most = 4 * sum(widths) * (round(self.seconds * HIGHEST_RATE) + 3)
        packed = zlib.decompressobj()
        planes = np.frombuffer(packed.decompress(self.data, most), np.uint8)
        if not packed.eof or len(planes) < 8 * sum(widths):
            raise ValueError("its length is wrong")
        changes = planes.reshape(4, -1).T.copy().view("<i4").reshape(sum(widths), -1)
        columns = np.split(np.cumsum(changes.T, axis=0) * _STEP, np.cumsum(widths)[:-1], axis=1)
        return dict(zip(self.names, columns, strict=True))


def is_recording_text(text: str | bytes) -> bool:
    head = text[:400] if isinstance(text, str) else text[:400].decode(errors="replace")
    return bool(_KIND.search(head.replace("\0", "")))  # PowerShell's `>` writes UTF-16


def recording_data(recording: Recording) -> dict[str, object]:
    letters = base64.b64encode(recording.data, _LETTERS).decode()
    lines = [letters[at : at + _LINE] for at in range(0, len(letters), _LINE)]
    about = {"legs": recording.legs, "seconds": recording.seconds}
    return {**about, "tracks": " ".join(recording.names), "data": lines}


def read_recording(fields: Fields) -> Recording:
    legs = fields.whole("legs", low=0, high=64) or 0
    seconds = fields.needed_number("seconds", low=1e-3, high=MAX_RECORDED_SECONDS)
    names = tuple(fields.needed_text("tracks").split())
    try:
        needed = {"place", "turn:hips"}
        for foot in (it.partition(":")[2] for it in names if it.startswith(("tread", "contact"))):
            needed |= {f"{it}:{foot}" for it in ("tread", "bearing", "contact", "turn")}
        fits = all(map(_TRACK.fullmatch, names)) and needed <= set(names)
        if not fits or len(names) > MAX_RECORDED_TRACKS:
            raise ValueError("its tracks are wrong")
        data = base64.b64decode("".join(fields.raw("data")), _LETTERS, validate=True)
        recording = Recording(legs, seconds, names, data)._sealed()
        _ = recording.tracks
    except (ValueError, TypeError, binascii.Error, zlib.error):
        fix = "make it again from the file or the action that it came from"
        raise refuse("damaged", "this recorded move is damaged", fix, fields.at("data")) from None
    return recording


def stored_json(text: str) -> Fields:
    try:
        return Fields(json.loads(text))
    except (ValueError, RecursionError):
        fix = "make it again from the file or the action that it came from"
        raise refuse("damaged", "this recorded move is cut short or damaged", fix) from None
