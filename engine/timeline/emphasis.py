"""What lands on a stressed word: a beat of the hand, a nod, and a lift of the brows."""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..body.links import outward_of
from ..body.lips import BROWS
from ..language.curves import smoothstep
from ..playback.mix import Cue
from ..playback.motion import Channels, value_of
from .cues import EASE_BACK, Spans
from .recipes import LineRecipe
from .role import Role

# Each stroke is pairs of seconds from the beat and how far it has gone. It winds up the other way.
_Stroke = tuple[tuple[float, float], ...]
_HAND: _Stroke = ((-0.52, 0.0), (-0.2, -1.0), (0.0, 0.12), (0.16, -0.14), (0.62, 0.0))
_OFFER: _Stroke = ((-0.4, 0.0), (-0.2, -0.25), (0.0, 1.0), (0.24, 0.9), (0.66, 0.0))
_NOD: _Stroke = ((-0.34, 0.0), (-0.15, -0.45), (0.02, 1.0), (0.42, 0.0))
_BROWS: _Stroke = ((-0.17, 0.0), (-0.03, 1.0), (0.2, 0.9), (0.48, 0.0))
_LONGEST = 0.7  # seconds either side of a beat
# Degrees for each unit of a stroke, for the left arm. Rolls and twists turn over for the right.
_CHOP = {"pitch:forearm": -46.0, "pitch:arm": -10.0, "pitch:hand": -16.0}
_OPENING = {"twist:arm": -22.0, "roll:arm": 10.0, "twist:forearm": -18.0, "pitch:arm": 8.0}
_NOD_DEGREES, _TILT_DEGREES, _EAR_DEGREES = 6.5, 4.0, 12.0
_BOTH_HANDS, _LIFTS_BROWS = 0.9, 0.55  # the least stress for each
_HANDS_APART = 0.5  # seconds: any closer, and an arm would only shake
_FIRST_MOMENT = 0.12  # seconds
_ASKS = re.compile(r"[^\w\s]*\s?[?？؟]")


@dataclass(frozen=True)
class Beat:
    time: float
    stress: float
    chance: float  # from 0 to 1: the same at each bake, and unlike its neighbours'
    over: float  # when its line ends


@dataclass(frozen=True)
class Question:
    start: float  # of its last word
    end: float
    over: float


class Emphasis:
    def __init__(self, role: Role, talking: Sequence[Cue]) -> None:
        """The hands beat only while one of `talking` has them."""
        self._role, self._talking = role, talking
        self._beats: list[Beat] = []
        self._questions: list[Question] = []
        for start, line in role.added:
            if isinstance(line, LineRecipe) and not line.unseen and line.speech.diction:
                words, seed = line.speech.diction.words, zlib.crc32(line.text.encode()) / 2**32
                over = start + line.speech.seconds
                self._beats += (
                    Beat(start + word.beat, word.stress, (seed + 0.618034 * count) % 1.0, over)
                    for count, word in enumerate(it for it in words if it.stress > 0)
                )
                self._questions += (
                    Question(start + word.start, start + word.end, over)
                    for word in words
                    if word.last and _ASKS.match(line.text, word.last)
                )
        self._beats.sort(key=lambda beat: beat.time)
        self._times = np.array([beat.time for beat in self._beats])
        self._acting = Spans((act.cue.start, act.end) for act in role.acts)

    def facts(self, first: float, last: float) -> list[float]:
        """What it depends on besides the lines' dictions, the moves and the props."""
        asked = (it.end for it in self._questions if it.start < last and it.end > first)
        chances = (self._beats[index].chance for index in self._near(first, last))
        facts = [*asked, *chances]
        facts += [max(self._role.added[0][0], first - _LONGEST)] if facts else []
        return [round(each, 6) for each in facts]

    def play(self, channels: Channels, times: Floats) -> None:
        added: Channels = defaultdict(lambda: np.zeros(len(times)))
        for index in self._near(times[0], times[-1]):
            beat = self._beats[index]
            rows = slice(*np.searchsorted(times, [beat.time - _LONGEST, beat.time + _LONGEST]))
            for name, values in (*self._head(beat, times[rows]), *self._hands(index, times[rows])):
                added[name][rows] += values * self._within(beat.over, times[rows])
        for each in self._questions:
            rows = slice(*np.searchsorted(times, [each.start - _LONGEST, each.end + _LONGEST]))
            if rows.start < rows.stop:
                stroke = (each.start - 0.12, 0), (each.start + 0.1, 1), (each.end + 0.15, 1)
                raised = _along((*stroke, (each.end + 0.45, 0.0)), times[rows])
                raised *= self._within(each.over, times[rows])
                added[BROWS][rows] = np.maximum(added[BROWS][rows], raised)
                added["roll:head"][rows] += _TILT_DEGREES * raised
        channels.update({name: value_of(channels, name) + it for name, it in added.items()})

    def _within(self, over: float, times: Floats) -> Floats:
        """A timeline has no keys before its first entry, and may end just after a line."""
        begun = smoothstep((times - self._role.added[0][0]) / _FIRST_MOMENT)
        return begun * smoothstep((over + EASE_BACK - times) / EASE_BACK)

    def _near(self, first: float, last: float) -> range:
        return range(*np.searchsorted(self._times, [first - _LONGEST, last + _LONGEST]))

    def _head(self, beat: Beat, times: Floats) -> Iterator[tuple[str, Floats]]:
        since = times - beat.time
        # A move's own head comes first, and a body with no legs is all head.
        share = 0.5 if self._acting.touches(beat.time - 0.1, beat.time + 0.1) else 1.0
        share *= (0.7 if self._role.build.legs == 0 else 1.0) * (0.35 + 0.65 * beat.stress)
        nod = share * _along(_NOD, since)
        yield "pitch:head", -_NOD_DEGREES * (0.8 + 0.4 * beat.chance) * nod
        yield "roll:head", _TILT_DEGREES * (1.0 - 2.0 * (3 * beat.chance % 1.0)) * nod
        for ear in ("ear.L", "ear.R"):
            yield f"roll:{ear}", outward_of(ear) * _EAR_DEGREES * nod
        if beat.stress >= _LIFTS_BROWS:
            yield BROWS, beat.stress * (0.65 + 0.35 * beat.chance) * _along(_BROWS, since)

    def _hands(self, index: int, times: Floats) -> Iterator[tuple[str, Floats]]:
        beat, role = self._beats[index], self._role
        now = (it for it in self._talking if it.start < beat.time < it.start + (it.seconds or 0))
        cue = next((it for it in now if _share(it, np.array(beat.time)) > 0.5), None)
        if cue is None or role.build.legs >= 4 or self._is_crowded(index):
            return
        size = _share(cue, times) * (0.5 + 0.5 * beat.stress) * (0.85 + 0.3 * beat.chance)
        chop, offer = (size * _along(it, times - beat.time) for it in (_HAND, _OFFER))
        opens = 5 * beat.chance % 1.0 < 0.4
        for side, share in self._sides(beat):
            for name, degrees in _CHOP.items():
                yield name + side, share * degrees * (0.8 if opens else 1.0) * chop
            for name, degrees in _OPENING.items() if opens else ():
                way = 1.0 if name.startswith("pitch") else outward_of(side)
                yield name + side, share * degrees * way * offer

    def _is_crowded(self, index: int) -> bool:
        beat = self._beats[index]
        others = (self._beats[it] for it in self._near(beat.time, beat.time) if it != index)
        near = (it for it in others if abs(it.time - beat.time) < _HANDS_APART)
        return any((it.stress, it.time) > (beat.stress, beat.time) for it in near)

    def _sides(self, beat: Beat) -> Iterator[tuple[str, float]]:
        """Mostly the far hand, which is seen clear of the body, and never a full one."""
        first, last = beat.time - _LONGEST, beat.time + _LONGEST
        held = (it.taken for it in self._role.holds if it.start < last and it.end > first)
        full = "".join("LR" if it.grip.carry == "both" else it.hand for it in held)
        heading = self._role.course.at(np.array([beat.time]))[0, 2]
        order = "RL" if (heading < 0) == (beat.chance > 0.3) else "LR"
        second = 0.85 if beat.stress >= _BOTH_HANDS and 7 * beat.chance % 1.0 < 0.5 else 0.2
        free = (f".{side}" for side in order if side not in full)
        return zip(free, (1.0, second), strict=False)


def _share(cue: Cue, times: Floats) -> Floats:
    """How far a layer has faded in."""
    seconds = cue.seconds or 0.0
    inside = np.minimum(times - cue.start, cue.start + seconds - times)
    return smoothstep(inside / max(min(cue.fade, seconds / 2), 1e-6))


def _along(stroke: _Stroke, times: Floats) -> Floats:
    moments, values = np.transpose(stroke)
    index, share = np.divmod(np.interp(times, moments, np.arange(len(moments))), 1.0)
    return np.asarray(np.interp(index + smoothstep(share), np.arange(len(values)), values))
