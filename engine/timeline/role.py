"""What an actor's entries add up to: where it is, what it does, and how it looks and sounds."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile

import numpy as np

from ..arrays import Bools, Floats
from ..language.library import usual_move
from ..language.program import Move
from ..language.tweaks import with_settings
from ..playback.mix import Cue, seconds_of
from ..playback.traits import traits_of
from ..speech.timing import Speech
from . import recipes
from .course import INSTANT, Build, Course, way_along
from .entries import Entry
from .holds import Hold, handled, seconds_to_handle
from .recipes import Point, Point3, Recipe
from .roaming import roam_of

SHORTEST_WALK = 0.02
_NEARLY = 0.3  # seconds
_SEAT_BEHIND = 0.55  # leg lengths

Busy = recipes.HandleRecipe | recipes.TouchRecipe | recipes.PointRecipe


@dataclass(frozen=True)
class Act:
    cue: Cue  # its `seconds` is always set
    essential: bool = False  # a walk, or sitting down or up: other moves only layer over it

    @property
    def end(self) -> float:
        return self.cue.start + (self.cue.seconds or 0.0)


@dataclass(frozen=True)
class Stay:
    """A time on stage."""

    start: float
    end: float


@dataclass(frozen=True)
class Sitting:
    """From the moment that an actor is seated until it starts to rise."""

    start: float
    end: float
    pose: Move
    seat: Point
    furnished: bool = False  # it is on a piece of the set, and needs no seat made for it


class Role:
    """Recipes are added in order of time. The cartoon planner and a re-bake both fill one."""

    def __init__(self, build: Build, on_stage: bool = False) -> None:
        self.build = build
        self.course = Course(build)
        self.stays = [Stay(-math.inf, math.inf)] if on_stage else []
        self.acts: list[Act] = []
        self.sittings: list[Sitting] = []
        self.lines: list[tuple[float, Speech]] = []
        self.looks: list[tuple[float, str]] = []
        self.strengths: list[tuple[float, float]] = []  # of the looks
        self.watches: list[tuple[float, str]] = []
        self.sights: dict[str, Point3] = {}  # where each target is that is no actor
        self.holds: list[Hold] = []
        self.business: list[tuple[float, float, Busy]] = []  # each with its start and its end
        self.perch = ""  # the furniture that it is on
        self.roams = False  # a recording takes it off its spot
        self.added: list[tuple[float, Recipe]] = []
        self._busy: list[tuple[float, float]] = []
        self.ends: dict[Entry, float] = {}  # of the entries that it was made from

    @property
    def here(self) -> bool:
        return bool(self.stays) and self.stays[-1].end == math.inf

    @property
    def seated(self) -> bool:
        return bool(self.sittings) and self.sittings[-1].end == math.inf

    def is_acting(self, times: Floats) -> Bools:
        spans = [(act.cue.start, act.end) for act in self.acts]
        return _within(times, spans + [(start, end) for start, end, _ in self.business])

    def acts_from(self, time: float) -> list[Act]:
        """The latest acts, back to this time."""
        return list(takewhile(lambda act: act.cue.start >= time - INSTANT, reversed(self.acts)))

    def full_hand(self, time: float) -> str:
        """A hand that holds something, if one does."""
        holds = (it for it in reversed(self.holds) if it.start <= time < it.end)
        return next((f"hand.{hold.taken.hand}" for hold in holds), "")

    def posture_at(self, time: float) -> Move | None:
        """The move whose last pose the body is in, if it is off its feet."""
        index = bisect_right(self.sittings, time, key=lambda each: each.start) - 1
        if index >= 0 and time < self.sittings[index].end:
            return self.sittings[index].pose
        acts = (act for act in reversed(self.acts) if act.cue.start <= time < act.end)
        moves = (act.cue.move for act in acts if traits_of(act.cue.move).lies_down)
        return next(moves, None)

    def is_busy(self, times: Floats) -> Bools:
        """Whether an entry is under way, or about to be, or just over."""
        return _within(times, [(at - _NEARLY, end + _NEARLY) for at, end in self._busy])

    def add(self, time: float, recipe: Recipe) -> float:
        """Gives the time at which it ends."""
        self.added.append((time, recipe))
        end = self._begin(time, recipe)
        if not isinstance(recipe, recipes.GazeRecipe):
            self._busy.append((time, end))
        return end

    def _begin(self, time: float, recipe: Recipe) -> float:
        match recipe:
            case recipes.MoveRecipe():
                cues = recipe.placed(self.build.legs)
                return max(self._act(replace(cue, start=time + cue.start)) for cue in cues)
            case recipes.WalkRecipe():
                return self._walk(time, recipe)
            case recipes.TurnRecipe():
                self._stop(time)
                return self.course.turn(time, recipe.heading)
            case recipes.StepRecipe():
                self._stop(time)
                return self.course.turn(time, recipe.heading, recipe.to)
            case recipes.PerchRecipe():
                self._stop(time)
                self.perch = recipe.on
                self.course.perch(time, recipe.seconds, recipe.to, recipe.height, recipe.heading)
                if self.seated and recipe.on:
                    self.sittings[-1] = replace(self.sittings[-1], furnished=True)
                return time + recipe.seconds
            case recipes.HandleRecipe():
                for cue in recipe.cues:
                    self._act(replace(cue, start=time))
                handled(self.holds, time, recipe)
                self.course.is_careful = any(hold.left is None for hold in self.holds)
                return self._be_busy(time, seconds_to_handle(recipe, self.build.legs), recipe)
            case recipes.TouchRecipe() | recipes.PointRecipe():
                return self._be_busy(time, recipe.seconds, recipe)
            case recipes.MarkRecipe():
                self._stop(time)
                self.perch = ""
                self._rise(time)
                self.stays += [] if self.here else [Stay(time, math.inf)]
                self.course.jump(time, recipe.at, recipe.heading)
            case recipes.ExitRecipe() if self.here:
                self._rise(time)
                self.stays[-1] = replace(self.stays[-1], end=time)
            case recipes.MoodRecipe():
                self.looks.append((time, recipe.look))
                self.strengths.append((time, recipe.strength))
            case recipes.GazeRecipe():
                target = f"@{recipe.at}" if recipe.at else recipe.target
                self.watches.append((time, target))
                self.sights |= {target: recipe.at} if recipe.at else {}
            case recipes.LineRecipe():
                speech = recipe.speech
                self.lines += [] if recipe.unseen else [(time, speech)]
                return time + max(speech.seconds, recipe.seconds or 0.0)
        return time

    def _be_busy(self, time: float, seconds: float, recipe: Busy) -> float:
        self.business.append((time, time + seconds, recipe))
        return time + seconds

    def _act(self, cue: Cue) -> float:
        cue = replace(cue, seconds=seconds_of(cue, self.build.legs))
        traits, whole = traits_of(cue.move, self.build.legs), cue.parts is None
        act = Act(cue, whole and (traits.sits_down or traits.stands_up or traits.seated))
        self.acts.append(act)
        if act.essential:
            self._rise(cue.start)
        if roam := roam_of(cue, self.build):
            self.roams = True
            if self.course.jumps:  # it has a path, which starts at a mark
                self._stop(cue.start)
                self.course.roam(cue.start + roam.times, roam.places, roam.turns)
        if whole and traits.sits_down:
            self._sit(act.end, on_same_seat("sitting", cue.move))
        elif whole and traits.seated:
            self._sit(cue.start, cue.move)
        return act.end

    def _sit(self, time: float, pose: Move) -> None:
        (x, y), turn = self.course.mark, math.radians(self.course.heading)
        behind = _SEAT_BEHIND * self.build.leg_length
        seat = (x - behind * math.sin(turn), y + behind * math.cos(turn))
        self.sittings.append(Sitting(time, math.inf, pose, seat, bool(self.perch)))

    def _rise(self, time: float) -> None:
        if self.seated:
            last = self.sittings[-1]
            self.sittings[-1] = replace(last, end=max(time, last.start))

    def _walk(self, time: float, walk: recipes.WalkRecipe) -> float:
        self._stop(time)
        self._rise(time)
        self.perch = ""
        course, gait = self.course, walk.cues[0]
        if walk.via or math.dist(course.mark, walk.to) >= SHORTEST_WALK:
            way = way_along(np.array([course.mark, *walk.via, walk.to]), gait, self.build)
            steps = course.walk(
                course.turn(time, course.heading_to_set_off(way)), way, walk.heading
            )
            speed, time = gait.speed * self.build.cadence, steps.end
            cue = replace(gait, start=steps.start, seconds=time - steps.start, speed=speed)
            self.acts.append(Act(cue, essential=True))
        return time if walk.heading is None else course.turn(time, walk.heading)

    def _stop(self, time: float) -> None:
        """Cuts short a walk that is still under way."""
        until = self.course.end
        if until > time + INSTANT:
            walks = {each.start for each in self.course.steps if each.end > time}
            self.course.stop_at(time)
            for index, act in enumerate(self.acts):
                if act.essential and act.cue.start in walks:
                    seconds = max(time - act.cue.start, 0.0)
                    self.acts[index] = replace(act, cue=replace(act.cue, seconds=seconds))


def role_of(entries: Iterable[Entry], build: Build, fps: Fraction) -> Role:
    def order(entry: Entry) -> tuple[float, int]:
        """At one instant an actor leaves the last scene, and then takes its mark in the next."""
        first = {recipes.ExitRecipe.kind: 0, recipes.MarkRecipe.kind: 1}
        return round(entry.time(fps), 6), first.get(entry.recipe.kind, 2)

    playing = sorted((e for e in entries if not (e.muted or e.is_automatic)), key=order)
    marks = [e.recipe for e in playing if isinstance(e.recipe, recipes.MarkRecipe)]
    unseen = marks[0].appears if marks else any(order(e)[1] == 0 for e in playing[:1])
    role = Role(build, on_stage=not unseen)
    for mark in marks[:1]:  # a walk that was dragged before it still starts there
        role.course.jump(playing[0].time(fps), mark.at, mark.heading)
    role.ends = {entry: role.add(entry.time(fps), entry.recipe) for entry in playing}
    return role


def _within(times: Floats, spans: list[tuple[float, float]]) -> Bools:
    starts, ends = np.sort(np.reshape(spans, (-1, 2)).T)
    return np.asarray(np.searchsorted(starts, times) > np.searchsorted(ends, times))


def on_same_seat(purpose: str, other: Move) -> Move:
    on = other.program.values.get("on", 0.0)
    return with_settings(usual_move(purpose), {"on": on})
