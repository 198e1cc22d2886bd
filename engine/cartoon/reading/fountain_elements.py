"""A screenplay's text as the elements of Fountain (fountain.io/syntax), each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ...language.spelling import LINE_BREAK
from .script_lines import HIDDEN, ScriptLine, heading_of, script_line, shown

Kind = Literal["key", "heading", "action", "speech", "transition", "centred"]
_UNPLAYED = re.compile(r"/\*(?s:.*?)(?:\*/|\Z)|\[\[(?:(?!\[\[|\n\n)(?s:.)){0,4000}?\]\]")
_HEADING = re.compile(r"(?i)(?:\d{1,4}[a-z]?\.?\s+)?(?:int\.?/ext|ext\.?/int|int|ext|est|i/e)[. ]")
_KEY = re.compile(r"([^\W\d][\w ']{0,30}):\s*(.*)")
_TRANSITION = re.compile(r"[A-Z][A-Z ]*(?:TO:|TO BLACK[.:]?)|FADE (?:IN|OUT|UP|TO [A-Z]+)[.:]?")
_OUTLINE = ("#", "=")  # sections, synopses and page breaks


@dataclass(frozen=True)
class Element:
    """Marks that force a kind are blanked. Speech starts with its cue; a key has its values."""

    kind: Kind
    lines: tuple[ScriptLine, ...]
    is_dual: bool = False  # spoken along with the speech before


def is_scene_heading(text: str) -> bool:
    return _HEADING.match(text) is not None


def is_cue(text: str) -> bool:
    name = text.partition("(")[0].strip(" ^")
    is_shouted = name.endswith(("!", "?", ":", ",", "--")) or len(name.split()) > 6
    return text.startswith("@") or (re.sub(r"\b(Ma?c|and)", "", name).isupper() and not is_shouted)


def elements_of(text: str) -> Iterator[Element]:
    for number, paragraph in enumerate(_paragraphs(text)):
        if not number and _is_a_title_page(paragraph):
            yield from _keys(paragraph)
        else:
            yield from _elements(paragraph)


def _paragraphs(text: str) -> Iterator[list[ScriptLine]]:
    """Without notes and the boneyard, whose lines do not end a paragraph."""
    text = "\n".join(LINE_BREAK.split(text.replace(HIDDEN, " ")))
    text = _UNPLAYED.sub(lambda found: re.sub(r"(?m)^$|.", HIDDEN, found[0]), text)
    paragraph: list[ScriptLine] = []
    for number, raw in enumerate(text.split("\n"), 1):
        if shown(raw).strip():
            paragraph.append(script_line(number, raw))
        elif paragraph and HIDDEN not in raw and not (raw == "  " and is_cue(_text(paragraph[0]))):
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def _text(line: ScriptLine) -> str:
    return line.marked.strip()


def _without(line: ScriptLine, first: str, last: str = "") -> ScriptLine:
    start, end = line.at().column - 1, len(line.marked)
    start += line.marked.startswith(first, start)
    end -= bool(last) and line.marked.endswith(last)
    text, marked = (" " * start + each[start:end] for each in (line.text, line.marked))
    return replace(line, text=text, marked=marked.rstrip())


def _is_a_title_page(paragraph: list[ScriptLine]) -> bool:
    found = _KEY.fullmatch(_text(paragraph[0]))
    if not found or _TRANSITION.fullmatch(_text(paragraph[0])):
        return False
    return heading_of(found[1]) is not None or not found[1].isupper()


def _keys(paragraph: list[ScriptLine]) -> Iterator[Element]:
    starts = [
        at
        for at, it in enumerate(paragraph)
        if not at or (not it.indented and _KEY.fullmatch(_text(it)))
    ]
    for start, end in zip(starts, [*starts[1:], len(paragraph)], strict=True):
        lines = paragraph[start:end]
        stop = next((at for at, it in enumerate(lines) if _starts_the_play(it)), None)
        if stop != 0:
            yield Element("key", tuple(lines[:stop]))
        if stop is not None:
            yield from _elements(paragraph[start + stop :])
            return


def _starts_the_play(line: ScriptLine) -> bool:
    return not line.indented and bool(
        is_scene_heading(_text(line)) or _TRANSITION.fullmatch(_text(line))
    )


def _elements(paragraph: list[ScriptLine]) -> Iterator[Element]:
    """Where the blank line after a heading or a transition was left out, it is still one."""
    action: list[ScriptLine] = []
    for at, line in enumerate(paragraph):
        text, rest = _text(line), paragraph[at + 1 :]
        single = _single(line, is_first=not action)
        may_speak = not action or (text.startswith("@") or len(text.split()) <= 3)
        speaks = not single and rest and may_speak and is_cue(text) and text[0] not in "!~#="
        if (single or speaks) and action:
            yield Element("action", tuple(action))
            action = []
        if speaks:
            yield from _speeches(line, rest)
            return
        if single:
            yield single
        elif not text.startswith(_OUTLINE):
            action.append(_without(line, "!"))
    if action:
        yield Element("action", tuple(action))


def _speeches(cue: ScriptLine, lines: list[ScriptLine]) -> Iterator[Element]:
    words = tuple(_without(line, "~") for line in lines)
    yield Element("speech", (_without(cue, "@", "^"), *words), _text(cue).endswith("^"))


def _single(line: ScriptLine, is_first: bool) -> Element | None:
    """An element that is one line long."""
    text = _text(line)
    if text.startswith(">"):
        kind: Kind = "centred" if text.endswith("<") else "transition"
        return Element(kind, (_without(line, ">", "<"),))
    if text.startswith("~"):  # a lyric that nobody is named for
        return Element("centred", (_without(line, "~"),))
    if is_first and (is_scene_heading(text) or re.match(r"\.\w", text)):
        return Element("heading", (_without(line, "."),))
    return Element("transition", (line,)) if _TRANSITION.fullmatch(text) else None
