"""Reads the cast as people list it: "Ann (girl), Bo the dog" or "- Cy, a tall man"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from ....cast.describing.naming import (
    body_called,
    describing_words,
    is_a_name,
    is_all_description,
    is_mostly_description,
)
from ....cast.describing.terms import terms_of
from ....problems import Where
from ....speech.voices.wishes import Wish, marked_wish
from ...model import NARRATOR
from .. import vocabulary as english
from ..builder import RIG_SUFFIXES, CartoonBuilder, clean_text, key_of
from ..settings import is_only_a_setting
from ..voices import VOICE_LABELS, listed_wishes, split_wish
from .lines import BRACKETED, ScriptLine, heading_of, is_a_section, labelled
from .speech import is_narrator, names_in

_RIG = re.compile(
    r"(?i)(?<![^,;])\s*+(?:rig\s*[:= ]\s*)?"
    rf"([^,;#]*(?:{'|'.join(map(re.escape, RIG_SUFFIXES))})[\"' ]*)(?:#([^,;]*))?(?![^,;])"
)
_PIECE = re.compile(
    rf"((?:(?!\s(?:and|&|/)\s)(?:[^,;，、،؛()\[\]]|(?<=\d),(?=\d)))+)(?:\(({BRACKETED})\)?)?"
)
_AND = re.compile(r"\s*(?:(?:and|&|/)\s+)?")
_THEN_A_DESCRIPTION = re.compile(
    r"\s*[:=–—]\s*|\s+-+\s+|\s+is\s+(?=an?\s|the\s)|\s+(?=(?:the|an?)\s)"
)
_OWNED = re.compile(r"(?:his|her|their)\s+")
_SAYS_WHAT = re.compile(r"(?:\S+['’]s|An?|The|His|Her|Their) [a-z]")
_WHAT_THEN_WHO = re.compile(
    r"((?:his|her|their|my|our|an?)(?: [a-z-]+){1,4}?)(?: called| named)? (\w+)"
)
_STARTS_A_SCENE = re.compile(r"(?:INT|EXT|FADE)\b|(?i:scene|act) \w+\b(?! *\()")
_PLURAL = re.compile(
    rf" *(?:(two|three|both|twin) )?((?:[a-z]+ ){{0,3}}(?:{'|'.join(english.PLURALS)}))\.? *"
)
_COLUMN_NAMES = ("name", "character", "role")
_INTRODUCED = re.compile(rf"\s*\[\s*([^\W\d][^:,;()\[\]]{{0,60}}?)\s*\(({BRACKETED})\)")
_DESCRIBED_SPEAKER = re.compile(rf"\s*([^\W\d][^:,;()\[\]]{{0,60}}?)\s*\(({BRACKETED})\)(?=\s*:)")


@dataclass
class _Entry:
    name: str
    start: int
    details: tuple[int, int] | None = None  # where its description is in the line
    in_brackets: bool = False
    full_name: str = ""  # "Rex the dog", which it also answers to


def add_member(
    builder: CartoonBuilder, name: str, details: str, where: Where, inside: Where
) -> str:
    details, wish = split_wish(details, inside)
    builder.wish_for(name, wish)
    rig = _RIG.search(details)
    words = details.replace(rig[0], " " * len(rig[0]), 1) if rig else details
    reading = builder.describe(words, inside, "" if rig else name)
    member = builder.member(name, reading, where)
    if rig:
        file, armature = builder.file(rig[1], RIG_SUFFIXES, where), (rig[2] or "").strip()
        member = builder.with_rig(member, file, armature or None, reading)
    return builder.add(member)


def _narrators_wish(details: str, where: Where) -> Wish:
    """A narrator has no body, so "old man" is about the voice too."""
    rest, wish = split_wish(details, where)
    described = (marked_wish(f"{part.strip()} voice", where) for part in rest.split(","))
    return sum(filter(None, described), wish)


def read_voices(line: ScriptLine, speakers: set[str], builder: CartoonBuilder) -> bool:
    """Whether it is a line such as "Voices: Ann (cori)". `speakers` has the keys of all labels."""
    found = labelled(line)
    if not found or key_of(found[1]) not in VOICE_LABELS:
        return False
    names = [it.strip() for it in re.split(r"[,;()=:]|\band\b", found[3])]
    names = [it for it in names if key_of(it) in speakers or builder.known(it) or is_narrator(it)]
    wishes = None
    with builder.noting():
        wishes = listed_wishes(found[3], line.at(found.start(3)), names)
    for name, wish in wishes or ():
        builder.wish_for(NARRATOR if is_narrator(name) and not builder.known(name) else name, wish)
    return wishes != []


def _without_columns(line: ScriptLine) -> str:
    """A row of a table, with tabs or bars, as "Name: description", letter for letter."""
    start, end = len(line.marked) - len(line.marked.lstrip(" |")), len(line.marked.rstrip(" |"))
    rules = [at for at in range(start, end) if line.text[at] in "\t|"]
    letters = [" " if letter == "|" else letter for letter in line.marked]
    for at in rules if ":" not in line.marked and "(" not in line.marked else ():
        letters[at] = ":" if at == rules[0] else " " if letters[at - 1] in ":," else ","
    return "".join(letters)


def pieces_of(text: str, start: int) -> Iterator[tuple[str, int, re.Match[str]]]:
    """What stands between commas and "and", where it starts, and its match with any brackets."""
    for piece in _PIECE.finditer(text, start):
        skipped = _AND.match(piece[1])
        at = piece.start(1) + (skipped.end() if skipped else 0)
        yield text[at : piece.end(1)].rstrip(". "), at, piece


def _set_apart(lines: Sequence[ScriptLine]) -> Iterator[int]:
    """The lines of a paragraph under "Cast:" that has each name once, whatever it says of them."""
    runs = groupby(enumerate(lines), lambda each: each[1].number - each[0])
    paragraphs = [[line for _, line in run] for _, run in runs]
    is_due = False
    for paragraph in paragraphs[:-1]:
        found = [labelled(line) for line in paragraph]
        opens = [bool(it and heading_of(it[1]) == "cast" and not it[3]) for it in found]
        start = opens.index(True) + 1 if any(opens) else 0
        names = {it[1] for it in found[start:] if it and it[3]}
        if (start or is_due) and len(names) == len(found) - start > 1:
            yield from (line.number for line in paragraph[start:])
        is_due = opens[-1]


def _share_a_plural(entries: list[_Entry], text: str) -> None:
    """Both are described in "Tom and Mia, two children"."""
    for at, entry in enumerate(entries):
        if entry.details and (plural := _PLURAL.fullmatch(text, *entry.details)):
            entry.details = plural.span(2)
            for other in entries[max(at - (2 if plural[1] == "three" else 1), 0) : at]:
                other.details = other.details or entry.details


class CastReader:
    def __init__(self, builder: CartoonBuilder, lines: Sequence[ScriptLine]) -> None:
        self.builder = builder
        self._set_apart = set(_set_apart(lines))
        self._labels: set[str] = set()
        self._actors: set[str] = set()  # the first words of directions
        for line in lines:
            if found := labelled(line):
                self._labels.add(key_of(found[1]))
            elif line.marked.lstrip().startswith("["):
                words = key_of(line.marked.lstrip(" [")[:80]).split()
                self._actors |= {" ".join(words[:count]) for count in (1, 2)}

    def is_listed(self, line: ScriptLine) -> bool:
        """Whether a line under a bare "Cast:" is one of the cast, and not yet the script."""
        found, text = labelled(line), line.marked.strip()
        if not found:
            starts = _STARTS_A_SCENE.match(text) or is_only_a_setting(text) or is_a_section(text)
            starts = starts and key_of(text) not in self._labels
            return not (text[0] in "[(" or self.builder.known(text) or starts or self._tells(text))
        if heading_of(found[1]) or self.builder.known(found[1]) or re.search("[!?]", found[3]):
            return False
        if line.number in self._set_apart:
            return True
        is_an_item = line.at().column > 1 and (found[3][:1].islower() or describing_words(found[3]))
        return bool(is_an_item or is_mostly_description(found[3]) or _RIG.search(found[3]))

    def _tells(self, text: str) -> bool:
        """As "Ann walks in" and "The kitchen is quiet." do, and "Bo is a dog" does not."""
        first, *rest = re.split(r"[,(:–—|]| - | is (?:an?|the|his|her|\S+['’]s) ", text)[
            0
        ].split() or [""]
        if not rest or not rest[0].islower() or rest[0] in ("the", "a", "an", "and"):
            return False
        is_a_sentence = text.endswith(".") and len(rest) > 2 and not is_mostly_description(text)
        return bool(self.builder.known(first) or is_a_sentence)

    def read(self, line: ScriptLine, start: int, is_one_a_line: bool = False) -> None:
        text = _without_columns(line) if is_one_a_line else line.marked
        for entry in self._entries(text, start, is_one_a_line):
            name = key_of(entry.name)
            is_the_writer = name == "me" and name not in self._labels  # who has a name of their own
            is_a_voice = (is_narrator(name) or is_the_writer) and name not in self._actors
            first, last = entry.details or (0, 0)
            details = text[first:last]
            if is_a_voice and is_narrator(name):
                with self.builder.noting():
                    self.builder.wish_for(NARRATOR, _narrators_wish(details, line.at(first)))
            if is_a_voice or (text != line.marked and name in _COLUMN_NAMES):
                continue
            details = details if entry.in_brackets else re.sub(r"[()]", ",", details)
            where = line.at(entry.start)
            with self.builder.noting():
                name = clean_text(entry.name, where)
                key = add_member(self.builder, name, details, where, line.at(first))
                self.builder.alias(entry.full_name or entry.name, key)
                self.builder.cast_is_given = True

    def _entries(self, text: str, start: int, is_one_a_line: bool) -> list[_Entry]:
        entries: list[_Entry] = []
        pieces = [each for each in pieces_of(text, start) if each[0].strip(" -–—:")]
        bodies = [words.islower() and body_called(words) for words, _, _ in pieces]
        lists_bodies = any(map(all, pairwise(bodies)))  # as "Ann, dog, cat" does
        for words, at, piece in pieces:
            after_and = text[max(at - 8, 0) : at].rstrip().endswith((" and", " &"))
            is_another = after_and and not (entries and entries[-1].details)
            is_another |= lists_bodies and bool(body_called(words)) and not is_one_a_line
            # "Rex, her dog" is one entry, once there is somebody for "her" to be.
            is_another |= len(self.builder.cast) + len(entries) < 2 and bool(_OWNED.match(words))
            last = entries[-1] if entries and not is_another else None
            if last and self._describes(words, last, is_one_a_line, piece[2] is not None):
                last.details = (last.details[0] if last.details else at, piece.end())
                last.in_brackets = False
            else:
                entries.append(self._entry(words, at, piece))
        _share_a_plural(entries, text)
        return entries

    def _describes(self, words: str, last: _Entry, is_one_a_line: bool, is_described: bool) -> bool:
        """Whether these words are about the name before them, as in "Rex, the family dog"."""
        key = key_of(words)
        if key in self._labels or last.name[0].islower():
            return False
        is_a_name = not (words[0].islower() or words[0].isdigit() or words[0] in "-–—:")
        if is_one_a_line:
            may_describe = _SAYS_WHAT.match(words) or (is_all_description(words) and last.start > 0)
            return not is_a_name or bool(may_describe and key not in self._actors)
        if plural := _PLURAL.fullmatch(words):  # "Mum, the kids" are not one
            return bool(plural[1]) and not last.details
        if is_a_name or last.in_brackets or is_described or key in self._actors:
            return words[0] in "-–—:"
        return bool(re.match(r"(an?|the)\s", key) or last.details or is_mostly_description(words))

    def _entry(self, words: str, at: int, piece: re.Match[str]) -> _Entry:
        brackets = piece.span(2) if piece[2] is not None else None
        if key_of(words) in self._labels:
            return _Entry(words, at, brackets, in_brackets=brackets is not None)
        found = _WHAT_THEN_WHO.fullmatch(words)  # "his dog Rex"
        is_named = found and (
            found[2][0].isupper() or (found[2] in self._labels and not body_called(found[2]))
        )
        if found and is_named and not brackets:
            return _Entry(found[2], at + found.start(2), (at, at + found.end(1)))
        if found := _OWNED.match(words) or re.match(r"an?\s+", words):
            words, at = words[found.end() :], at + found.end()
        split = _THEN_A_DESCRIPTION.search(words, 1)
        rest = words[split.end() :] if split else ""
        is_marked = split is not None and bool(split[0].strip())
        says_what = rest.islower() or is_all_description(rest.partition(" ")[2])
        if split and (is_marked or says_what) and not re.match(r"[\\/]", rest):
            details = (at + split.end(), piece.end())
            return _Entry(words[: split.start()], at, details, full_name="" if is_marked else words)
        return _Entry(words, at, brackets, in_brackets=brackets is not None)

    def _described_speaker(self, line: ScriptLine) -> re.Match[str] | None:
        """As in "Ann (woman, 30s): Hello". Brackets with no body or age say how it is spoken."""
        found = _DESCRIBED_SPEAKER.match(line.marked)
        if not found or heading_of(found[1]) or names_in(found[1], self.builder) != [found[1]]:
            return None
        terms = terms_of(found[2])
        is_aged = re.search(r"\b[2-9]0s\b|\baged? \d|\byears? old", found[2])
        return found if is_aged or any(it.is_someone for it in terms) else None

    def introduce(self, line: ScriptLine) -> str | None:
        """Casts someone new, as in "[Mum (woman) enters]", and gives the line without that."""
        found = _INTRODUCED.match(line.marked) or self._described_speaker(line)
        if not found or self.builder.known(found[1]) or not is_a_name(found[1]):
            return None
        if not is_all_description(found[2]):
            return None
        where, inside = line.at(found.start(1)), line.at(found.start(2))
        add_member(self.builder, clean_text(found[1], where), found[2], where, inside)
        rest = line.marked[found.end() :]
        end = found.end(1) if rest.strip(" .]") else found.start(1)
        return line.marked[:end].ljust(found.end()) + rest
