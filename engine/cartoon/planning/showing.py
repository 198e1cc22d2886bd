"""Times what is laid over one scene's shots: on-screen text, inserts, fades and dissolves."""

from __future__ import annotations

from dataclasses import replace

from ...speech.timing import reading_seconds
from ...timeline.scene import Dissolve, Fade, ShownPicture, Words
from .. import model
from .events import event_of
from .plan import Plan
from .shots import Beat

_TAIL, _DARK = 0.6, 0.3  # after the last block, and after a fade out
_FADE, _QUICK_FADE, _DISSOLVE = 1.0, 0.5, 0.8
_LOOK = 2.5  # the least time for an insert
_NOTICE = 0.5  # on-screen text is read beside other things


class Showing:
    def __init__(self, plan: Plan, beats: list[Beat], is_last: bool) -> None:
        self._plan, self._beats, self._is_last = plan, beats, is_last
        self._start = self._first = self._read_by = 0.0
        self._insert: tuple[model.Insert, float, int] | None = None  # since when, and its event
        self._dark: Fade | None = None
        self._dissolve: tuple[model.Transition, float, Beat] | None = None

    def open(self, start: float, first: float) -> None:
        self._start, self._first = start, first

    def close(self, done: float) -> float:
        """Gives the scene's end."""
        last, self._dissolve = self._dissolve, None
        leads_out = last is not None and last[1] >= done - 1e-6
        if last and not leads_out:
            self._lay_dissolve(*last)
        elif last and self._is_last:  # there is nothing to dissolve to
            done = self.fade(replace(last[0], kind="fade_out"), done)
        end = max(done + (_DARK if self._dark else _TAIL), self._read_by, self._seen_by(done))
        self._end_insert(end)
        if last and leads_out and not self._is_last:
            self._lay_dissolve(last[0], end)
        if not self._is_last:
            self.reveal(end)
        return end

    def words(self, words: Words) -> None:
        self._plan.staging.append(words)
        self._read_by = words.end

    def text(self, block: model.OnScreen, time: float) -> float:
        """It waits for the words before it. After a fade out it has the picture to itself."""
        start = max(self._opening(time), self._read_by)
        seconds = block.seconds or reading_seconds(block.text) + _NOTICE
        self.words(
            Words(start, seconds, block.text, on_screen=True, centred=self._dark is not None)
        )
        self._plan.events.append(event_of(block, start, start + seconds))
        return max(time, start + seconds * (self._dark is not None))

    def insert(self, block: model.Insert, time: float, subject: tuple[str, ...]) -> float:
        time = self.take_away(time)
        self._beats.append(Beat(time, time, "reframe", subject))
        if block.file:
            self.reveal(time)
            self._insert = block, time, len(self._plan.events)
        self._plan.events.append(event_of(block, time, time))
        return time

    def take_away(self, time: float) -> float:
        """Ends the insert, once it has had a look. Gives the time of that."""
        time = self._seen_by(time)
        self._end_insert(time)
        return time

    def fade(self, block: model.Transition, time: float) -> float:
        seconds = block.seconds or _FADE
        if block.kind == "fade_in":
            start, colour = self._opening(time), self._dark.colour if self._dark else block.colour
            fade, self._dark = Fade(start, seconds, "in", colour), None
            resumes = max(time, start + seconds / 2)
        else:
            fade = Fade(max(self._seen_by(time), self._read_by), seconds, "out", block.colour)
            self._end_insert(fade.end)
            self._dark, resumes = self._dark or fade, fade.end
        self._plan.staging.append(fade)
        self._plan.events.append(event_of(block, fade.start, fade.end))
        return resumes

    def reveal(self, time: float) -> None:
        """Nothing plays in the dark for want of a fade in."""
        if self._dark and time >= self._dark.end - 1e-6:
            self._plan.staging.append(Fade(time, _QUICK_FADE, "in", self._dark.colour))
            self._dark = None

    def dissolve(self, block: model.Transition, time: float, subject: tuple[str, ...]) -> float:
        """Only what comes next tells whether it leads to a shot or to a scene."""
        if self._opening(time) == 0:  # there is nothing to dissolve from
            return self.fade(replace(block, kind="fade_in"), time)
        if self._dissolve and self._dissolve[1] < time:
            self._lay_dissolve(*self._dissolve)
        time = self._seen_by(time)
        beat = Beat(time, time + (block.seconds or _DISSOLVE), "dissolve", subject)
        self._dissolve = block, time, beat
        return time

    def _lay_dissolve(self, block: model.Transition, time: float, beat: Beat | None = None) -> None:
        dissolve = Dissolve(self._opening(time), block.seconds or _DISSOLVE)
        self._plan.staging.append(dissolve)
        self._plan.events.append(event_of(block, dissolve.start, dissolve.end))
        if beat and dissolve.start > self._start:
            self._beats.append(beat)

    def _opening(self, time: float) -> float:
        """What comes before the scene's first block is there from its start."""
        return self._start if time <= self._first else time

    def _seen_by(self, time: float) -> float:
        if self._insert is None:
            return time
        block, since, _ = self._insert
        seconds = block.seconds or _LOOK
        return max(time, since + (seconds if time <= since else min(seconds, _LOOK)))

    def _end_insert(self, time: float) -> None:
        if self._insert is None:
            return
        (block, since, event), self._insert = self._insert, None
        end = min(time, since + block.seconds) if block.seconds else time
        self._plan.staging.append(ShownPicture(since, end - since, str(block.file)))
        self._plan.events[event] = replace(self._plan.events[event], end=end)
        if end < time - 1:
            self._beats.append(Beat(end, end, "reframe"))
