"""Mouth shapes, word times and stress for a recording, by the best method that is at hand."""

from __future__ import annotations

from dataclasses import dataclass

from ..arrays import Floats
from ..problems import Problem, warning
from . import sphinx
from .acoustics import analyse
from .aligning import align_text
from .diction import Diction, Method
from .libraries import HOW_TO_GET_SPEECH, has
from .shapes import shapes_of
from .stress import words_of
from .timing import Speech, speech_from_samples
from .tones import guess_phones
from .words import word_spans


@dataclass(frozen=True)
class Heard:
    speech: Speech  # it has `diction`
    diction: Diction
    how: str  # the method, in words for the user
    problems: tuple[Problem, ...] = ()  # warnings, to which the caller adds the place


def hear(samples: Floats, rate: float, text: str = "", language: str = "en") -> Heard:
    """`samples` is (samples, channels). Words that cannot be found give a warning, not an error."""
    speech, sound, spans = (
        speech_from_samples(samples, rate),
        analyse(samples, rate),
        word_spans(text),
    )
    problems = []
    method: Method = "aligned"
    if not has("pocketsphinx"):
        method, phones = "loudness", guess_phones(sound)
        problems.append(
            warning("no-speech", "the lips follow only the loudness", HOW_TO_GET_SPEECH)
        )
    elif not (phones := align_text(sound, text, spans, language)):
        method = "recognised"
        phones = [each for piece in sound.pieces() for each in sphinx.recognise(sound, piece)]
    words = words_of(phones, text, spans, speech.voice, language, sound.pitch)
    diction = Diction(method, *shapes_of(phones, speech.seconds), words)
    return Heard(Speech(speech.seconds, speech.voice, diction), diction, method, tuple(problems))
