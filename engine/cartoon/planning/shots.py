"""Chooses the shots: wide to open and to cross, two-shots for talk, close-ups for feeling."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from ...timeline.scene import CameraCut, ShotKind
from ..model import THING

# A crossing is an entrance or an exit. To reframe is to make room for an insert, or take it back.
BeatKind = Literal["line", "move", "walk", "crossing", "cut", "auto", "reframe", "dissolve"]
SHORTEST_SHOT = 1.1
_GLIMPSE = 0.6  # the least of a shot that was asked for
_ESTABLISHING = 2.0  # but not in a narrow picture, whose wide shot is small
_LONG_LINE = 2.0
_STALE = 5.0  # seconds after which even plain talk is worth a cut
_ACTED, _TRAVEL = ("line", "move", "walk", "crossing"), ("walk", "crossing")
_MOST_DOERS = 3


@dataclass(frozen=True)
class Beat:
    """Something that the camera may have to follow."""

    start: float
    end: float
    kind: BeatKind
    who: tuple[str, ...] = ()  # who does it, then whom a two-shot would add
    feeling: bool = False  # a line that comes with a change of face
    needs: tuple[str, ...] = ()  # who or what else must be in the shot
    small: bool = False  # a move that reads in a close-up
    cut: CameraCut | None = None  # what the writer asks for

    @property
    def subjects(self) -> tuple[str, ...]:
        return self.who[:1] + self.needs


def choose_shots(beats: list[Beat], start: float, narrow: bool = False) -> list[CameraCut]:
    """The cuts of the scene that opens at `start`. In a `narrow` picture it follows walkers."""
    editor = _Editor(start, narrow)
    for beat in sorted(beats, key=lambda beat: beat.start):
        editor.take(beat)
    return editor.shots


class _Editor:
    def __init__(self, start: float, narrow: bool) -> None:
        self.shots, self._narrow = [CameraCut(start)], narrow
        self._ongoing: list[Beat] = []
        self._untouched = True  # nothing has happened in the scene yet
        self._just_asked = False
        self._unseen: Beat | None = None  # a line that an asked shot stays away from
        self._for_a_walk = False

    def take(self, beat: Beat) -> None:
        ongoing = (each for each in self._ongoing if each.end > beat.start + 0.05)
        self._ongoing = [*ongoing, *([beat] if beat.kind in _ACTED else [])]
        if beat.kind in _ACTED:
            self._act(beat)
        elif beat.cut:
            self._ask(beat.cut, beat.who)
        else:
            self._change(beat)
        self._untouched &= beat.kind in ("dissolve", "reframe")

    def _cut(self, shot: CameraCut) -> None:
        if shot.start <= self.shots[-1].start + 1e-6:
            shot = replace(shot, start=self.shots.pop().start)
        self.shots.append(shot)
        self._for_a_walk = any(each.kind in _TRAVEL for each in self._ongoing)

    def _ask(self, cut: CameraCut, subject: tuple[str, ...]) -> None:
        now, opening = self.shots[-1], self._untouched and len(self.shots) == 1
        if cut.move == "pull_out" and now.shot == "wide" and not now.asked and subject:
            # There is nothing wider to go to, so it first cuts in.
            self._cut(CameraCut(now.start if opening else cut.start, "close", subject, True))
            cut = replace(cut, start=cut.start + _GLIMPSE / 2)
        elif cut.move == "pan" and now.shot == "close":
            cut = replace(cut, shot="close")
        elif opening and not cut.glides and cut.start - now.start < 0.5:
            cut = replace(cut, start=now.start)
        self._cut(cut)
        self._just_asked, self._unseen = cut.move != "follow" and not is_cutaway(cut), None

    def _change(self, beat: Beat) -> None:
        now = self.shots[-1]
        same = CameraCut(beat.start, now.shot, now.on, now.asked)
        on = _joined([beat.who, *(each.subjects for each in self._ongoing)])
        crossing = any(each.kind == "crossing" for each in self._ongoing)
        nearer = CameraCut(beat.start, "two", on) if on and not crossing else CameraCut(beat.start)
        if beat.kind == "auto":
            self._just_asked, self._unseen = False, None
            if now.asked:
                self._cut(replace(same, asked=False))
        elif beat.kind == "dissolve":
            if beat.start - now.start > _GLIMPSE:
                other = nearer if now.shot == "wide" else CameraCut(beat.start)
                self._cut(replace(other, asked=True, seconds=beat.end - beat.start))
        elif beat.start >= now.start + now.seconds:
            held = now.asked and (self._just_asked or (now.shot == "wide" and _holds(now)))
            shot = same if held else nearer
            self._cut(replace(shot, start=now.start) if beat.start - now.start < _GLIMPSE else shot)

    def _act(self, beat: Beat) -> None:
        now = self.shots[-1]
        age = beat.start - now.start
        if self._just_asked and beat.kind == "line":
            self._unseen = beat
        self._just_asked = False
        active = [each for each in self._ongoing if not self._is_excused(each)]
        covered = _covers(now, active)
        if not active or (covered and now.asked and (_holds(now) or age < now.seconds + _GLIMPSE)):
            return
        shot = self._wanted(beat, active, now)
        walking = any(each.kind in _TRAVEL for each in active)
        alike = (shot.shot, set(shot.on)) == (now.shot, set(now.on))
        if alike and covered and (now.shot == "wide" or walking == self._for_a_walk):
            return
        urgent = not covered and (now.asked or (self._narrow and age >= _GLIMPSE))
        if self._narrow and self._untouched and not now.asked and age < _ESTABLISHING:
            self._cut(replace(shot, start=now.start, shot="two" if shot.on else "wide"))
        elif age >= SHORTEST_SHOT or urgent:
            self._cut(replace(shot, start=max(beat.start, now.start + _GLIMPSE)))
        elif not covered:
            # Too soon to cut again, so the shot that has just begun widens to hold both.
            crossing = any(each.kind == "crossing" for each in active)
            both = () if shot.shot == "wide" or crossing else _joined([now.on, shot.on])
            self._cut(CameraCut(now.start, "two" if both else "wide", both))

    def _is_excused(self, beat: Beat) -> bool:
        """An asked shot holds for the next line, whoever speaks it and to whom."""
        line = self._unseen
        during = line and beat.who[:1] == line.who[:1] and line.start <= beat.start < line.end
        return bool(during and beat.kind not in _TRAVEL and self.shots[-1].asked)

    def _wanted(self, beat: Beat, active: list[Beat], now: CameraCut) -> CameraCut:
        kind, on = self._framed(beat, active, now)
        walkers = _joined(each.who[:1] for each in active if each.kind in _TRAVEL)
        alone = _joined(each.who[:1] for each in active) == walkers and len(walkers) == 1
        if self._narrow and alone:
            needs = (each.subjects for each in active)
            return CameraCut(beat.start, "two", _joined([walkers, *needs]), move="follow")
        return CameraCut(beat.start, kind, on)

    def _framed(
        self, beat: Beat, active: list[Beat], now: CameraCut
    ) -> tuple[ShotKind, tuple[str, ...]]:
        doers = _joined(each.who[:1] for each in active)
        subjects = _joined([doers, *(each.needs for each in active)])
        age = beat.start - now.start
        if any(each.kind == "crossing" for each in active) or len(doers) > _MOST_DOERS:
            return "wide", ()
        if len(self.shots) == 1 and now.shot == "wide" and age < _ESTABLISHING and not self._narrow:
            return "wide", ()
        line = next((each for each in active if each.kind == "line"), active[-1])
        pair = subjects if len(subjects) > 1 else line.who[:2]
        if any(each.kind == "walk" for each in active):
            return "two", pair
        if beat.kind == "move" or any(map(_is_big, active)):
            stays = _covers(now, active) and not (self._for_a_walk and self._narrow)
            return (now.shot, now.on) if stays and not self._is_far(now) else ("two", pair)
        if len(subjects) > 1:
            return "two", pair
        if now.shot == "close" and now.on == doers and age < 2 * _STALE:
            return now.shot, now.on
        long = beat.end - beat.start > _LONG_LINE
        answers_close_up = now.shot == "close" and now.on != doers and now.on == beat.who[1:2]
        lingers = now.shot == "two" and age > _STALE / 2
        if beat.feeling or (long and (answers_close_up or lingers)):
            return ("close", doers) if now.on != doers or now.shot != "close" else ("two", pair)
        if now.shot == "two" and _covers(now, active) and not self._for_a_walk:
            return ("close", doers) if age > _STALE else (now.shot, now.on)
        return "two", pair

    def _is_far(self, shot: CameraCut) -> bool:
        """A gesture is lost in the wide shot of a narrow picture, and a small thing in any."""
        return shot.shot == "wide" and (self._narrow or any(e.needs for e in self._ongoing))


def is_cutaway(cut: CameraCut) -> bool:
    return bool(cut.on) and all(key.startswith(THING) for key in cut.on)


def _joined(groups: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(key for group in groups for key in group))


def _holds(shot: CameraCut) -> bool:
    """Whether an asked shot stays for as long as it shows what happens."""
    return not shot.seconds or (shot.move is not None and shot.shot != "wide")


def _covers(shot: CameraCut, beats: list[Beat]) -> bool:
    if shot.shot == "wide":
        return True
    kinds = {each.kind for each in beats}
    crossers = {each.who[0] for each in beats if each.kind == "crossing"}
    if crossers and not (shot.move == "follow" and crossers == set(shot.on[:1])):
        return False
    big = any(map(_is_big, beats)) and not shot.asked
    if shot.shot == "close" and ("walk" in kinds or big):
        return False
    return all(key in shot.on for each in beats for key in each.subjects)


def _is_big(beat: Beat) -> bool:
    return beat.kind == "move" and not beat.small
