"""Other ways to say who speaks: "Ann [sad]:", "Ann, sadly:", "Ann - Hello" and "ANN. Hello"."""

from __future__ import annotations

import re

from .. import vocabulary as english
from ..builder import CartoonBuilder, key_of
from ..directions.mentions import is_adverb
from ..directions.phrase_reading import read_phrase
from ..directions.verbs import is_verb
from ..things import prop_called
from .lines import ScriptLine, heading_of, labelled, rewritten, script_line

_SQUARE = re.compile(r"(\s*[^\W\d][^:()\[\]]{0,60})\[([^:()\[\]]{1,200})\](?=\s*:)")
_DASHED = re.compile(r"\s*([^\W\d][^:()\[\]]{0,40}?) ([-–—]) (?=[^a-z\s])")
_WITH_MORE = re.compile(r"(.+?)(?:['’]s (?i:(voice))|,? ([a-z][\w ]*))")
_DOTTED = re.compile(
    r"\s*(?!(?:INT|EXT|EST|ACT|SCENE)\b)((?:(?:MRS?|MS|DR|ST|PROF)\. )?+"
    r"[A-Z][A-Z'’-]+(?: [A-Z\d][A-Z'’-]*){0,2})(?: ?\([^()]*\))?(\.) +\S"
)
_LED_IN = re.compile(r"\s*([\[(][^()\[\]:]{1,200}[\])]) *([^\W\d][^:()\[\]]{0,40}):")
_ALL_INSIDE = re.compile(r"\s*\[(([^\W\d][^:()\[\]]{0,40}): ([^\[\]]+))\]")
_TOLD = r"(?P<name>[^\W\d][\w.' -]{0,40}?)"
_SAYS = rf"(?:{'|'.join(english.listed('said'))})"
_QUOTED = r"[\"“](?P<words>[^\"“”]+)[\"”]"
_REPORTS = [
    re.compile(rf"\s*\[?\s*{each}[\s.]*\]?")
    for each in (
        rf"{_TOLD} {_SAYS},? {_QUOTED}",
        rf"{_QUOTED},? {_SAYS} {_TOLD}",
        rf"{_QUOTED},? {_TOLD} {_SAYS}",
    )
]
_VOICES, _NO_NAMES = english.listed("voices"), english.listed("not in names")


def dotted_speeches(lines: list[ScriptLine]) -> dict[int, int]:
    """Where each line has its dot, if this is a play that is set as "ANN. Hello"."""
    dotted = {it.number: found for it in lines if (found := _DOTTED.match(it.marked))}
    others = (labelled(it) for it in lines if it.number not in dotted)
    with_colons = sum(1 for found in others if found and not heading_of(found[1]))
    takes_turns = len({found[1] for found in dotted.values()}) < len(dotted)
    is_a_play = takes_turns and len(dotted) > max(with_colons, 2)
    return {number: found.start(2) for number, found in dotted.items() if is_a_play}


def with_colons_for_dots(lines: list[ScriptLine]) -> list[ScriptLine]:
    dots = dotted_speeches(lines)
    return [
        rewritten(it, dots[it.number], dots[it.number] + 1, ":") if it.number in dots else it
        for it in lines
    ]


def with_plain_labels(lines: list[ScriptLine], builder: CartoonBuilder) -> list[ScriptLine]:
    """With each of them written as "Name (how): words"."""
    labels = {key_of(found[1]) for line in lines if (found := labelled(line))}
    names = {name for name in labels if not heading_of(name)} | set(builder.names)
    return [_plain(line, names, builder) for line in lines]


def _plain(line: ScriptLine, names: set[str], builder: CartoonBuilder) -> ScriptLine:
    if square := _SQUARE.match(line.marked):
        return rewritten(line, square.end(1), square.end(), f"({square[2]})")
    if (dashed := _DASHED.match(line.marked)) and key_of(dashed[1]) in names:
        return rewritten(line, dashed.start(2), dashed.end(2), ":")
    for told in filter(None, (each.fullmatch(line.marked) for each in _REPORTS)):
        name = told["name"]
        if key_of(name) in names or key_of(name) in english.FIRST_NAMES:
            words = re.sub(",$", ".", line.text[slice(*told.span("words"))])
            return script_line(line.number, f"{name}: {words}")
    if (led := _LED_IN.match(line.marked)) and key_of(led[2]) in names:
        return rewritten(line, led.start(1), led.end(), f"{led[2]}: {led[1]}")
    if (inside := _ALL_INSIDE.fullmatch(line.marked)) and key_of(inside[2]) in names:
        phrase = read_phrase(inside[3].split(), builder)
        first = inside[3].split(" ")[0]
        says_how = first in english.PREPOSITIONS or first in english.SIDES or is_adverb(first)
        if not (says_how or phrase.kind or phrase.look):  # "[Ann: Waves]" is a direction
            return script_line(line.number, line.text[slice(*inside.span(1))])
    found = labelled(line)
    more = _WITH_MORE.fullmatch(found[1]) if found and not builder.known(found[1]) else None
    if not found or not more or heading_of(found[1]):
        return line
    how = "off" if more[2] else more[3]
    first = how.split()[0]
    is_a_verb = first.endswith("s") and english.match([first], _VOICES)[0] and more[1].istitle()
    says_how = first in ("to", "off") or is_adverb(first) or first in english.LOOK_WORDS
    says_how = says_how or (first.endswith("s") and is_verb([first]) > 0 and not prop_called(first))
    if (says_how and key_of(more[1]) in names) or (is_a_verb and key_of(more[1]) not in _NO_NAMES):
        return rewritten(line, found.start(1) + more.end(1), found.end(1), f" ({how})")
    return line
