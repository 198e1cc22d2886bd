"""One line as sound: Piper speaks it, and Praat brings it to the character's pitch."""

from __future__ import annotations

import logging
import math
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import parselmouth
from piper import PiperVoice, SynthesisConfig

from ...arrays import Floats
from ...problems import refuse
from ...suggest import quote
from ..mixing import SPEECH_LEVEL, level_of
from .delivery import PACES, Delivery

Phone = tuple[str, float, float]
_PITCHES = (60.0, 500.0)  # hertz, within which a voice's pitch is looked for
_COUNTING = "1, 2, 3, 4, 5, 6, 7, 8. 21, 32, 43. 154, 265."  # any language can read this
_TALKING = 1.06  # dialogue is pitched a little above counting
_THROAT, _THROATS = 0.45, (0.84, 1.24)  # its size follows this power of the pitch, within these
_MOST_PULL = 2.0  # semitones by which a line is brought back toward its speaker's usual pitch
_UNHEARD = 0.5  # semitones; so small a change is not worth the roughness that any change adds
_BETWEEN_SENTENCES, _LEAD_IN, _SHORTEST = 0.16, 0.06, 0.7  # seconds
_IN_CHORUS = (0.5, 1.5)  # how far a line may be squeezed or stretched
_KNEE, _PEAK = 0.55, 0.8


@dataclass(frozen=True, eq=False)
class Spoken:
    samples: Floats
    rate: int
    phones: list[Phone]


def speak(text: str, model: Path, delivery: Delivery, usual: float) -> Spoken:
    """`usual` is the voice's own pitch, from `pitch_of_voice`."""
    manner = delivery.own + delivery.mood
    higher = (delivery.hertz or usual) / usual * 2 ** (delivery.own.pitch / 12)
    throat = float(np.clip(higher**_THROAT, *_THROATS))
    is_plain = abs(12 * math.log2(higher)) < _UNHEARD
    throat = 1.0 if is_plain else throat
    # A smaller throat is the sound played faster, so it is spoken that much slower.
    stretch = throat / float(np.clip(manner.pace, *PACES))
    raw = _spoken(text, model, delivery.voice, stretch)
    samples, line = raw.samples, _pitch(raw.samples, raw.rate)
    strayed = 12 * math.log2(line / usual) if line else 0.0
    pull = float(np.clip(np.sign(strayed) * max(abs(strayed) - 1, 0), -_MOST_PULL, _MOST_PULL))
    shift = 12 * math.log2(higher) + delivery.mood.pitch - pull
    length = (delivery.seconds - _LEAD_IN) * raw.rate / len(samples)
    length = float(np.clip(length, *_IN_CHORUS)) if delivery.seconds else 1 / throat
    if throat != 1 or length != 1 or manner.tune != 1 or abs(shift) > _UNHEARD:
        sound = parselmouth.Sound(samples, raw.rate)
        changes = throat, line * 2 ** (shift / 12), manner.tune, length
        with warnings.catch_warnings(action="ignore"):  # that a hiss has no pitch
            samples = parselmouth.praat.call(sound, "Change gender", *_PITCHES, *changes).values[0]
    scale, lead = len(samples) / len(raw.samples), round(_LEAD_IN * raw.rate)
    tail = max(round(_SHORTEST * raw.rate) - lead - len(samples), 0)
    phones = [(it, _LEAD_IN + a * scale, _LEAD_IN + b * scale) for it, a, b in raw.phones]
    samples = _levelled(samples, raw.rate, manner.loudness)
    return Spoken(np.pad(samples, (lead, tail)), raw.rate, phones)


def pitch_of_voice(model: Path, voice: str) -> float:
    """In hertz."""
    said = _spoken(_COUNTING, model, voice, 1.0, steady=True)
    return round(_TALKING * _pitch(said.samples, said.rate) or 160.0, 1)


@lru_cache(maxsize=4)
def _loaded(model: Path, version: int) -> PiperVoice:
    logging.getLogger("piper").setLevel(logging.ERROR)
    try:
        return PiperVoice.load(model, include_alignments=True, download_dir=model.parent)
    except Exception as error:  # JSON, protobuf and onnxruntime share no narrower one
        fix = "delete it and its .json file, and get them again"
        raise refuse("bad-voice", f"`{model}` is not a Piper voice that works", fix) from error


def _spoken(text: str, model: Path, voice: str, stretch: float, steady: bool = False) -> Spoken:
    piper = _loaded(model, model.stat().st_mtime_ns)
    noise = 0.0 if steady else None
    length, rate = piper.config.length_scale * stretch, piper.config.sample_rate
    config = SynthesisConfig(_speaker(piper, voice), length, noise, noise, normalize_audio=False)
    pieces: list[Floats] = []
    phones: list[Phone] = []
    try:
        chunks = list(piper.synthesize(text, config, include_alignments=True))
    except ImportError as error:
        says = f"the voice {voice} needs the library `{error.name}`"
        fix = "install Piper's extra for its language, such as `piper-tts[ja]`"
        raise refuse("bad-voice", says, fix) from None
    for chunk in chunks:
        pieces += [np.zeros(round(_BETWEEN_SENTENCES * stretch * rate))] * bool(pieces)
        time = sum(map(len, pieces)) / rate
        for each in chunk.phoneme_alignments or ():
            phones.append((each.phoneme, time, time := time + int(each.num_samples) / rate))
        pieces.append(chunk.audio_float_array.astype(float))
    samples = np.concatenate([*pieces, np.zeros(0 if pieces else rate // 2)])
    return Spoken(np.pad(samples, (0, max(rate // 5 - len(samples), 0))), rate, phones)


def _speaker(piper: PiperVoice, voice: str) -> int | None:
    key, _, wanted = voice.partition("#")
    names, count = piper.config.speaker_id_map, piper.config.num_speakers
    if not wanted or wanted in names:
        return names.get(wanted)
    if wanted.isdecimal() and int(wanted) < count:
        return int(wanted)
    known = f", or a name such as {', '.join(list(names)[:8])}" if names else ""
    fix = f"give a number below {count}{known}" if count > 1 else "leave out the `#`"
    raise refuse("unknown-voice", f"{key} has no speaker {quote(wanted)}", fix)


def _pitch(samples: Floats, rate: int) -> float:
    """The median, or 0 where nothing is voiced."""
    track = parselmouth.Sound(samples, rate).to_pitch(None, *_PITCHES)
    voiced = track.selected_array["frequency"][track.selected_array["frequency"] > 0]
    return float(np.median(voiced)) if len(voiced) else 0.0


def _levelled(samples: Floats, rate: int, decibels: float) -> Floats:
    """Its rare high peaks are rounded off, so that the level need not give way to them."""
    gain = SPEECH_LEVEL * 10 ** (decibels / 20) / (level_of(samples, rate) or 1.0)
    size, room = np.abs(samples * gain), _PEAK - _KNEE
    rounded = np.minimum(size, _KNEE) + room * np.tanh(np.maximum(size - _KNEE, 0) / room)
    levelled: Floats = np.sign(samples) * rounded
    return levelled
