"""Chooses the shots: wide to open and for walks, two-shots for talk, close-ups for feeling."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from ...timeline.scene import CameraCut, ShotKind
from ..model import CutKind

BeatKind = Literal["line", "move", "walk", "crossing", "cut"]
SHORTEST_SHOT = 1.1
_ESTABLISHING = 2.0
_LONG_LINE = 2.0
_STALE = 5.0  # seconds after which even plain talk is worth a cut


@dataclass(frozen=True)
class Beat:
    """Something that the camera may have to follow."""

    start: float
    end: float
    kind: BeatKind
    who: tuple[str, ...]  # for a line or a move: who does it, then who it is for
    feeling: bool = False  # a line that comes with a change of face
    needs: tuple[str, ...] = ()  # who or what else must be in the shot
    small: bool = False  # a move that reads in a close-up
    shot: CutKind = "auto"  # what a cut asks for


def choose_shots(beats: list[Beat], start: float) -> list[CameraCut]:
    """The cuts of the scene that opens at `start`."""
    shots = [CameraCut(start)]
    ongoing: list[Beat] = []
    just_asked = False
    for beat in sorted(beats, key=lambda beat: beat.start):
        now = shots[-1]
        ongoing = [each for each in ongoing if each.end > beat.start + 0.05] + [beat]
        if beat.kind == "cut":
            just_asked = beat.shot != "auto"
            kind, on = (now.shot, now.on) if beat.shot == "auto" else (beat.shot, beat.who)
            # A cut before anything has happened is the scene's first shot.
            at = start if beat is beats[0] and beat.start - start < 0.5 else beat.start
            _cut(shots, CameraCut(at, kind, () if kind == "wide" else on, just_asked))
            continue
        if now.asked and (just_asked or _covers(now, ongoing)):
            just_asked = just_asked and beat.start < now.start + SHORTEST_SHOT
            if just_asked or _covers(now, ongoing):
                continue
        kind, on = _wanted(beat, ongoing, now, opening=len(shots) == 1)
        if (kind, set(on)) == (now.shot, set(now.on)):
            continue
        if beat.start - now.start >= SHORTEST_SHOT:
            _cut(shots, CameraCut(beat.start, kind, on))
        elif not _covers(now, ongoing):
            # Too soon to cut again, so the shot that has just begun widens to hold both.
            both = () if kind == "wide" else tuple(dict.fromkeys(now.on + on))
            shots[-1] = replace(now, shot="two" if both else "wide", on=both, asked=False)
    return shots


def _cut(shots: list[CameraCut], shot: CameraCut) -> None:
    if shot.start <= shots[-1].start + 1e-6:
        shots.pop()
    shots.append(shot)


def _covers(shot: CameraCut, beats: list[Beat]) -> bool:
    if shot.shot == "wide":
        return True
    shown = [each for each in beats if each.kind != "cut"]
    if shot.shot == "close" and not shot.asked and any(map(_is_big, shown)):
        return False
    return all(each.kind not in ("walk", "crossing") and each.who[0] in shot.on for each in shown)


def _is_big(beat: Beat) -> bool:
    return beat.kind == "move" and not beat.small


def _wanted(
    beat: Beat, ongoing: list[Beat], now: CameraCut, opening: bool
) -> tuple[ShotKind, tuple[str, ...]]:
    active = [each for each in ongoing if each.kind != "cut"]
    doers = tuple(dict.fromkeys(each.who[0] for each in active))
    age = beat.start - now.start
    if any(each.kind in ("walk", "crossing") for each in active) or len(doers) > 3:
        return "wide", ()
    if opening and age < _ESTABLISHING:
        return "wide", ()
    line = next((each for each in active if each.kind == "line"), beat)
    pair = doers if len(doers) > 1 else line.who[:2]
    if beat.kind == "move" or any(map(_is_big, active)):
        return (now.shot, now.on) if _covers(now, active) else ("two", pair)
    if len(doers) > 1:
        return "two", pair
    if now.shot == "close" and now.on == doers and age < 2 * _STALE:
        return now.shot, now.on
    long = beat.end - beat.start > _LONG_LINE
    answers_close_up = now.shot == "close" and now.on != doers and now.on == beat.who[1:2]
    if beat.feeling or (long and (answers_close_up or (now.shot == "two" and age > _STALE / 2))):
        return ("close", doers) if now.on != doers or now.shot != "close" else ("two", pair)
    if now.shot == "two" and _covers(now, active):
        return ("close", doers) if age > _STALE else (now.shot, now.on)
    return "two", pair
