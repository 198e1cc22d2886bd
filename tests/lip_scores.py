"""A spoken passage of our own, and how close one row of mouth shapes is to another."""

import json
import wave
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from c4c_blender.engine.speech.recordings import read_wav
from c4c_blender.engine.speech.timing import speech_from_samples
from c4c_blender.engine.speech.visemes import diction_of_phones

SOUND = Path(__file__).parent / "fixtures" / "speech" / "mittens.wav"
_NOTES = json.loads(SOUND.with_suffix(".json").read_bytes())
TEXT, PHONES = _NOTES["text"], [tuple(each) for each in _NOTES["phones"]]
SAMPLES, RATE = read_wav(SOUND)
SECOND_LINE = 4.75  # in the silence before "We bought"
VOICE = speech_from_samples(SAMPLES, RATE).voice
SPOKEN = diction_of_phones(PHONES, TEXT, VOICE)  # by the voice's own times, with no listening
_NEAR = 0.04


@dataclass
class Cues:
    shapes: str
    starts: tuple[float, ...]


@dataclass
class Scores:
    closed: float  # of the other's A shapes, those with ours near
    rounded: float  # of its F shapes, those with our E or F near
    shut: float  # of its time at rest
    closed_time: float  # ours over its
    rounded_time: float

    def __str__(self):
        return ", ".join(f"{name} {value:.0%}" for name, value in vars(self).items())


def cues_of(tsv):
    times, shapes = zip(*(line.split("\t") for line in tsv.splitlines()), strict=True)
    return Cues("".join(shapes), tuple(map(float, times)))


def spans(cues, shapes):
    rows = zip(cues.shapes, cues.starts, cues.starts[1:], strict=False)
    return [(start, end) for shape, start, end in rows if shape in shapes]


def shown(cues, times):
    return np.array(list(cues.shapes))[np.searchsorted(cues.starts, times, "right") - 1]


def scores(ours, other):
    def found(wanted, shapes):
        mine = spans(ours, shapes)
        near = (
            any(a < end + _NEAR and b > start - _NEAR for a, b in mine) for start, end in wanted
        )
        return sum(near) / len(wanted)

    def time(shapes):
        return np.isin(mine, shapes).sum() / np.isin(its, shapes).sum()

    times = np.arange(0.005, other.starts[-1], 0.01)
    mine, its = shown(ours, times), shown(other, times)
    return Scores(
        found(spans(other, "A"), "A"),
        found(spans(other, "F"), "EF"),
        np.isin(mine[its == "X"], ["A", "X"]).mean(),
        time(["A"]),
        time(["E", "F"]),
    )


def said(diction, text=TEXT, stressed=False):
    words = (each for each in diction.words if each.last and (each.stress or not stressed))
    return [text[each.first : each.last] for each in words]


def assert_well_formed(diction, seconds):
    shapes, starts = diction.shapes, np.array(diction.starts)
    assert len(shapes) == len(starts) and starts[0] == 0 and shapes[-1] == "X"
    assert starts[-1] <= max(seconds, 0.01) and (np.diff(starts) > 0).all()
    for at, length in enumerate(np.diff(starts).round(3)):
        assert shapes[at] != shapes[at + 1]
        at_an_end = at == 0 or (at == len(shapes) - 2 and shapes[at] == "A")
        brief = shapes[at] == "A" or shapes[at - 1 : at + 2 : 2] == "AA"
        assert at_an_end or length >= (0.05 if brief else 0.08), (shapes, at, length)
    for word, after in zip(diction.words, diction.words[1:], strict=False):
        assert word.start <= word.beat <= word.end <= after.start + 1e-3
    beats = [each.beat for each in diction.words if each.stress]
    assert (np.diff(beats) > 0.89).all() and bool(beats) == bool(diction.words)


def write_pcm(path, samples, rate=RATE):
    with wave.open(str(path), "wb") as file:
        file.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path
