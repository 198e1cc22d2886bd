"""Mouth shapes, word times and stress for a recording, by the best method that is at hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..arrays import Floats
from ..problems import Problem, warning
from ..suggest import quote
from .acoustics import Sound, analyse
from .aligning import is_speech, listen
from .diction import Diction, Method
from .libraries import HOW_TO_GET_SPEECH, has
from .phones import NO_WORD, Phone
from .pronouncing import knows
from .shapes import shapes_of
from .stress import words_of
from .timing import Speech, speech_from_samples
from .tones import fit_words, follow_loudness, guess_phones
from .words import Span, language_of, word_spans

_HOW: dict[Method, str] = {
    "aligned": "the words, aligned to the sound",
    "recognised": "the sounds that were recognised, with no words",
    "loudness": "the sound's loudness and tone",
}
_WRITE_IT = "write what is said, word for word, and check its language"
_NOISE_WORDS = 3  # such as "Woof, woof!", which only stand for the sound
_SLIPS = 0.15  # of the letters; a reader swallows a few short words


@dataclass(frozen=True)
class Heard:
    speech: Speech  # it has `diction`
    diction: Diction
    how: str  # the method, to follow "the lips follow"
    problems: tuple[Problem, ...] = ()  # warnings, to which the caller adds the place


def hear(samples: Floats, rate: float, text: str = "", language: str = "en") -> Heard:
    """`samples` is (samples, channels). Words that cannot be found give a warning, not an error."""
    speech, spans = speech_from_samples(samples, rate), word_spans(text)
    method: Method = "loudness"
    phones: list[Phone] = []
    pitch = None
    if speech.voice.levels.any():
        sound = analyse(samples, rate)
        method, phones, problems = _phones(sound, text, spans, language)
        pitch = sound.pitch
    if not phones:
        says = "no speech can be heard in the sound, so the mouth stays shut"
        problems = [warning("silent", says, "check that it is the right file")]
    words = words_of(phones, text, spans, speech.voice, language, pitch)
    diction = Diction(method, *shapes_of(phones, speech.seconds), words)
    how = _HOW[method]
    if method == "loudness" and any(word.last for word in words):
        how = f"the spelling of the words, fitted to {how}"
    return Heard(Speech(speech.seconds, speech.voice, diction), diction, how, tuple(problems))


def _phones(
    sound: Sound, text: str, spans: Sequence[Span], language: str
) -> tuple[Method, list[Phone], list[Problem]]:
    lack = "pocketsphinx is not installed"
    if has("pocketsphinx"):
        try:
            phones = listen(sound, text, spans, language)
        except (ImportError, OSError, RuntimeError) as error:
            lack = f"pocketsphinx failed ({error})"
        else:
            method: Method = "aligned"
            if all(each.word == NO_WORD for each in phones):
                method = "recognised"
                if not is_speech(phones, sound):
                    method, phones = "loudness", follow_loudness(sound)
                    if len(spans) <= _NOISE_WORDS:
                        return method, phones, []
            return method, phones, list(_doubts(phones, text, spans, language))
    says = f"{lack}, so the lips only roughly follow the recording"
    phones = fit_words(sound, text, spans, language) or guess_phones(sound)
    return "loudness", phones, [warning("no-recogniser", says, HOW_TO_GET_SPEECH)]


def _doubts(
    phones: list[Phone], text: str, spans: Sequence[Span], language: str
) -> Iterator[Problem]:
    instead = "so the lips follow the sound alone"
    if not spans:
        if text.strip():
            yield warning(
                "no-words", f"the text has no word that can be said, {instead}", _WRITE_IT
            )
        return
    if language_of(language) != "en" and has("piper") and not knows(language):
        says = (
            f"the language {quote(language)} is not known, so its words are read as they are spelt"
        )
        yield warning("unknown-language", says, "give its code, such as de or pt-BR")
    found = {each.word for each in phones}
    missing = [index for index in range(len(spans)) if index not in found]
    if len(missing) == len(spans):
        says = f"the words cannot be found in the recording, {instead}"
        yield warning("words-not-heard", says, f"{_WRITE_IT}, or record it with less noise")
        return
    in_a_row = [a for a, b in zip(missing, missing[2:], strict=False) if b == a + 2]
    letters = [last - first for first, last in spans]
    if in_a_row or sum(letters[index] for index in missing) > _SLIPS * sum(letters):
        first = last = (in_a_row or missing)[0]
        while last + 1 < min(len(spans), first + 6) and last + 1 not in found:
            last += 1
        says = (
            f"{len(missing)} of the {len(spans)} words cannot be found in the recording, "
            f"such as {quote(text[spans[first][0] : spans[last][1]])}"
        )
        yield warning("words-not-heard", says, _WRITE_IT)
    elif extra := [each for each in phones if each.word == NO_WORD]:
        says = f"the recording has sounds at {extra[0].start:.1f} s that are not in the text"
        yield warning("words-not-written", f"{says}, and the lips follow them too", _WRITE_IT)
