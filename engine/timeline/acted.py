"""An actor's timeline: it breathes, blinks and talks between its moves, and crosses the stage.

Each clip holds all that the actor does in its frames, so clips may overlap in any order.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from ..body.aiming import Aim, follow_aims
from ..body.animate import clip_of
from ..body.clip import Clip
from ..body.kinematics import Pose
from ..body.pose import PoseOptions, pose_body
from ..body.rig import Rig
from ..body.thinning import thin_keys
from ..language.program import Move
from ..playback.clock import require_playable
from ..playback.mix import Cue, perform
from ..playback.motion import Motion
from . import expression
from .arrangement import Arrangement, digest
from .business.sheet import BusinessSheet
from .cues import EASE_BACK, CueSheet, Spans
from .emphasis import Emphasis
from .entries import Entry, frame_at, frames_between, time_of
from .expression import Partners
from .footwork import plant_feet, stretches
from .lip_sync import speak
from .path import Mount, path_clip
from .recipe_text import move_text
from .recipes import MarkRecipe, PathRecipe, Recipe, RestRecipe
from .role import Role

_REACH = 1.2  # seconds: a blink, a glance or a change of face depends on nothing further away
_LONGEST_REST = 20  # seconds, so that no change re-bakes much more than that
_AT_ONCE = 2000  # frames; posing takes far more memory than the keys that come of it


class ActedArrangement(Arrangement):
    """`role` is made from the entries, and `key` names the actor to its partners."""

    def __init__(
        self, role: Role, key: str, partners: Partners, rig: Rig, mount: Mount, fps: Fraction
    ) -> None:
        super().__init__(rig)
        self._role, self._key, self._partners = role, key, partners
        self._mount, self._fps = mount, fps
        self._sheet = CueSheet(role, key)
        self._emphasis = Emphasis(role, self._sheet.talking)
        self._stretches = list(stretches(role.course))
        self._texts: dict[int, str] = {}
        self._marks = [e.recipe for e in role.ends if isinstance(e.recipe, MarkRecipe)]
        self._first = min(entry.start for entry in role.ends)
        end = max(role.ends.values()) + EASE_BACK * role.here
        self._last = max(frame_at(end, fps) + 1, self._first + 1)
        require_playable(float((self._last - self._first) / fps), fps)
        times = (np.arange(self._first, self._last + 1) - 1) / float(fps)
        self._stances = role.course.at(times)
        seen = expression.sights(role, partners, times, self._stances)
        self._heights = np.maximum(role.course.heights(times), 0.0)
        self._business = BusinessSheet(role, key, partners)
        self._on_each_frame = np.column_stack([self._stances, seen]).round(6) + 0.0
        self._looks = expression.held_at(role.looks, "normal", times).astype("U16")
        self._strengths = expression.held_at(role.strengths, 1.0, times)

    def automatic(self, like: Recipe, besides: Sequence[Entry] = ()) -> list[Entry]:
        """The path, and a rest for each time on stage that no other entry's keys cover."""
        keyed = [entry for entry in (*self._role.ends, *besides) if entry.recipe.has_keys]
        covered = Spans((entry.start, entry.start + self.frames(entry)) for entry in keyed)
        every, entries = round(_LONGEST_REST * self._fps), []
        stays = Spans((self._frame(e.start), self._frame(e.end) + 1) for e in self._role.stays)
        for start, end in stays.merged:
            for gap in covered.gaps(start, min(end, self._last)):
                first, last = map(int, gap)
                edges = [first, *range(first // every * every + every, last, every), last]
                for one, other in pairwise(edges):
                    entries.append(Entry(RestRecipe((), like.options, like.keys, other - one), one))
        path = Entry(PathRecipe((), like.options, like.keys), self._first)
        return [path, *entries] if self._marks else entries

    def frames_on_stage(self) -> list[tuple[float, float]]:
        """The first and last frame of each stay, either of which may be endless."""
        return [frames_between(stay.start, stay.end, self._fps) for stay in self._role.stays]

    def frames(self, entry: Entry) -> int:
        if isinstance(entry.recipe, RestRecipe):
            return entry.recipe.frames
        if isinstance(entry.recipe, PathRecipe):
            return self._last - self._first
        return max(frame_at(self._role.ends[entry], self._fps) - entry.start, 1)

    def signature(self, entry: Entry) -> str:
        recipe, frames = entry.recipe, self.frames(entry)
        own = (entry.start, frames, recipe.keys, self._fps, self._role.build)
        if isinstance(recipe, PathRecipe):
            mount: tuple[object, ...] = self._mount.signature, self._marks[0].floor
            mount += ("pauses",) * (recipe.keys == "fewest")  # earlier releases strayed in them
            mount += (zlib.crc32(self._heights.round(5).tobytes()),) * bool(self._heights.any())
            return digest(own, mount, zlib.crc32(self._on_each_frame[:, :3].tobytes()))
        first, last = self._window(entry)
        start, end = time_of(first, self._fps), time_of(last, self._fps)
        rows = slice(max(first - self._first, 0), max(last - self._first + 1, 0))
        states = zlib.crc32(self._on_each_frame[rows].tobytes() + self._looks[rows].tobytes())
        if (self._strengths[rows] != 1).any():  # files from before there were strengths stay valid
            states = zlib.crc32(self._strengths[rows].tobytes(), states)
        lines = [
            (round(at, 6), zlib.crc32(speech.voice.levels.tobytes()))
            + (zlib.crc32(repr(speech.diction).encode()),) * bool(speech.diction)
            for at, speech in self._role.lines
            if at < end and at + speech.seconds > start
        ]
        cues = [self._facts(cue) for cue in self._sheet.between(start, end)]
        besides = (*self._business.facts(start, end), *self._emphasis.facts(start, end))
        return digest(own, self._key, self._options(entry), states, lines, cues, *besides)

    def motion(self, first: int, last: int) -> Motion:
        """All that the body does between these frames. It is exact away from their ends."""
        return self._performed(first, last)[0]

    def pose(self, first: int, last: int, options: PoseOptions) -> tuple[Pose, Motion]:
        motion, aims = self._performed(first, last)
        pose = pose_body(motion, self._rig, options)
        follow_aims(pose, motion, aims)
        return pose, motion

    def _performed(self, first: int, last: int) -> tuple[Motion, list[Aim]]:
        role, start, end = self._role, time_of(first, self._fps), time_of(last, self._fps)
        cues = [replace(cue, start=cue.start - start) for cue in self._sheet.between(start, end)]
        seconds, on_a_path = float((last - first) / self._fps), bool(self._marks)
        motion = perform(cues, self._fps, self._rig.legs, seconds, on_a_path=on_a_path)
        times, channels = start + motion.times, dict(motion.channels)
        stances = role.course.at(times)
        plant_feet(channels, times, stances, role, self._rig)
        expression.show_moods(channels, times, role)
        speak(channels, times, role, self._fps)
        self._emphasis.play(channels, times)
        expression.blink(channels, times, self._key)
        seen = expression.sights(role, self._partners, times, stances)
        expression.watch(channels, times, role, stances[:, 2], seen)
        channels["heading"] = stances[:, 2]  # its path turns it, and a palm must allow for that
        aims = self._business.play(channels, times)
        return replace(motion, channels=channels, loops=False), aims

    def _play(self, entries: Sequence[Entry]) -> dict[Entry, Clip]:
        paths = [entry for entry in entries if isinstance(entry.recipe, PathRecipe)]
        clips = {entry: self._path() for entry in paths}
        for first, last, group in self._groups([each for each in entries if each not in clips]):
            whole = clip_of(*self.pose(first, last, self._options(group[0])))
            for entry in group:
                ends = (entry.start - first, entry.start + self.frames(entry) - first)
                clip = whole.between(*(float(frame / self._fps) for frame in ends))
                # Nearly all that a crowd does is rest, and a key on each frame would fill memory.
                rests = isinstance(entry.recipe, RestRecipe) and entry.recipe.keys == "every"
                clips[entry] = thin_keys(clip) if rests else clip
        return clips

    def _groups(self, entries: Sequence[Entry]) -> Iterator[tuple[int, int, list[Entry]]]:
        """Entries whose windows overlap are played in one go, up to a length."""
        windows, spans = {entry: self._window(entry) for entry in entries}, list[list[int]]()
        for first, last in sorted(windows.values()):
            if spans and first <= min(spans[-1][2], spans[-1][0] + _AT_ONCE):
                spans[-1][1:] = first, max(last, spans[-1][2])
            else:
                spans.append([first, first, last])
        for first, latest, last in spans:
            yield first, last, [e for e in entries if first <= windows[e][0] <= latest]

    def _window(self, entry: Entry) -> tuple[int, int]:
        """The frames on which the entry's keys depend."""
        options = self._options(entry)
        reach = _REACH + self._sheet.longest_fade + 2 * options.springs
        remembers = options.root_motion or (self._role.roams and not self._marks)
        start = time_of(self._first if remembers else entry.start, self._fps) - reach
        end = time_of(entry.start + self.frames(entry), self._fps) + reach
        for first, last in self._stretches:  # a foot is held through a whole stretch of steps
            if first < end - reach and last > start + reach:
                start, end = min(start, first - reach), max(end, last + reach)
        return frame_at(start, self._fps), frame_at(end, self._fps) + 1

    def _options(self, entry: Entry) -> PoseOptions:
        """On a path, that alone turns and carries the body."""
        options = entry.recipe.options
        return replace(options, facing="keep", root_motion=False) if self._marks else options

    def _path(self) -> Clip:
        jumps = [math.ceil(1 + at * self._fps) - self._first for at in self._role.course.jumps]
        floor = self._marks[0].floor
        stances = np.column_stack([self._stances, self._heights])
        return path_clip(stances, jumps, floor, self._mount, self._rig, self._fps)

    def _frame(self, time: float) -> int:
        """The frame at a time, within the timeline."""
        start, end = time_of(self._first, self._fps), time_of(self._last, self._fps)
        return frame_at(min(max(time, start), end), self._fps)

    def _facts(self, cue: Cue) -> tuple[object, ...]:
        times = (round(each, 6) for each in (cue.start, cue.seconds or 0, cue.skip))
        return self._text(cue.move), *times, cue.speed, cue.mirror, cue.parts, cue.add, cue.fade

    def _text(self, move: Move) -> str:
        """By identity, as hashing a whole program takes longer than all the rest."""
        if id(move) not in self._texts:
            self._texts[id(move)] = digest(move_text(move))
        return self._texts[id(move)]
