"""Moves placed in time, played in order and on top of each other, as one Motion."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..language.curves import smoothstep
from ..language.formula import body_kind
from ..language.program import Move
from ..limits import MAX_FRAMES, MAX_SECONDS
from ..problems import InputError, refuse
from .blend import aligned, fade_in, layered_units, turned_back, unit_of
from .clock import NEVER, TICKS, frame_rate, require_playable, to_ticks
from .grid import Grid, key_grid
from .motion import Channels, Motion, resolve, rest_of, value_of
from .recorded.channels import course_channels, exact_channels
from .recorded.cutting import cut_of
from .recorded.translating import samples_of, translated
from .sample import Samples, jumps, sample
from .schedule import Length, Schedule, measure, schedule
from .shorthands import spelt_out
from .timing import Timing
from .views import mirrored, starting_view
from .voice import Voice

_SLOWEST, _FASTEST = 0.01, 100.0
_STANDSTILL = TICKS // 10  # after a pause this long, no speed carries into the next move
_measured = lru_cache(maxsize=256)(measure)  # one performance asks many times


@dataclass(frozen=True)
class Cue:
    """One move, placed in time.

    With no `parts` it is a base move, which holds its last pose until the next one fades in.
    With them it is a layer over the base, for its own length only.
    """

    move: Move
    start: float = 0.0
    seconds: float | None = None  # the move's own length, at this speed, by default
    speed: float = 1.0
    mirror: bool = False
    parts: tuple[str, ...] | None = None  # names from blend.GROUPS
    add: bool = False  # a layer adds to the base in place of taking it over
    fade: float = 0.2
    voice: Voice | None = None
    skip: float = 0.0  # seconds of the move's own time that have passed when it starts


def seconds_of(cue: Cue, legs: int = 2) -> float:
    if not _SLOWEST <= cue.speed <= _FASTEST:
        says = f"a move cannot play at {cue.speed:g} times its speed"
        raise refuse("bad-speed", says, f"give a speed from {_SLOWEST:g} to {_FASTEST:g}")
    return _length(cue, legs).seconds / cue.speed if cue.seconds is None else cue.seconds


def require_short_enough(cue: Cue, fps: Fraction, legs: int = 2) -> None:
    seconds = seconds_of(cue, legs)
    if cue.seconds is None and (seconds > MAX_SECONDS or seconds * fps > MAX_FRAMES):
        program = cue.move.program
        top = [block for script in program.scripts for block in script]
        with _blamed_on(cue.move):
            require_playable(seconds, fps, max(top, key=Timing(program, legs).of_block).where)
    require_playable(seconds, fps)


def chain(cues: Iterable[Cue], legs: int = 2) -> list[Cue]:
    """The cues end to end, from 0."""
    placed, now = [], 0
    for cue in cues:
        placed.append(replace(cue, start=now / TICKS))
        now += to_ticks(seconds_of(cue, legs))
    return placed


def layered(cues: Sequence[Cue], layers: Sequence[Cue], legs: int = 2) -> list[Cue]:
    """The chained cues with `layers` over them. A looping layer lasts as long as they do.

    A last move that loops goes on, in whole cycles, for as long as the layers need.
    """
    *earlier, last = chain(cues, legs)
    length = seconds_of(last, legs)
    if layers and last.seconds is None and _length(last, legs).loops:
        needed = max(seconds_of(layer, legs) for layer in layers) - last.start
        length *= max(math.ceil(needed / length - 1e-9), 1)
        last = replace(last, seconds=length)
    stretched = (
        replace(layer, seconds=last.start + length) if _length(layer, legs).loops else layer
        for layer in layers
    )
    return [*earlier, last, *stretched]


def perform(
    cues: Sequence[Cue],
    fps: Fraction | float,
    legs: int = 2,
    seconds: float | None = None,
    at_ease: bool = True,
    on_a_path: bool = False,
) -> Motion:
    """Plays the cues from 0 to the end of the last, or for `seconds`.

    Unless it is `at_ease`, the relaxed stance is left out, which leaves what each move does.
    `on_a_path`, it is the actor's path that takes a recording where it goes.
    """
    rate = frame_rate(fps)
    for cue in cues:
        require_short_enough(cue, rate, legs)
    if seconds is None:
        ends = (to_ticks(cue.start) + to_ticks(seconds_of(cue, legs)) for cue in cues)
        seconds = max(ends, default=0) / TICKS
    require_playable(seconds, rate)
    end = to_ticks(seconds)
    players = [player_of(cue, legs, end, at_ease) for cue in cues if to_ticks(cue.start) <= end]
    bases = sorted((each for each in players if each.cue.parts is None), key=lambda p: p.start)
    for base, following in pairwise(bases):
        base.until = following.start
    snaps = np.concatenate([np.zeros(0, np.int64), *(player.jumps() for player in players)])

    mixer = _Mixer(key_grid(end, rate, snaps))
    mixer.play_bases(bases, on_a_path)
    layers = [each for each in players if each.cue.parts is not None]
    for layer in layers:
        mixer.play_layer(layer, end)
    return mixer.motion(loops=len(bases) == 1 and bases[0].loops and not layers)


def _length(cue: Cue, legs: int) -> Length:
    with _blamed_on(cue.move):
        return _measured(cue.move.program, legs)


@contextmanager
def _blamed_on(move: Move) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.within(move.source or move.slug) from None


class Player:
    """A cue that is ready to be sampled, up to tick `horizon` of the performance."""

    def __init__(self, cue: Cue, legs: int, horizon: int, at_ease: bool = True) -> None:
        self.cue, self._legs, self._at_ease = cue, legs, at_ease and cue.parts is None
        self.view = starting_view(legs)
        self.loops = _length(cue, legs).loops
        self.start = to_ticks(cue.start)
        self.stop = self.start + to_ticks(seconds_of(cue, legs))
        self.until = NEVER  # when another base move takes over
        self.skip = to_ticks(cue.skip)
        own = self.skip + round((min(self.stop, horizon) - self.start) * cue.speed)
        if cue.seconds is None and self.stop <= horizon:
            own = _length(cue, legs).ticks
        self._horizon = own

    @cached_property
    def scheduled(self) -> Schedule:
        with _blamed_on(self.cue.move):
            return schedule(self.cue.move.program, self._horizon, self._legs, self.cue.voice)

    def samples(self, ticks: Ints) -> Samples:
        """As the move writes them."""
        return self._sided(self._written(ticks))

    def _written(self, ticks: Ints) -> Samples:
        own = np.round((np.minimum(ticks, self.stop) - self.start) * self.cue.speed).astype(
            np.int64
        )
        with _blamed_on(self.cue.move):
            return sample(self.scheduled, np.where(ticks >= self.stop, NEVER, own + self.skip))

    def _sided(self, samples: Samples) -> Samples:
        return mirrored(samples, self.view) if self.cue.mirror else samples

    def channels(self, ticks: Ints) -> Channels:
        settings = self.cue.move.program.values
        whole = spelt_out(self._written(ticks), settings, self._legs, self.view, self._at_ease)
        with _blamed_on(self.cue.move):
            return resolve(self._sided(whole), settings, self.view)

    def jumps(self) -> Ints:
        with _blamed_on(self.cue.move):
            own = jumps(self.scheduled) - self.skip
        own = own[own > 0]
        ticks = np.minimum(self.start + np.ceil(own / self.cue.speed).astype(np.int64), self.stop)
        ticks = ticks[ticks < self.until]
        if self.fade:
            return np.asarray(ticks)
        return np.append(ticks, [self.start] if self.cue.parts is None else [self.start, self.stop])

    @property
    def fade(self) -> int:
        fade, length = to_ticks(self.cue.fade), self.stop - self.start
        if self.cue.parts is not None:
            return min(fade, length // 2)
        return min(fade, length or fade)


class _RecordingPlayer(Player):
    """On a body of another kind, and for its traits, a recording plays as a program's angles."""

    def __init__(self, cue: Cue, legs: int, horizon: int, at_ease: bool = True) -> None:
        super().__init__(cue, legs, horizon, at_ease)
        self._cut = cut_of(cue.move.program, cue.mirror)
        self._stands = at_ease
        self._is_exact = at_ease and body_kind(legs) == body_kind(self._cut.legs)

    def _own(self, ticks: Ints) -> Ints:
        own = np.round((np.minimum(ticks, self.stop) - self.start) * self.cue.speed)
        return np.asarray(own.astype(np.int64) + self.skip)

    def samples(self, ticks: Ints) -> Samples:
        return samples_of(self._cut, self._own(ticks))

    def channels(self, ticks: Ints) -> Channels:
        cut, own = self._cut, self._own(ticks)
        side_on = bool(self.view == "side" or cut.speed.any())
        if self._is_exact:
            return exact_channels(cut, cut.at(own), side_on)
        channels = translated(cut, own, self._legs, self._stands)
        channels["facing"] = np.full(len(ticks), 90.0 * side_on)
        return channels | course_channels(cut, cut.at(own))

    def jumps(self) -> Ints:
        ends = [self.start] if self.cue.parts is None else [self.start, self.stop]
        return np.array([] if self.fade else ends, np.int64)


def player_of(cue: Cue, legs: int, horizon: int, at_ease: bool = True) -> Player:
    kind = _RecordingPlayer if cue.move.program.recording else Player
    return kind(cue, legs, horizon, at_ease)


class _Mixer:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.channels: Channels = {}
        # The share of the time before each key in which the body travels: a held pose does not.
        self._travelling = np.ones(len(grid.ticks))

    def play_bases(self, bases: list[Player], on_a_path: bool) -> None:
        previous: Channels | None = None
        gone, bearing = 0j, 0.0  # where the recordings so far have left the body
        if bases:
            self._travelling[self._span(0, bases[0].start + 1)] = 0.0
        for base in bases:
            # Where nothing comes before it, the first move's first pose holds until it starts.
            span = self._span(base.start if previous else 0, base.until)
            # A loop's end is already its next pass, so it hands over the pose just before that.
            handover = max(base.until - base.loops, base.start)
            inner = np.maximum(self.grid.ticks[span], base.start)
            ticks = np.concatenate([[base.start], inner, [handover]])
            channels = base.channels(ticks)
            travels = "gone:left" in channels
            way = channels.pop("gone:left", 0.0) - 1j * channels.pop("gone:forward", 0 * ticks)
            if travels and on_a_path:
                channels, travels = channels | turned_back(channels), False
            if previous and base.fade:
                first = {name: values[:1] for name, values in channels.items()}
                remaining = 1 - smoothstep((ticks - base.start) / base.fade)
                channels = fade_in(channels, first, previous, remaining)
            for name, values in channels.items():
                self._whole(name)[span] = values[1:-1]
            previous = {name: values[-1:] for name, values in channels.items()}
            if travels or gone or bearing:
                way = gone + way * np.exp(1j * np.radians(bearing))
                self._whole("gone:left")[span] = way.real[1:-1]
                self._whole("gone:forward")[span] = -way.imag[1:-1]
                self._whole("bearing")[span], gone = bearing, way[-1]
            if travels:  # the next move starts where this one ends, and faces as it does
                bearing += float(previous["twist:root"][0])
                previous |= turned_back(previous)
            if "speed" in channels:
                self._halt(base)
                previous["speed"] = previous["speed"] * (base.until < base.stop + _STANDSTILL)

    def _halt(self, base: Player) -> None:
        ticks, held = (
            self.grid.ticks,
            self._span(max(base.stop, 0) + 1, max(base.until, base.stop, 0) + 1),
        )
        before = ticks[held.start - 1 : held.stop - 1]
        share = (base.stop - before) / np.maximum(ticks[held] - before, 1)
        self._travelling[held] = np.clip(share, 0, 1)

    def play_layer(self, layer: Player, end: int) -> None:
        # A layer that covers either end of the performance needs no fade there.
        lasts = layer.stop >= end
        span = self._span(layer.start, NEVER if lasts else layer.stop)
        ticks = self.grid.ticks[span]
        channels = layer.channels(ticks)
        weight = np.ones(len(ticks))
        if layer.fade and layer.start > 0:
            weight *= smoothstep((ticks - layer.start) / layer.fade)
        if layer.fade and not lasts:
            weight *= smoothstep((layer.stop - ticks) / layer.fade)
        units = layered_units(layer.cue.parts or (), channels)
        channels |= aligned(channels, {name: it[span] for name, it in self.channels.items()})
        if "speed" in units:
            self._travelling[span] = 1.0
        for name in sorted(channels.keys() | self.channels.keys()):
            if unit_of(name) in units:
                base = self._whole(name)[span]
                replaced = rest_of(name) if layer.cue.add else base
                base += weight * (value_of(channels, name) - replaced)

    def motion(self, loops: bool) -> Motion:
        times = self.grid.times
        if "speed" in self.channels:
            speed = self.channels["speed"]
            steps = np.diff(times) * (speed[:-1] + speed[1:]) / 2 * self._travelling[1:]
            self.channels["travel"] = np.append(0.0, np.cumsum(steps))
        channels = {
            name: values if np.ptp(values) > 1e-12 else values[:1].copy()
            for name, values in self.channels.items()
        }
        return Motion(times, self.grid.holds, channels, loops)

    def _span(self, start: int, stop: int) -> slice:
        return slice(*np.searchsorted(self.grid.ticks, [start, stop]))

    def _whole(self, name: str) -> Floats:
        if name not in self.channels:
            self.channels[name] = np.full(len(self.grid.ticks), rest_of(name))
        return self.channels[name]
