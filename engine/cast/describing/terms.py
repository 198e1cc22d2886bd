"""A description cut into terms: the longest phrases that mean something, and unknown words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from ...files.typography import DASHES, INVISIBLE
from .measures import measure_at
from .vocabulary import WORD, Meaning, meanings, phrase_of

_PLAIN = str.maketrans("’‘′´`“”″、،", "'''''\"\"\",,") | dict.fromkeys(map(ord, DASHES), "-")
_PLAIN |= dict.fromkeys(map(ord, INVISIBLE), " ")
_ID = re.compile(r"\bc4c:(?:\w+:)?")  # as in c4c:char:dog
_HEX = re.compile(r"#(?:[0-9a-f]{3}){1,2}\b|(?=[a-f]*[0-9])[0-9a-f]{6}\b|[a-f][0-9]{2}\b")
_MARK = re.compile(r"(?P<comma>[,;.!?/|()\[\]\n]|(?<=\s)-+(?=\s))|(?P<colon>[:=])|(?P<and>[&+])")
_UNKNOWN = re.compile(rf"[0-9]+[.,][0-9]+|#?{WORD.pattern}|[^\x00-\x7f\s]")
_NEXT_WORD = re.compile(rf"[ \t_-]*({WORD.pattern})")
_MOST_WORDS = 4


@dataclass(frozen=True)
class Term:
    start: int
    end: int
    phrase: str
    means: Meaning

    @property
    def is_unknown(self) -> bool:
        return self.means == Meaning()

    @property
    def is_someone(self) -> bool:
        return bool(self.means.body) or self.means.look is not None

    @property
    def is_thing(self) -> bool:
        return bool(self.means.garment or self.means.part)


def terms_of(text: str, slots: Collection[str] = ()) -> list[Term]:
    """`slots` are those of a user's own body, which may have any names."""
    known = {**{phrase_of(slot): Meaning(part=slot) for slot in slots}, **meanings()}
    plain = "".join(map(_plain, text.translate(_PLAIN)))
    return _joined(list(_scan(_ID.sub(lambda found: " " * len(found[0]), plain), known)))


def _plain(letter: str) -> str:
    """One letter for one, so that columns hold."""
    plain = unicodedata.normalize("NFKC", letter).lower()
    return plain if len(plain) == 1 else letter


def _scan(text: str, known: Mapping[str, Meaning]) -> Iterator[Term]:
    at = 0
    while at < len(text):
        term = None if text[at].isspace() else _term_at(text, at, known)
        if term:
            yield term
        at = term.end if term else at + 1


def _term_at(text: str, at: int, known: Mapping[str, Meaning]) -> Term | None:
    if measured := measure_at(text, at):
        return Term(at, measured[1], text[at : measured[1]], Meaning(setting=measured[0]))
    if found := _HEX.match(text, at):
        return Term(at, found.end(), "#" + found[0].lstrip("#"), Meaning(colour=True))
    if found := _MARK.match(text, at):
        return Term(at, found.end(), found[0], Meaning(role=str(found.lastgroup)))
    if not (found := _UNKNOWN.match(text, at)):
        return None
    is_owner = found[0].endswith("'s")  # "Mia's dog"
    term = Term(at, found.end(), found[0], Meaning(role="filler" if is_owner else ""))
    words: list[str] = []
    while len(words) < _MOST_WORDS and (found := _NEXT_WORD.match(text, at)):
        words.append(found[1])
        at = found.end()
        if (phrase := " ".join(words)) in known:
            term = Term(term.start, at, phrase, known[phrase])
    return term


def _joined(terms: list[Term]) -> list[Term]:
    """Finds the garments whose words have a colour between them: "long white beard"."""
    for index in reversed(range(len(terms))):
        rest = (n for n in range(index + 1, len(terms)) if not terms[n].means.colour)
        last = next(rest, index + 1)
        if last > index + 1 and not terms[index].means.colour:
            phrase = f"{terms[index].phrase} {terms[last].phrase}"
            means = meanings().get(phrase, Meaning())
            if means.garment and terms[last].means.garment:
                terms[last] = replace(terms[last], phrase=phrase, means=means)
                del terms[index]
    return terms
