"""Checks a BVH file's text, and parts it into a tidy hierarchy and a table of numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .. import limits
from ..arrays import Floats
from ..problems import InputError, Where, refuse, warning
from ..suggest import listed, quote
from .decoding import Warn, position

_MOTION = re.compile(r"^\s*MOTION\b", re.I | re.M)
_TIMING = re.compile(r"\s*Frames\s*:?\s*(\S+)\s+Frame\s*Time\s*:?\s*(\S+)", re.I)
_WORD = re.compile(r"[{}]|[^\s{}]+")
_TURNS = ("zrotation", "xrotation", "yrotation")
_SHIFTS = ("xposition", "yposition", "zposition")
_SCALES = ("xscale", "yscale", "zscale")
_AGAIN = "export it again, or check that all of it was copied"
_USUAL_RATES = np.array([*range(1, 1001), *(it / 1.001 for it in (24, 30, 48, 60, 120, 240))])


@dataclass(frozen=True, eq=False)
class BvhText:
    hierarchy: str  # one statement to a line, and three turns on each joint, as Blender needs
    rows: Floats  # (frames, channels of that hierarchy)
    rate: float


def parse_bvh(text: str, warn: Warn) -> BvhText:
    start = re.search(r"^\s*HIERARCHY\b", text, re.I | re.M)
    if start is None:
        says = "this is not a BVH file, which starts with `HIERARCHY`"
        raise refuse("bad-bvh", says, "check that it is the right file", Where(1, 1))
    motion = _MOTION.search(text, start.end())
    if motion is None:
        says, where = "the file ends before its `MOTION`", position(text, len(text))
        raise refuse("truncated", says, _AGAIN, where)
    hierarchy = _Hierarchy(text, start.end(), motion.start())
    timing = _TIMING.match(text, motion.end())
    if timing is None:
        says = "`MOTION` is not followed by `Frames:` and `Frame Time:`"
        raise refuse("truncated", says, _AGAIN, position(text, motion.end()))
    count, step = map(_number, timing.groups())
    if not (count >= 0 and count.is_integer()):
        says = f"{quote(timing[1])} is not a number of frames"
        raise refuse("bad-bvh", says, "give a whole number", position(text, timing.start(1)))
    if not (1 / limits.MAX_FPS <= step <= 2 or (count == 1 and step == 0)):
        says = f"a frame cannot last {quote(timing[2])} seconds"
        fix = "set `Frame Time:` to 1 over the rate, such as 0.033333 for 30 frames a second"
        raise refuse("bad-bvh", says, fix, position(text, timing.start(2)))
    rate = _rate(step, timing[2]) if step else 30.0
    require_few_frames(int(count), rate, hierarchy.joints)
    rows = _rows(text, timing.end(), int(count), hierarchy.width)
    if len(rows) > count:
        require_few_frames(len(rows), rate, hierarchy.joints)
        says = f"the file declares {count:,.0f} frames and has {len(rows):,}, which all play"
        warn(warning("extra-frames", says, "correct `Frames:`", position(text, timing.start(1))))
    padded = np.pad(rows, ((0, 0), (0, 1)))
    return BvhText("\n".join(hierarchy.lines), padded[:, hierarchy.columns], rate)


def require_few_frames(frames: int, rate: float, bones: int) -> None:
    fix = "cut it into shorter clips"
    if (seconds := (frames - 1) / rate) > limits.MAX_RECORDED_SECONDS:
        says = f"it lasts {seconds:,.1f} s, and the limit is {limits.MAX_RECORDED_SECONDS:,} s"
        raise refuse("too-long", says, fix)
    if frames * bones > limits.MAX_RECORDED_POSES:
        says = f"it has {frames:,} frames of {bones:,} bones"
        limit = f"the limit on frames times bones is {limits.MAX_RECORDED_POSES:,}"
        raise refuse("too-large", f"{says}, and {limit}", fix)


def _number(word: str) -> float:
    try:
        number = float(word)
    except ValueError:
        return math.nan
    return number if abs(number) < limits.MAX_VALUE else math.nan


def _rate(step: float, written: str) -> float:
    """`0.0083333` stands for 120 frames a second, and so does `0.008333`."""
    last_place = 10.0 ** -len(written.partition(".")[2])
    usual = float(_USUAL_RATES[np.argmin(np.abs(1 / _USUAL_RATES - step))])
    return usual if abs(1 / usual - step) < min(last_place, 0.011 * step) else 1 / step


def _rows(text: str, start: int, count: int, width: int) -> Floats:
    first = position(text, start).line
    lines = [(at, it) for at, it in enumerate(text[start:].split("\n"), first) if it.strip()]
    if len(lines) < count:
        says = f"the file is cut short: it declares {count:,} frames and has {len(lines):,}"
        raise refuse("truncated", says, _AGAIN, Where(lines[-1][0] if lines else first, 1))
    if not lines:
        raise refuse(
            "no-clip", "the file has a skeleton and no frames", "export it with its motion"
        )
    try:
        rows = np.loadtxt([it for _, it in lines], ndmin=2, comments=None)
        if rows.shape[1] == width and np.abs(rows).max() < limits.MAX_VALUE:
            return rows
    except ValueError:
        pass
    raise next(_faults(lines, width), refuse("bad-bvh", "its frames cannot be read", _AGAIN))


def _faults(lines: list[tuple[int, str]], width: int) -> Iterator[InputError]:
    for at, line in lines:
        words = line.split()
        if len(words) != width:
            cut = "the file is cut short: " * (at == lines[-1][0] and len(words) < width)
            says = f"{cut}this frame has {len(words):,} numbers for {width:,} channels"
            yield refuse("truncated" if cut else "bad-bvh", says, _AGAIN, Where(at, 1))
        for word in (it for it in words if math.isnan(_number(it))):
            yield _no_number(word, Where(at, line.index(word) + 1))


def _no_number(word: str, where: Where) -> InputError:
    fix = "write decimals with a point" if "," in word else "correct it, or export the file again"
    return refuse("bad-bvh", f"{quote(word)} is not a number that can be used", fix, where)


class _Hierarchy:
    """Blender's reader trusts the layout of the lines, and misreads a joint with two turns."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._end = text, end
        self._words = _WORD.finditer(text, start, end)
        self._next = next(self._words, None)
        self.lines = ["HIERARCHY"]
        self.columns: list[int] = []  # -1 for a channel that the file lacks
        self.width = self.joints = 0
        while self._next or not self.joints:
            self._joint(self._take("ROOT"), 0)
        self.lines += ["MOTION", "Frames: 0", "Frame Time: 1", ""]

    def _where(self) -> Where:
        return position(self._text, self._next.start() if self._next else self._end)

    def _peek(self) -> str:
        return self._next[0].lower() if self._next else ""

    def _take(self, *wanted: str) -> str:
        if self._next is None or (wanted and self._peek() not in map(str.lower, wanted)):
            found = quote(self._next[0] if self._next else "MOTION")
            needs = listed(wanted) or "more"
            says = f"the hierarchy is damaged: it has {found} where it needs {needs}"
            raise refuse("bad-bvh", says, _AGAIN, self._where())
        word, self._next = self._next[0], next(self._words, None)
        return word

    def _opening(self, kind: str) -> None:
        name = []
        while self._peek() not in ("{", "offset"):
            name.append(self._take())
        self.lines += [f"{kind} {'_'.join(name) or 'joint'}", self._take("{")]
        self._take("OFFSET")
        offset = []
        for _ in range(3):
            if self._next and math.isnan(_number(self._peek())):
                raise _no_number(self._peek(), self._where())
            offset.append(self._take())
        self.lines.append(f"OFFSET {' '.join(offset)}")

    def _joint(self, kind: str, depth: int) -> None:
        self.joints += 1
        if depth > limits.MAX_BONE_DEPTH or self.joints > limits.MAX_BONES:
            says = f"a skeleton may have {limits.MAX_BONES:,} joints, {limits.MAX_BONE_DEPTH} deep"
            raise refuse("too-many-bones", says, "export only the body", self._where())
        self._opening(kind)
        self._channels()
        while (word := self._take("JOINT", "End", "}").lower()) != "}":
            if word == "joint":
                self._joint("JOINT", depth + 1)
            else:
                self._opening("End Site")
                self.lines.append(self._take("}"))
        self.lines.append("}")

    def _channels(self) -> None:
        columns: dict[str, int] = {}
        if self._peek() == "channels":
            self._take()
            for _ in range(int(self._take(*"0123456789"))):
                columns[self._take(*_SHIFTS, *_TURNS, *_SCALES).lower()] = self.width
                self.width += 1
        names = [it for it in dict.fromkeys((*columns, *_TURNS)) if it not in _SCALES]
        self.columns += [columns.get(it, -1) for it in names]
        self.lines.append(f"CHANNELS {len(names)} {' '.join(names)}")
