"""A line's text as a voice is to read it."""

from __future__ import annotations

import re
import unicodedata

from .catalogue import family_of
from .words import table

_SOFT_STOPS = re.compile(r"\s*(?:…|\.{2,}|[—–]|--+|\s-\s|[()\[\]{}])\s*")
_NEVER_READ = "*_~^|\\<>`"
_WORD = re.compile(r"([^\W\d_]+(?:['’][^\W\d_]+)*)(\.(?=\s+\w))?")
_DRAWN_OUT = re.compile(r"([^\W\d_])\1{2,}")
_NUMERAL = re.compile(r"[IVX]+")
_LONGEST_INITIALS = 4


def sayable(text: str, language: str) -> str:
    """Empty where there is no word to say. Piper would take "[[" for the start of phonemes."""
    family = family_of(language)
    letters = (" " if _is_a_picture(it) or it in _NEVER_READ else it for it in text)
    text = _SOFT_STOPS.sub(", ", "".join(letters)).replace("’", "'")
    respelt = table("said as").get(family, {})
    plain = table("not initials").get(family, "").split(", ")

    def said(found: re.Match[str]) -> str:
        word, dot = found[1], found[2] or ""
        if _NUMERAL.fullmatch(word):
            return found[0]
        short = _DRAWN_OUT.sub(r"\1\1\1", word.lower())
        if short in respelt and not text[: found.start()].rstrip()[-1:].isdigit():
            is_a_title = word.istitle() and len(respelt[short]) > len(short) + 3
            return str(respelt[short]) + dot * (not is_a_title and short != "ms")
        is_loud = word.isupper() and (len(word) > _LONGEST_INITIALS or word.lower() in plain)
        return _DRAWN_OUT.sub(r"\1\1", word.lower() if is_loud else word) + dot

    text = " ".join(_WORD.sub(said, text).split())
    text = re.sub(r"([,.!?;:])(?:\s*,)+", r"\1", re.sub(r",\s*(?=[.!?])", "", text)).lstrip(",. ")
    return text if any(letter.isalnum() for letter in text) else ""


def _is_a_picture(letter: str) -> bool:
    kind = unicodedata.category(letter)
    return (kind in ("So", "Sk", "Co", "Cn") and letter not in "°©®") or letter in "\ufe0f\u200b"


def is_in_another_alphabet(text: str) -> bool:
    """Than the Latin one, so that an English voice would spell it out."""
    names = [unicodedata.name(letter, "") for letter in text if letter.isalpha()]
    return 2 * sum(name.startswith("LATIN") for name in names) < len(names)
