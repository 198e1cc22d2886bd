"""Captions as cards of up to two lines that fit the picture."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from ..timeline.scene import Words

LINE_HEIGHT = 1.25  # of the letters' size
OUTLINE = 0.14  # of the letters' size
MARGIN = 0.035  # of the picture's height, under the lowest line
_FIRST_LETTER = re.compile(r"\W*")
_STOPS = (
    re.compile(r"(?<![A-Z]\w)(?<!Mrs)[.!?…][\"”’)]* |[。！？]"),
    re.compile(r"[,;:—] |[，、]"),
)
_PLATE = 0.3  # of the letters' size: how much taller a card is than its lines
_LETTER_SIZE = 0.052  # of the picture's shorter side
_LARGER_UPRIGHT = 1.15  # a vertical picture is seen on a phone
_USABLE_WIDTH = 0.88
_TOP_MARGIN = 0.05
_LARGE_SCALES = (2.0, 1.7, 1.4, 1.1, 0.85)
_MOST_FOR_LARGE = 0.22  # of the picture's height
_LONGEST_LINE = 26.0  # in letter sizes; longer lines are hard to read
_MOST_BYTES = 480  # a line must fit the 512 bytes of a text strip
_SPACE, _THIN, _BROAD = 0.3, "iljtfI.,:;'!|’ ", "mwMW@%—…"
_NO_LINE_START = "，。、！？」』）…ー"


@dataclass(frozen=True)
class Card:
    start: float
    end: float
    text: str  # with a newline where it wraps
    row: int = 0  # how many lines of other cards are under it
    scale: float = 1.0  # of the usual letters
    title: bool = False  # large, and at the top
    centred: bool = False
    raised: bool = False  # a caption at the top, away from the hands in a close-up


def letter_size(aspect: float) -> float:
    """As a share of the picture's height."""
    return _LETTER_SIZE * min(aspect * _LARGER_UPRIGHT, 1.0)


def foot_of(card: Card, aspect: float) -> float:
    """The share of the picture's height that is under a card."""
    if card.centred:
        return (1 - height_of(card, aspect)) / 2
    if card.title or card.raised:
        return 1 - _TOP_MARGIN - height_of(card, aspect)
    return MARGIN + card.row * (LINE_HEIGHT + _PLATE) * letter_size(aspect)


def height_of(card: Card, aspect: float) -> float:
    lines = card.text.count("\n") + 1
    return (lines * LINE_HEIGHT + _PLATE) * letter_size(aspect) * card.scale


def width_of(card: Card, aspect: float) -> float:
    """As a share of the picture's width."""
    widest = max(map(text_width, card.text.split("\n")))
    return (widest + 1) * letter_size(aspect) * card.scale / aspect


def band(cards: Iterable[Card], aspect: float) -> float:
    """The share of the picture's height that these cards cover, from the bottom."""
    low = (card for card in cards if not (card.title or card.raised))
    return max((foot_of(card, aspect) + height_of(card, aspect) for card in low), default=0.0)


def large_cards(words: Words, aspect: float) -> list[Card]:
    """As large as fits in the sky of a shot. What is too long for that takes several in turn."""
    for scale in _LARGE_SCALES:
        size = scale * letter_size(aspect)
        lines = wrap(words.text, line_width(aspect, size))
        most = max(int(_MOST_FOR_LARGE / (size * LINE_HEIGHT)), 1)
        if len(lines) <= most:
            break
    return _in_turn(
        words, lines, most, Card(0, 0, "", scale=scale, title=True, centred=words.centred)
    )


def _in_turn(words: Words, lines: list[str], most: int, like: Card) -> list[Card]:
    texts = ["\n".join(filter(None, lines[at : at + most])) for at in range(0, len(lines), most)]
    pace = words.seconds / max(sum(map(len, texts)), 1)
    edges = list(accumulate((pace * len(text) for text in texts), initial=words.start))
    if words.timing:
        edges[1:-1] = _when_said(words, texts)
    spans = zip(pairwise(edges), texts, strict=True)
    return [replace(like, start=start, end=end, text=text) for (start, end), text in spans]


def _when_said(words: Words, texts: list[str]) -> list[float]:
    """When the first word is heard of each card after the first."""
    letters = [at for at, letter in enumerate(words.text) if not letter.isspace()]
    shown = accumulate(len("".join(text.split())) for text in texts[:-1])
    places, times = zip(*words.timing, (len(words.text), words.seconds), strict=True)
    # An opening quotation mark comes with the word after it.
    firsts = [_FIRST_LETTER.match(words.text, letters[count]) for count in shown]
    heard = np.interp([found.end() for found in firsts if found], places, times)
    return [words.start + time for time in heard.tolist()]


def _at_pauses(words: Words, width: float) -> list[str]:
    """Lines, in pairs. A card of spoken words ends where a sentence does, or else a clause."""
    lines: list[str] = []
    rest = words.text
    while len(wrapped := _fill(_pieces(rest, width), width)) > 2:
        most = rest.index(wrapped[1], len(wrapped[0])) + len(wrapped[1])
        ends = (it.end() for stop in _STOPS for it in [*stop.finditer(rest, 0, most + 1)][::-1])
        end = next((it for it in ends if most / 3 < it <= most + 1), most)
        lines += [*wrap(rest[:end].rstrip(), width), ""][:2]
        rest = rest[end:].lstrip()
    return lines + wrap(rest, width)


def unwrapped(texts: Iterable[str]) -> str:
    """The words of some cards as one line again."""
    whole = ""
    for line in filter(None, (line.strip() for text in texts for line in text.splitlines())):
        unspaced = all(_has_no_spaces(letter) for letter in (whole[-1:], line[0]) if letter)
        whole += line if unspaced or not whole else f" {line}"
    return whole


def _has_no_spaces(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF" and not "가" <= letter <= "힣"


def text_width(text: str) -> float:
    """In letter sizes, and a little generous, for a font that is not at hand."""
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(letter) in "WF" or ord(letter) > 0x2100:
        return 1.3 if ord(letter) >= 0x1F000 else 1.0
    if letter in _THIN or letter in _BROAD:
        return _SPACE if letter in _THIN else 0.98
    return (0.72 if letter.isupper() else 0.6) + (0.1 if ord(letter) > 0x24F else 0.0)


def wrap(text: str, width: float) -> list[str]:
    """Lines of even length, broken at spaces or between the letters of scripts that have none."""
    pieces = _pieces(text, width)
    lines = _fill(pieces, width)
    for share in (1.0, 1.08, 1.16, 1.3):
        even = _fill(pieces, min(width, share * text_width(text) / len(lines or [""])))
        if len(even) == len(lines):
            return even
    return lines


def _pieces(text: str, width: float) -> list[str]:
    pieces: list[str] = []
    for word in re.findall(r"\S+\s*", text):
        pieces.append("")
        for letter in word:
            size, last = _letter_width(letter), pieces[-1]
            may_break = size >= 1.0 and letter not in _NO_LINE_START and last[-1:] != "\u200d"
            full = size > _SPACE and text_width(last) + size > width
            if last and (may_break or full or len(last.encode()) > _MOST_BYTES - 8):
                pieces.append("")
            pieces[-1] += letter
    return pieces


def _fill(pieces: list[str], width: float) -> list[str]:
    lines: list[str] = []
    for piece in pieces:
        joined = (lines[-1] + piece).rstrip() if lines else ""
        if lines and text_width(joined) <= width and len(joined.encode()) <= _MOST_BYTES:
            lines[-1] += piece
        else:
            lines.append(piece)
    return [line.rstrip() for line in lines]


def line_width(aspect: float, size: float) -> float:
    """How many letter sizes fit across the picture."""
    return min(_USABLE_WIDTH * aspect / size, _LONGEST_LINE)


def cards_of(captions: Iterable[Words], aspect: float) -> list[Card]:
    return [card for cards in cards_for_each(captions, aspect).values() for card in cards]


def cards_for_each(captions: Iterable[Words], aspect: float) -> dict[Words, list[Card]]:
    """A long caption takes several cards in turn, and those that overlap in time are stacked."""
    cards: dict[Words, list[Card]] = {}
    showing: list[tuple[float, range]] = []  # until when, and on which rows
    for words in sorted(dict.fromkeys(captions), key=lambda words: words.start):
        if words.is_large:
            cards[words] = large_cards(words, aspect)
            continue
        width = line_width(aspect, letter_size(aspect))
        lines = _at_pauses(words, width) if words.timing else wrap(words.text, width)
        showing = [each for each in showing if each[0] > words.start + 1e-6]
        height, row = min(len(lines), 2), 0
        for _, rows in sorted(showing, key=lambda each: each[1].start):
            row = rows.stop if row + height > rows.start else row
        showing.append((words.end, range(row, row + height)))
        cards[words] = _in_turn(words, lines, 2, Card(0, 0, "", row))
    return cards
