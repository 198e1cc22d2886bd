"""Puts plain verbs in place of idioms: "goes to bed", and "gives Bo a big hug"."""

from __future__ import annotations

from .. import vocabulary as english
from ..builder import CartoonBuilder
from . import verbs
from .mentions import is_adverb, read_mention

_LIGHT_VERBS = english.listed("light verbs")
_AS_VERBS: dict[str, str] = english.meanings("acts as verbs")
_INDEFINITE = ("a", "an", "another")
_PAUSES = ("pause", "beat", "silence")
_MOST_ADJECTIVES = 2


def reworded(words: list[str], verb: str, count: int, builder: CartoonBuilder) -> list[str] | None:
    """The words start with `verb`, which takes `count` of them. None if they are plain already."""
    if verb in verbs.IDIOMS:
        return [*verbs.IDIOMS[verb].split(), *words[count:]]
    start = english.match(words, _LIGHT_VERBS)[1]
    whom = _indirect_object(words[start:], builder) if start and words[start:] else 0
    article = start + whom
    if not words[article:] or words[article].lower() not in _INDEFINITE:
        return None
    for at in range(article + 1, min(article + 2 + _MOST_ADJECTIVES, len(words))):
        act, length = english.match(words[at:], verbs.ACTS, inflected=False)
        rest = words[at + length :]
        if act and at + length > count and not _goes_on(rest, builder):  # not "a skip rope"
            moods = [word for word in words[article + 1 : at] if word.lower() in english.LOOK_WORDS]
            moods += ["for", "2", "seconds"] * (act in _PAUSES and "long" in words[:at])
            toward = ["at", *words[start:article]] if whom else []
            return [*_AS_VERBS.get(act, act).split(), *toward, *moods, *rest]
        if words[at].lower() in english.PREPOSITIONS:
            break
    return None


def _indirect_object(words: list[str], builder: CartoonBuilder) -> int:
    if words[0].lower() in _INDEFINITE:
        return 0
    mention, count = read_mention(words, builder)
    kinds = ("character", "pronoun", "each other", "viewer", "everyone", "thing", "it")
    return count if mention and mention.kind in kinds else 0


def _goes_on(words: list[str], builder: CartoonBuilder) -> bool:
    return bool(words and read_mention(words[:1], builder)[0] and not is_adverb(words[0]))
