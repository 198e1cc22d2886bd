"""A screenplay's text as the elements of Fountain (fountain.io/syntax), each with its place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from .... import limits
from ....language.spelling import LINE_BREAK
from ..scripts.lines import HIDDEN, ScriptLine, heading_of, script_line, shown

Kind = Literal["key", "heading", "action", "speech", "transition", "centred"]
_BONEYARD = re.compile(r"(?s)/\*.*?\*/")
_NOTE = re.compile(r"(?s)\[\[(?:(?!\[\[|\n\n).){0,4000}?\]\]")
_HEADING = re.compile(
    r"(?:\d{1,4}[A-Z]?\.?\s+)?(?:(?i:int\.?/ext|ext\.?/int|int|ext|i/e)[. ]|(?i:est\.)|EST )"
)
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
    is_shouted = name.endswith(("!", "?", ":", ",", "--")) or len(name) > limits.MAX_NAME_CHARACTERS
    return text.startswith("@") or (re.sub(r"\b(Ma?c|and)", "", name).isupper() and not is_shouted)


def name_in(cue: ScriptLine) -> str:
    return shown(cue.text).replace("（", "(").partition("(")[0].strip()


def elements_of(paragraphs: Iterable[list[ScriptLine]]) -> Iterator[Element]:
    for number, paragraph in enumerate(paragraphs):
        if not number and _is_a_title_page(paragraph):
            yield from _keys(paragraph)
        else:
            yield from _elements(paragraph)


def paragraphs_of(text: str, most_lines: int) -> Iterator[list[ScriptLine]]:
    """Without notes and the boneyard, whose lines do not end a paragraph."""
    text = "\n".join(LINE_BREAK.split(text.replace(HIDDEN, " ")))
    end = text.rfind("*/") + 2  # a boneyard that is never closed hides nothing
    text = _NOTE.sub(_hidden, _BONEYARD.sub(_hidden, text[:end]) + text[end:])
    paragraph: list[ScriptLine] = []
    count = 0
    for number, raw in enumerate(text.split("\n"), 1):
        if shown(raw).strip():
            paragraph.append(script_line(number, raw))
            if (count := count + 1) == most_lines:
                break
        elif paragraph and HIDDEN not in raw and not (raw == "  " and is_cue(_text(paragraph[0]))):
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def _hidden(found: re.Match[str]) -> str:
    return "\n".join(HIDDEN * max(len(line), 1) for line in found[0].split("\n"))


def _text(line: ScriptLine) -> str:
    return line.marked.strip()


def _without(line: ScriptLine, first: str, last: str = "") -> ScriptLine:
    start, end = line.at().column - 1, len(line.marked)
    start += line.marked.startswith(first, start)
    end -= bool(last) and line.marked.endswith(last)
    text, marked = (" " * start + each[start:end] for each in (line.text, line.marked))
    return replace(line, text=text, marked=marked.rstrip())


def _is_a_title_page(paragraph: list[ScriptLine]) -> bool:
    keys = [_KEY.fullmatch(_text(line)) for line in paragraph]
    is_known = any(key and heading_of(key[1]) for key in keys)
    return bool(keys[0]) and is_known and not _starts_the_play(paragraph[0])


def _keys(paragraph: list[ScriptLine]) -> Iterator[Element]:
    end = next((at for at, it in enumerate(paragraph) if _starts_the_play(it)), len(paragraph))
    keys: list[list[ScriptLine]] = []
    for line in paragraph[:end]:
        if not keys or (not line.indented and _KEY.fullmatch(_text(line))):
            keys.append([])
        keys[-1].append(line)
    yield from (Element("key", tuple(lines)) for lines in keys)
    yield from _elements(paragraph[end:])


def _starts_the_play(line: ScriptLine) -> bool:
    text = _text(line)
    return not line.indented and bool(is_scene_heading(text) or _TRANSITION.fullmatch(text))


def _elements(paragraph: list[ScriptLine]) -> Iterator[Element]:
    """Where the blank line between two elements was left out, they are still told apart."""
    run: list[ScriptLine] = []  # of action, or of speech with its cue first
    is_speech = False
    for at, line in enumerate(paragraph):
        text, has_more = _text(line), at + 1 < len(paragraph)
        single = None if is_speech and not _starts_the_play(line) else _single(line, bool(run))
        speaks = not single and has_more and is_cue(text) and text[0] not in "!~#=("
        speaks = speaks and (not run or _interrupts(text, run, is_speech))
        if (single or speaks) and run:
            yield _element(run, is_speech)
            run = []
        is_speech = speaks or (is_speech and not single)
        if single:
            yield single
        elif is_speech:
            run.append(line)
        elif not text.startswith(_OUTLINE):
            run.append(_without(line, "!"))
    if run:
        yield _element(run, is_speech)


def _interrupts(cue: str, run: list[ScriptLine], is_speech: bool) -> bool:
    """Whether capitals with no blank line above are a name, and not words that are stressed."""
    name = cue.partition("(")[0].strip()
    follows_a_sentence = _text(run[-1]).endswith(tuple('.!?…-—"”')) and (run[1:] or not is_speech)
    return bool(follows_a_sentence) and len(name.split()) <= 3 and name[-1].isalnum()


def _element(run: list[ScriptLine], is_speech: bool) -> Element:
    if not is_speech:
        return Element("action", tuple(run))
    return Element("speech", (_without(run[0], "@", "^"), *run[1:]), _text(run[0]).endswith("^"))


def _single(line: ScriptLine, follows: bool) -> Element | None:
    """An element that is one line long."""
    text = _text(line)
    if text.startswith(">"):
        kind: Kind = "centred" if text.endswith("<") else "transition"
        return Element(kind, (_without(line, ">", "<"),))
    if text.startswith("~"):  # a lyric that nobody is named for
        return Element("centred", (_without(line, "~"),))
    if (is_scene_heading(text) or re.match(r"\.\w", text)) and (text.isupper() or not follows):
        return Element("heading", (_without(line, "."),))
    return Element("transition", (line,)) if _TRANSITION.fullmatch(text) else None
