"""Reads the cast as people list it: "Ann (girl), Bo the dog" or "- Cy, a tall man"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...cast.describing.naming import is_a_name, is_all_description, is_mostly_description
from ...problems import Where
from .builder import RIG_SUFFIXES, CartoonBuilder, clean_text, key_of
from .script_lines import BRACKETED, ScriptLine, heading_of, labelled
from .speech import is_narrator

_RIG = re.compile(
    r"(?i)(?<![^,;])\s*+(?:rig\s*[:= ]\s*)?"
    rf"([^,;#]*(?:{'|'.join(map(re.escape, RIG_SUFFIXES))})[\"' ]*)(?:#([^,;]*))?(?![^,;])"
)
_PIECE = re.compile(
    rf"((?:(?!\s(?:and|&)\s)(?:[^,;，、،؛()\[\]]|(?<=\d),(?=\d)))+)(?:\(({BRACKETED})\)?)?"
)
_AND = re.compile(r"\s*(?:(?:and|&)\s+)?")
_THEN_A_DESCRIPTION = re.compile(
    r"\s*[:=–—]\s*|\s+-+\s+|\s+is\s+(?=an?\s|the\s)|\s+(?=(?:the|an?)\s)"
)
_INTRODUCED = re.compile(rf"\s*\[\s*([^\W\d][^:,;()\[\]]{{0,60}}?)\s*\(({BRACKETED})\)")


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
    rig = _RIG.search(details)
    words = details.replace(rig[0], " " * len(rig[0]), 1) if rig else details
    reading = builder.describe(words, inside, "" if rig else name)
    member = builder.member(name, reading, where)
    if rig:
        file, armature = builder.file(rig[1], RIG_SUFFIXES, where), (rig[2] or "").strip()
        member = builder.with_rig(member, file, armature or None, reading)
    return builder.add(member)


def pieces_of(text: str, start: int) -> Iterator[tuple[str, int, re.Match[str]]]:
    """What stands between commas and "and", where it starts, and its match with any brackets."""
    for piece in _PIECE.finditer(text, start):
        skipped = _AND.match(piece[1])
        at = piece.start(1) + (skipped.end() if skipped else 0)
        yield text[at : piece.end(1)].rstrip(". "), at, piece


class CastReader:
    def __init__(self, builder: CartoonBuilder, lines: Iterable[ScriptLine]) -> None:
        self.builder = builder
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
            return (
                text[0] not in "[("
                and not self.builder.known(text)
                and not re.match(r"(INT|EXT)\b", text)
            )
        if heading_of(found[1]) or (self.builder.known(found[1]) or re.search("[!?]", found[3])):
            return False
        is_an_item = line.at().column > 1 and found[3][:1].islower()
        return is_an_item or is_mostly_description(found[3]) or bool(_RIG.search(found[3]))

    def read(self, line: ScriptLine, start: int, is_one_a_line: bool = False) -> None:
        for entry in self._entries(line.marked, start, is_one_a_line):
            if is_narrator(entry.name) and key_of(entry.name) not in self._actors:
                continue
            first, last = entry.details or (0, 0)
            details = (
                re.sub(r"[()]", ",", line.marked[first:last])
                if not entry.in_brackets
                else line.marked[first:last]
            )
            where = line.at(entry.start)
            with self.builder.noting():
                key = add_member(
                    self.builder, clean_text(entry.name, where), details, where, line.at(first)
                )
                self.builder.alias(entry.full_name or entry.name, key)
                self.builder.cast_is_given = True

    def _entries(self, text: str, start: int, is_one_a_line: bool) -> list[_Entry]:
        entries: list[_Entry] = []
        for words, at, piece in pieces_of(text, start):
            last = entries[-1] if entries else None
            after_and = at > piece.start(1) and text[piece.start(1) : at].strip() != ""
            after_and = after_and or text[:at].rstrip().endswith((" and", " &"))
            if not words.strip(" -–—:"):
                continue
            if last and self._describes(
                words, last, after_and, is_one_a_line, piece[2] is not None
            ):
                last.details = (last.details[0] if last.details else at, piece.end())
                last.in_brackets = False
            else:
                entries.append(self._entry(words, at, piece))
        return entries

    def _describes(
        self, words: str, last: _Entry, after_and: bool, is_one_a_line: bool, has_brackets: bool
    ) -> bool:
        """Whether these words are about the name before them, as in "Rex, the family dog"."""
        key = key_of(words)
        if key in self._labels or last.name[0].islower() or (after_and and not last.details):
            return False
        if words[0] in "-–—:":
            return True
        if not (words[0].islower() or words[0].isdigit()):
            return is_one_a_line and bool(re.match(r"\S+['’]s\s+[a-z]|An? [a-z]|The [a-z]", words))
        if is_one_a_line:
            return True
        is_open = not last.in_brackets and not has_brackets and key not in self._actors
        return is_open and bool(
            re.match(r"(an?|the)\s", key) or last.details or is_mostly_description(words)
        )

    def _entry(self, words: str, at: int, piece: re.Match[str]) -> _Entry:
        split = _THEN_A_DESCRIPTION.search(words, 1)
        rest = words[split.end() :] if split else ""
        is_marked = split is not None and bool(split[0].strip())
        is_titled = key_of(words) in self._labels or not (
            rest.islower() or is_all_description(rest.partition(" ")[2])
        )
        if split and (is_marked or not is_titled) and not re.match(r"[\\/]", rest):
            details = (at + split.end(), piece.end())
            return _Entry(words[: split.start()], at, details, full_name="" if is_marked else words)
        return _Entry(
            words, at, piece.span(2) if piece[2] is not None else None, piece[2] is not None
        )

    def introduce(self, line: ScriptLine) -> str | None:
        """Casts someone new, as in "[Mum (woman) enters]", and gives the line without that."""
        found = _INTRODUCED.match(line.marked)
        if not found or self.builder.known(found[1]) or not is_a_name(found[1]):
            return None
        if not is_all_description(found[2]):
            return None
        where, inside = line.at(found.start(1)), line.at(found.start(2))
        add_member(self.builder, clean_text(found[1], where), found[2], where, inside)
        rest = line.marked[found.end() :]
        end = found.end(1) if rest.strip(" .]") else found.start(1)
        return line.marked[:end].ljust(found.end()) + rest
