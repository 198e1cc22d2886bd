"""From timed phones to mouth shapes that are held long enough to be seen.

There are more phones in a second than a mouth can show. So each claims its time in order of how
much a viewer would miss it, and one that finds no room is left out.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .phones import Phone, is_vowel, table

_TICKS = 100  # a second; the lengths below are in these
_SHORTEST = 8  # two frames at 24 a second
_CLOSED = 5  # more than one frame, so that no frame rate from 24 up can miss it
_LEAD = 2  # lips meet before the sound stops
_REACH = 4  # how far outside its phone a shape may be held
_PAUSE = 20  # the mouth stays open through a shorter silence
_LONG = 14  # a vowel that has time to open wide, or to glide
_FREE = ord(".")
_CLOSURE, _REST, _LIPS, _VOWEL, _GLIDE, _TONGUE = range(6)


class _Claim(NamedTuple):
    rank: int
    start: int
    end: int
    shape: str


def shapes_of(phones: Sequence[Phone], seconds: float) -> tuple[str, tuple[float, ...]]:
    """The shapes, and when each starts. Time between the phones is silence."""
    length = max(int(seconds * _TICKS), 1)
    line = bytearray(b"." * length)
    claims = [*_closures(phones), *_rests(phones, length), *_claims(phones)]
    for claim in sorted(claims, key=lambda c: (c.rank, c.rank > _REST and c.start - c.end)):
        _place(line, claim)
    for gap in list(re.finditer(rb"\.+", line)):
        _fill(line, *gap.span())
    runs = list(re.finditer(r"(.)\1*", line.decode() + "X"))
    return "".join(run[1] for run in runs), tuple(run.start() / _TICKS for run in runs)


def _ticks(phone: Phone) -> tuple[int, int]:
    return round(phone.start * _TICKS), round(phone.end * _TICKS)


def _rests(phones: Sequence[Phone], length: int) -> Iterator[_Claim]:
    ends = [0, *(_ticks(each)[1] for each in phones)]
    starts = [*(_ticks(each)[0] for each in phones), length]
    for start, end in zip(ends, starts, strict=True):
        if end - start >= _PAUSE or (end > start and (start == 0 or end == length)):
            yield _Claim(_REST, start, end, "X")
        elif end - start >= _LONG:
            yield _Claim(_TONGUE, start, end, "B")


def _closures(phones: Sequence[Phone]) -> Iterator[_Claim]:
    parted, opened = -_PAUSE, False  # when the lips last did, and whether a vowel came since
    for phone in phones:
        if table("consonants").get(phone.name) != "A":
            opened = opened or is_vowel(phone.name)
            continue
        start, end = _ticks(phone)
        # The end of a p or b is its burst, for which the lips have parted.
        end -= min(_LEAD, (end - start) // 3) if phone.name == "M" else (end - start) // 2
        start = max(min(start - _LEAD, end - _CLOSED), 0)
        if opened and start + _REACH >= parted + _CLOSED:
            start = max(start, parted + _CLOSED)  # the vowel of "mama" must be seen too
            end = max(end, start + _CLOSED)
        elif start < parted + _SHORTEST:
            start = min(start, parted)
        parted, opened = max(end, start + _CLOSED, parted), False
        yield _Claim(_CLOSURE, start, parted, "A")


def _claims(phones: Sequence[Phone]) -> Iterator[_Claim]:
    for index, phone in enumerate(phones):
        start, end = _ticks(phone)
        after = phones[index + 1] if index + 1 < len(phones) else phone
        vowel = table("vowels").get(after.name, "") if after.start - phone.end < 0.02 else ""
        if is_vowel(phone.name):
            yield from _vowel(phone.name, start, end)
        elif (shape := table("consonants")[phone.name]) == "A":
            continue
        elif shape in ("F", "G"):
            yield _Claim(_LIPS, start, end, shape)
        elif vowel == "F" and after.word == phone.word:
            # The tongue leaves the lips free, so they round early, as in "two" and "blue".
            yield _Claim(_LIPS, max(start, end - _SHORTEST), end, vowel)
        elif shape:
            yield _Claim(_TONGUE, start, end, shape if vowel or end - start >= _LONG else "B")


def _vowel(name: str, start: int, end: int) -> Iterator[_Claim]:
    shapes, length = table("vowels")[name], end - start
    if length < (_LONG if shapes[1:] else _SHORTEST):
        shapes = shapes.replace("D", "C")
    if name == "ER" and length < _SHORTEST:
        shapes = "B"
    if shapes[1:] and length >= _LONG:
        turn = start + round(0.6 * length)
        yield _Claim(_VOWEL, start, turn, shapes[0])
        yield _Claim(_GLIDE, turn, end, shapes[1])
    elif "F" in shapes:
        yield _Claim(_LIPS, start, end, "F")
    else:
        yield _Claim(_GLIDE if shapes == "B" else _VOWEL, start, end, shapes[0])


def _place(line: bytearray, claim: _Claim) -> None:
    """Takes the free part of its time, and as much of the time around that as it needs."""
    mark, low, high = ord(claim.shape), max(claim.start, 0), min(claim.end, len(line))
    if claim.rank == _CLOSURE:
        line[low:high] = b"A" * max(high - low, 0)
        return
    start = line.find(_FREE, low, max(high, 0))
    if start < 0:
        return
    end = start
    while end < high and line[end] == _FREE:
        end += 1
    while end - start < _SHORTEST and claim.rank != _REST:
        early = start > max(low - _REACH, 0) and line[start - 1] == _FREE
        late = end < min(high + _REACH, len(line)) and line[end] == _FREE
        if mark in line[max(start - 1, 0) : end + 1]:
            break  # it only makes a neighbour longer
        if not (early or late):
            return
        if early and (not late or low - start <= end - high):
            start -= 1
        else:
            end += 1
    line[start:end] = bytes([mark]) * (end - start)


def _fill(line: bytearray, start: int, end: int) -> None:
    """A shape is made early rather than held late, and no gap makes lips stay shut."""
    before, after = line[max(start - 1, 0) : start], line[end : end + 1]
    near = [each for each in (after, before) if each and each not in b"AX"]
    if near:
        shape = min(near, key=lambda each: each in b"EFG")
    elif end - start >= _SHORTEST or before == after == b"A":
        shape = bytearray(b"B")
    else:
        shape = max(before, after, bytearray(b"A"))
    line[start:end] = shape * (end - start)
