"""pocketsphinx, which knows the sounds of English: what it hears, and where it finds words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from .acoustics import FRAMES, HOP, Sound
from .libraries import load_pocketsphinx
from .phones import Phone, is_vowel, table

if TYPE_CHECKING:
    from pocketsphinx import Decoder

Piece = tuple[int, int]
_Found = tuple[str, int, int]  # a phone, its first frame, and how many it has

_LEAP = 1e-12  # the odds that words of the text were left out
_ASIDE = 1e-6  # the odds of each phone that is said and not written
_UNPAIRED = 3  # leaps that are as bad as a word with no place
_ASIDES = ("AA", "AH", "EH", "IY", "OW", "ER", "N", "T", "S")


@cache
def _listener() -> Decoder:
    load_pocketsphinx()
    from pocketsphinx import Decoder, get_model_path

    model = get_model_path("en-us/en-us-phone.lm.bin")
    return Decoder(
        lm=None, dict=None, allphone=model, lw=2.0, beam=1e-10, pbeam=1e-10, loglevel="FATAL"
    )


@cache
def _aligner() -> Decoder:
    load_pocketsphinx()
    from pocketsphinx import Decoder

    # With the usual beams, one badly read word loses the rest of a passage.
    beams = {"beam": 1e-100, "pbeam": 1e-100, "wbeam": 1e-80}
    return Decoder(lm=None, bestpath=False, topn=2, loglevel="FATAL", **beams)


def _decode(decoder: Decoder, sound: Sound, piece: Piece) -> None:
    decoder.reinit_feat()  # or its idea of the noise would come from the last recording
    decoder.start_utt()
    try:
        decoder.process_raw(sound.pcm[piece[0] * HOP : piece[1] * HOP].tobytes(), full_utt=True)
    finally:
        decoder.end_utt()


def _is_phone(name: str) -> bool:
    return is_vowel(name) or name in table("consonants")


def recognise(sound: Sound, piece: Piece) -> list[Phone]:
    """The phones that it hears, knowing no words."""
    _decode(_listener(), sound, piece)
    return [
        Phone(
            each.word,
            (piece[0] + each.start_frame) / FRAMES,
            (piece[0] + each.end_frame + 1) / FRAMES,
        )
        for each in _listener().seg() or ()
        if _is_phone(each.word)
    ]


def is_listed(word: str) -> bool:
    """Whether its English dictionary has the word."""
    return bool(re.fullmatch("[a-z'.]+", word) and _aligner().lookup_word(word))


def entry_for(phones: Sequence[str], prefix: str = "_") -> str:
    """A word of its dictionary that is said like this."""
    name = prefix + "_".join(phones)
    if not _aligner().lookup_word(name):
        _aligner().add_word(name, " ".join(phones), False)
    return name


def align(
    sound: Sound, piece: Piece, words: Sequence[str], stops: Sequence[int], is_english: bool
) -> list[Phone]:
    """The phones of those words that are said in the piece, each with its word's index.

    The reader may leave out a word, or all from one of the `stops` to another, and may say
    other things at a stop, or start again.
    """
    decoder = _aligner()
    arcs = list(_arcs(words, stops, piece[1] == len(sound.level)))
    asides = [entry_for([name], "~") for name in _ASIDES]
    arcs += [(at, at, _ASIDE, name) for at in (0, *stops, len(words)) for name in asides]
    if not is_english:  # its words never fit as well, so they are trusted more
        arcs = [(source, target, odds**2, word) for source, target, odds, word in arcs]
    decoder.add_fsg("line", decoder.create_fsg("line", 0, len(words), arcs))
    decoder.activate_search("line")
    _decode(decoder, sound, piece)
    if decoder.hyp() is None:
        return []
    try:
        decoder.set_alignment()
        _decode(decoder, sound, piece)
    except RuntimeError:  # no path through the phones reached the end
        return []
    found = [
        (word.name.partition("(")[0], [(p.name, piece[0] + p.start, p.duration) for p in word])
        for word in decoder.get_alignment() or ()
    ]
    found = [(word, _in_full(word, phones)) for word, phones in found if word in words]
    return [
        Phone(name, start / FRAMES, (start + length) / FRAMES, index)
        for at, index in _places([word for word, _ in found], words)
        for name, start, length in found[at][1]
    ]


def _places(said: Sequence[str], words: Sequence[str]) -> list[tuple[int, int]]:
    """Pairs as many as it can in order, with the fewest leaps. A chorus has several places."""
    written = np.array(["", *words])
    rows = [np.where(written == "", 0.0, np.inf)]  # the costs, by the last word that was paired
    for word in said:
        before = np.minimum(rows[-1], np.minimum.accumulate(rows[-1]) + 1)
        paired = np.where(written == word, np.append(np.inf, before[:-1]), np.inf)
        rows.append(np.minimum(paired, rows[-1] + _UNPAIRED))
    pairs, last = [], int(rows[-1].argmin())
    for at in reversed(range(len(said))):
        if rows[at + 1][last] < rows[at][last] + _UNPAIRED:
            pairs.append((at, last - 1))
            last = int((rows[at][:last] + (np.arange(last) != last - 1)).argmin())
    return pairs[::-1]


def _in_full(word: str, said: list[_Found]) -> list[_Found]:
    """A hurried "to" sounds like "tuh", but a viewer still looks for its round lips."""
    listed = _aligner().lookup_word(word).split()
    if len(listed) != len(said):
        return said
    return [
        (full if table("vowels").get(full) == "F" and is_vowel(name) else name, start, length)
        for full, (name, start, length) in zip(listed, said, strict=True)
    ]


def _arcs(
    words: Sequence[str], stops: Sequence[int], to_the_end: bool
) -> Iterator[tuple[int, int, float, str]]:
    last = len(words)
    for index, word in enumerate(words):
        yield index, index + 1, 1.0, word
        if index + 1 < last:
            yield index, last, _LEAP if to_the_end else 1.0, word
        if index:
            yield index - 1, index + 1, _LEAP, word
    for count, stop in enumerate(stops):
        for source in {0, *stops[max(count - 4, 0) : count]}:
            if source < stop - 1:
                yield source, stop + 1, _LEAP, words[stop]
    # Words that were said before the text began would otherwise lead the search astray for good.
    for stop in (*stops, last):
        yield stop, 1, _LEAP, words[0]
