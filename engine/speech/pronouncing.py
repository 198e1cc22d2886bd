"""How a word is said: from espeak-ng, which comes with Piper, or guessed from its letters."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby

from .libraries import has
from .phones import is_vowel, read_ipa, read_letters
from .words import language_of

Said = tuple[tuple[str, float], ...]  # each phone, and its accent

_ESPEAK_NAMES = {"en": "en-us", "zh": "cmn", "no": "nb"}
_SILENT_E = re.compile(r"(?<=[^aeiouyl])e$|(?<=[^aeiouytd])e(?=d$)")
_SYLLABLES = ("ta", "mi", "sho", "ke", "nu", "la", "shi")


@lru_cache(maxsize=20_000)
def pronounce(word: str, language: str) -> Said:
    if ipa := _ipa(word, language):
        said = tuple((each.name, each.accent) for each in read_ipa(ipa))
        if said:
            return said
    return tuple((name, 0.0) for name in spell(word))


def knows(language: str) -> bool:
    """Whether words in this language get more than a guess from their letters."""
    return _voice_for(language) is not None


@lru_cache(maxsize=20_000)
def spell(word: str) -> tuple[str, ...]:
    """A guess that is right about the lips more often than about the sound. It has a vowel."""
    letters = "".join(map(_in_letters, word.lower()))
    if len(re.findall("[aeiouy]+", letters)) > 1:
        letters = _SILENT_E.sub("", letters)
    names = [name for name, _ in groupby(read_letters(letters))]
    if len(names) > 1 and letters[0] == "y" and is_vowel(names[1]):
        names[0] = "Y"
    if not any(map(is_vowel, names)):
        names.insert(1, "AH")
    return tuple(names)


def _in_letters(character: str) -> str:
    if not character.isalnum():
        return ""
    if read_letters(base := unicodedata.normalize("NFKD", character)[0]):
        return base
    # Unicode names most letters by their sound, such as HIRAGANA LETTER MA.
    name = re.search(r"(?:LETTER|SYLLABLE|CHARACTER) .*?(\w+)$", unicodedata.name(character, ""))
    return name[1][:3].lower() if name else _SYLLABLES[ord(character) % len(_SYLLABLES)]


def _ipa(word: str, language: str) -> list[str]:
    voice, espeak = _voice_for(language), _espeak()
    if voice is None or espeak is None:
        return []
    return [symbol for sentence in espeak(voice, word) for symbol in sentence]


@cache
def _voice_for(language: str) -> str | None:
    espeak = _espeak()
    if espeak is None:
        return None
    names = (language.lower().replace("_", "-"), language_of(language))
    for voice in (_ESPEAK_NAMES.get(name, name) for name in names):
        try:
            if re.fullmatch("[a-z0-9-]{2,20}", voice) and espeak(voice, "a"):
                return voice
        except RuntimeError:  # it has no such voice
            continue
    return None


@cache
def _espeak() -> Callable[[str, str], list[list[str]]] | None:
    if not has("piper"):
        return None
    try:
        from piper.phonemize_espeak import EspeakPhonemizer

        return EspeakPhonemizer().phonemize
    except (ImportError, OSError, RuntimeError):  # a wheel for another system
        return None
