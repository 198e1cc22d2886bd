"""What a script asks of a voice, in words: "voice: cori", "deep voice", "pitch +2", "pace 120%"."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache

from ...problems import NOWHERE, Where, refuse
from ...suggest import quote
from .catalogue import published
from .delivery import PACES, PITCHES, Manner
from .words import table

_AMOUNT = re.compile(
    r"(?i)(pitch|pace|speed|rate)\s*[:=]?\s*[x×]?\s*([-+−–]?\d{1,4}(?:[.,]\d{1,3})?)"
    r"\s*(%|[x×]|st|semitones?)?"
)
_SETTING = re.compile(r"(?i)(?:pitch|pace)\s*[:= ]\s*(.+)|(.+) (?:pitch|pace)")
_VOICE_FIRST = re.compile(r"(?i)voice(?:(\s*[:=]\s*)|\s+(?:of\s+)?)(.+)")
_VOICE_LAST = re.compile(r"(?i)(?:(?:with|in|has)\s+)?(?:an?\s+)?(.+?)[ -]voiced?")
_LINKS = ("and", "very", "a", "an", "voice")


@dataclass(frozen=True)
class Wish:
    name: str = ""  # of a voice, as it was written
    kind: str = ""  # "woman", "robot": a body whose voice it is to have
    manner: Manner = field(default_factory=Manner)
    where: Where = field(default=NOWHERE, compare=False)

    def __add__(self, later: Wish) -> Wish:
        where = self.where if self.name and not later.name else later.where
        manner = self.manner + later.manner
        return Wish(later.name or self.name, later.kind or self.kind, manner, where)


@cache
def _ways() -> dict[str, Manner]:
    rows = table("ways").items()
    return {word: Manner(**manner) for words, manner in rows for word in words.split(", ")}


@cache
def _kinds() -> dict[str, str]:
    rows = table("kind words").items()
    return {word: kind for kind, words in rows for word in words.split(", ")}


def marked_wish(words: str, where: Where) -> Wish | None:
    """From words among others, which are about the voice only if they say so."""
    words = words.strip(" .")
    if found := _AMOUNT.fullmatch(words):
        return Wish(manner=_amount(found, where), where=where)
    if found := _VOICE_FIRST.fullmatch(words):
        is_named = found[1] or any(found[2] in (it.key, it.name) for it in published().values())
        return bare_wish(found[2], where) if is_named else _described(found[2], where)
    found = _VOICE_LAST.fullmatch(words) or _SETTING.fullmatch(words)
    return _described(found[found.lastindex or 1], where) if found else None


def bare_wish(words: str, where: Where) -> Wish:
    """From words that are known to be about a voice. Those that describe none name one."""
    wish = marked_wish(words, where) or _described(words, where)
    return wish or Wish(words.strip(" .\"'“”‘’"), where=where)


def manner_in(words: str) -> Manner:
    """How a line is said, from a bracket such as "whispers" or "sadly and slowly"."""
    said = re.findall(r"[a-z]+", words.lower())
    return sum((_ways()[word] for word in dict.fromkeys(said) if word in _ways()), Manner())


def _described(words: str, where: Where) -> Wish | None:
    left = [it for it in re.findall(r"[\w']+", words.lower().replace("’", "'")) if it not in _LINKS]
    wish = Wish(where=where) if left else None
    while wish and left:
        count = 2 if " ".join(left[:2]) in (*_ways(), *_kinds()) else 1
        phrase, left = " ".join(left[:count]), left[count:]
        if phrase not in _ways() and phrase not in _kinds():
            return None
        wish += Wish("", _kinds().get(phrase, ""), _ways().get(phrase, Manner()), where)
    return wish


def _amount(found: re.Match[str], where: Where) -> Manner:
    text = found[2].replace(",", ".").replace("−", "-").replace("–", "-")
    amount, is_signed = float(text), text[0] in "+-"
    if found[1].lower() == "pitch":
        if found[3] in ("%", "x", "×") or not PITCHES[0] <= amount <= PITCHES[1]:
            fix = f"give semitones from {PITCHES[0]:g} to +{PITCHES[1]:g}, as in `pitch +2`"
            raise refuse("bad-voice", f"{quote(found[0])} is not a pitch", fix, where)
        return Manner(pitch=amount)
    amount = amount / 100 + is_signed if found[3] == "%" else amount
    if not PACES[0] <= amount <= PACES[1]:
        fix = f"give {PACES[0]:g} to {PACES[1]:g} times the usual speed, as in `pace 1.2`"
        raise refuse("bad-voice", f"{quote(found[0])} is not a pace", fix, where)
    return Manner(pace=amount)
