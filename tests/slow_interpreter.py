"""A slow, obvious interpreter: threads that run block by block, with exact fractions for time."""

import math
from fractions import Fraction

import numpy as np

from c4c_blender.engine.language import program as blocks
from c4c_blender.engine.language.channels import CHANNELS
from c4c_blender.engine.language.formula import Call, Formula
from c4c_blender.engine.playback.voice import loudness


def clamp(value, low, high):
    return min(max(value, low), high)


def smoothstep(u):
    u = clamp(u, 0, 1)
    return 3 * u**2 - 2 * u**3


EASES = {
    None: smoothstep,
    "smooth": smoothstep,
    "linear": lambda u: u,
    "in": lambda u: u**2,
    "out": lambda u: math.sin(u * math.pi / 2),
    "in-reversed": lambda u: 2 * u - u**2,
    "anticipate": lambda u: 2.70158 * u**3 - 1.70158 * u**2,
    "overshoot": lambda u: 1 - EASES["anticipate"](1 - u),
}
WAVES = {
    "sin": lambda p: math.sin(2 * math.pi * p),
    "abssin": lambda p: abs(math.sin(2 * math.pi * p)),
    "pulse": lambda p: math.sin(math.pi * p) ** 2,
    "triangle": lambda p: float(np.interp(p % 1, [0, 0.25, 0.75, 1], [0, 1, -1, 0])),
}
CALLS = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "neg": lambda a: -a,
    "<": lambda a, b: a < b,
    ">": lambda a, b: a > b,
    "==": lambda a, b: a == b,
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "not": lambda a: not a,
    **{each.__name__: each for each in (math.sin, math.cos, math.sqrt, abs, min, max, pow)},
    **{each.__name__: each for each in (clamp, smoothstep)},
}


def calculate(node, names):
    if isinstance(node, Formula):
        return calculate(node.tree, names)
    if isinstance(node, Call):
        return CALLS[node.name](*(calculate(each, names) for each in node.arguments))
    return names[node] if isinstance(node, str) else node


class Interpreter:
    """Plays a program until `horizon`, and notes each write and layer as it runs."""

    def __init__(self, program, horizon):
        self.names = {"pi": math.pi, "legs": 2, **program.values}
        self.horizon = horizon
        self.notes = []
        self.end = max(self.run(script, Fraction(0), math.inf, None) for script in program.scripts)
        if self.end == 0:
            self.end = math.inf
        self.notes.sort(key=lambda note: note[0])

    def seconds(self, value):
        return Fraction(calculate(value, self.names)).limit_denominator(10_000)

    def value(self, value, now, origin):
        loud = loudness(None, np.array([float(now)]))[0]
        live = {"t": float(now), "local": float(now - origin), "loud": loud}
        return calculate(value, {**self.names, **live})

    def run(self, body, now, stop, origin):
        for block in body:
            if now == math.inf:
                break
            now = self.step(block, now, stop, origin)
        return now

    def step(self, block, now, stop, origin):
        match block:
            case blocks.Wait():
                return now + self.seconds(block.seconds)
            case blocks.Together():
                return max(self.run(branch, now, stop, origin) for branch in block.branches)
            case blocks.If():
                chosen = block.body if calculate(block.condition, self.names) else block.otherwise
                return self.run(chosen, now, stop, origin)
            case blocks.Repeat():
                return self.run(block.body * int(self.seconds(block.times)), now, stop, origin)
            case blocks.Forever():
                while now <= self.horizon:
                    now = self.run(block.body, now, stop, origin)
                return math.inf
            case blocks.For():
                end, before = now + self.seconds(block.seconds), len(self.notes)
                if self.run(block.body, now, min(stop, end), now) > end:
                    self.notes[before:] = [note for note in self.notes[before:] if note[0] < end]
                return end
        self.notes.append((now, block, stop, now if origin is None else origin))
        return now + self.seconds(block.over) if isinstance(block, blocks.Ramp) else now

    def at(self, moment):
        """The value of every channel that has been written by then, with the view and the look."""
        moment = min(moment, self.end)
        bases, added, words = {}, {}, {"view": "", "look": "", "strength": 0}

        def base(key, when):
            return bases[key](when) if key in bases else CHANNELS[key].rest

        for start, block, stop, origin in self.notes:
            if start > moment:
                break
            if isinstance(block, blocks.Set | blocks.Ramp):
                for key, value in block.to:
                    target = self.value(value, start, origin)
                    bases[key] = self.glide(block, start, stop, base(key, start), target)
            elif isinstance(block, blocks.View):
                words["view"] = block.view
            elif isinstance(block, blocks.Look):
                words["look"] = block.look
                given = 1 if block.strength is None else self.value(block.strength, start, origin)
                words["strength"] = min(max(given, 0), 1)
            elif moment < stop:
                for key, amount in self.layer(block, start, origin, moment):
                    added[key] = added.get(key, 0) + amount
        return {key: base(key, moment) + added.get(key, 0) for key in {*bases, *added}}, words

    def glide(self, block, start, stop, source, target):
        over = self.seconds(block.over) if isinstance(block, blocks.Ramp) else 0
        if over == 0:
            return lambda when: target
        ease = EASES[block.ease]
        return lambda when: (
            source + (target - source) * ease(float(min((min(when, stop) - start) / over, 1)))
        )

    def layer(self, block, start, origin, moment):
        if isinstance(block, blocks.Follow):
            return [(block.channel, self.value(block.value, moment, origin))]
        periods = float((moment - start) / self.seconds(block.every)) + (block.phase or 0)
        amount = self.value(block.amp, moment, origin) * WAVES[block.shape](periods)
        return [(key, amount) for key in block.channels]
