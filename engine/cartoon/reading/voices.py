"""What a script says of its voices: in a character's description, or on a "Voices:" line."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import replace

from ...files.fields import Fields
from ...problems import Where
from ...speech.voices.delivery import PACES, PITCHES, Manner
from ...speech.voices.wishes import Wish, bare_wish, marked_wish

VOICE_LABELS = ("voice", "voices")
_PART = re.compile(r"(?:[^,;]|(?<=\d),(?=\d))+")
_TRAILING = re.compile(r"(?i)\b(?:with|and) an? (?:(?!with |and )[\w'’-]+ ){1,3}voice\W*$")
_ENTRY = re.compile(r"\s*(?:and )?([^,;()=:]+?)\s*(?:\(([^()]+)\)|[=:]([^,;()=]+))[\s.]*(?:[,;]|$)")


def split_wish(description: str, where: Where) -> tuple[str, Wish]:
    """The description with blanks for the words about the voice, and what those ask for."""
    wish = Wish()
    for part in _PART.finditer(description):
        trailing = _TRAILING.search(description, *part.span())
        for start in (part.start(), *([trailing.start()] if trailing else ())):
            words = description[start : part.end()]
            if found := marked_wish(words, _along(where, part.end() - len(words.lstrip()))):
                wish += found
                description = description[:start].ljust(part.end()) + description[part.end() :]
                break
    return description, wish


def wish_in(words: str, where: Where) -> Wish:
    """From words that are all about a voice."""
    parts = (part for part in _PART.findall(words) if part.strip())
    return sum((bare_wish(part.strip(), where) for part in parts), Wish())


def listed_wishes(text: str, where: Where, names: Container[str]) -> list[tuple[str, Wish]]:
    """From "Ann (cori), Bo = deep". Any other text gives none, as a voice may be speaking it."""
    entries = list(_ENTRY.finditer(text))
    if sum(len(it[0]) for it in entries) < len(text) or any(it[1] not in names for it in entries):
        return []
    return [(it[1], wish_in(it[2] or it[3], _along(where, it.start(1)))) for it in entries]


def json_wish(fields: Fields, name: str = "voice") -> Wish:
    """From a text, or from an object with a name, a pitch and a pace."""
    if not isinstance(fields.raw(name), dict):
        return wish_in(fields.text(name) or "", fields.at(name))
    voice = fields.child(name).only("name", "pitch", "pace")
    return wish_in(voice.text("name") or "", voice.where) + json_manner(voice)


def json_manner(fields: Fields) -> Wish:
    pitch = fields.number("pitch", low=PITCHES[0], high=PITCHES[1])
    pace = fields.number("pace", low=PACES[0], high=PACES[1])
    return Wish(manner=Manner(pitch or 0.0, pace or 1.0), where=fields.where)


def _along(where: Where, letters: int) -> Where:
    return replace(where, column=where.column + letters) if where.line else where
