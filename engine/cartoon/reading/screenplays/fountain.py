"""Reads a Fountain screenplay: its scenes, its speech, and the action that can be acted."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from .... import limits
from ....problems import Where
from ....speech.voices.wishes import Wish
from ... import model
from ...model import NARRATOR, Cartoon, SceneBody
from .. import vocabulary as english
from ..builder import DEFAULT_PLACE, INDOORS, CartoonBuilder, clean_text, quoted
from ..scripts.cast_lists import CastReader, read_voices
from ..scripts.headings import HeadingReader
from ..scripts.lines import ScriptLine, heading_of, labelled, shown
from ..scripts.prop_lists import read_props
from ..scripts.scenes import Scenes
from ..scripts.speech import Speaker, hear, names_in, new_line, read_aside, speakers_now
from ..settings import is_only_a_time, light_in, place_in
from .elements import Element, elements_of, name_in, paragraphs_of
from .introductions import Introductions
from .mending import mended

_PREFIX = re.compile(r"(?i)(?:\d{1,4}[a-z]?\.?\s+)?(int\.?/ext|ext\.?/int|int|ext|est|i/e)\b[. ]*")
_SCENE_NUMBER = re.compile(r"#[\w.-]+#$")
_DASH = re.compile(r"\s[-–—]+\s|--|[–—]")
_SENTENCE = re.compile(r"(?:\b(?i:mrs?|ms|dr|st|prof)\.|\.(?=\w)|[^.!?])+[.!?]*")
_EXTENSION = re.compile(r"\(([^()]*)\)")
_ENDINGS = english.listed("endings")
_BEFORE_THE_WORDS = model.SceneWait | model.Enter


def read_fountain(text: str, builder: CartoonBuilder) -> Cartoon:
    paragraphs = list(paragraphs_of(text, limits.MAX_SCRIPT_LINES + 1))
    builder.check_length([line.at() for paragraph in paragraphs for line in paragraph])
    reader = _Screenplay(builder)
    elements = reader.cast([each for each in elements_of(paragraphs) if reader.fits(each)])
    for element in elements:
        with builder.noting():
            reader.read(element)
    scenes = reader.scenes.finished()
    # Someone who was named, and does nothing that we can act, would stand in every scene.
    playing = {
        key for it in scenes for block in model.walk(it.body) for key in model.keys_in(block)
    }
    builder.forget([key for key in builder.cast if key not in playing])
    return builder.finish(reader.headings.title, scenes)


def start_scene(scenes: Scenes, heading: str, where: Where) -> None:
    """From a heading such as "INT. ANNA'S HOUSE - KITCHEN - NIGHT"."""
    heading = clean_text(_SCENE_NUMBER.sub("", heading.strip()), where)
    prefix = _PREFIX.match(heading)
    parts = [it for it in _DASH.split(heading[prefix.end() if prefix else 0 :]) if it.strip()]
    times = [it for it in parts if is_only_a_time(it)]
    places = [it for it in parts if it not in times]
    is_inside = prefix is not None and prefix[1].lower().startswith("i")
    if places:
        named = next((it for it in reversed(places) if place_in(it)), " ".join(places))
        indoors = is_inside if prefix and "/" not in prefix[1] else None
        usual = INDOORS if is_inside else DEFAULT_PLACE if prefix else scenes.current.place
        place = scenes.builder.place(named, where, usual, indoors)
    else:
        place = scenes.current.place
    light = light_in(" ".join(times or parts[-1:])) or (scenes.light if times else "day")
    scenes.start(heading, place, light, where)


def _words(line: ScriptLine) -> str:
    return shown(line.text).strip()


class _Screenplay:
    def __init__(self, builder: CartoonBuilder) -> None:
        self.builder = builder
        self.scenes = Scenes(builder, is_prose=True)
        self.headings = HeadingReader(self.scenes)

    def fits(self, element: Element) -> bool:
        with self.builder.noting():
            for line in element.lines:
                if len(line.text) > 2 * limits.MAX_LINE_CHARACTERS:
                    clean_text(line.text, line.at())
            return True
        return False

    def cast(self, elements: list[Element]) -> list[Element]:
        """Casts everyone, and gives the elements with their introductions blanked."""
        for element in (each for each in elements if each.kind == "key"):
            self._read_list(element)
        elements = mended(elements, self.builder)
        introductions = Introductions(self.builder)
        for cue in (each.lines[0] for each in elements if each.kind == "speech"):
            for name in names_in(name_in(cue), self.builder):
                introductions.speaks(name, cue.at())
        for at, element in enumerate(elements):
            if element.kind == "action":
                elements[at] = _with_text(element, introductions)
        introductions.cast()
        for line in (each.lines[0] for each in elements if each.kind == "key"):
            read_voices(line, set(), self.builder)
        return elements

    def _read_list(self, element: Element) -> None:
        found = labelled(element.lines[0])
        heading = found and heading_of(found[1])
        for at, line in enumerate(element.lines):
            start = found.start(3) if found and not at else line.at().column - 1
            if heading == "cast":
                CastReader(self.builder, ()).read(line, start, is_one_a_line=at > 0)
            elif heading == "props":
                read_props(line, start, self.builder)

    def read(self, element: Element) -> None:
        first = element.lines[0]
        if element.kind == "key":
            label, _, value = " ".join(map(_words, element.lines)).partition(":")
            heading = heading_of(label)
            if heading == "title" and not _words(first).partition(":")[2].strip():
                value = " ".join(map(_words, element.lines[1:2]))
            if heading and (heading != "version" or value.strip().isdigit()):
                self.headings.read(heading, label, value, first.at())
        elif element.kind == "heading":
            self._read_heading(_words(first), first.at())
        elif element.kind == "speech":
            self._read_speech(element)
        elif element.kind == "centred":
            if text := clean_text(_words(first), first.at()):
                self.scenes.add(model.OnScreen(text, where=first.at()))
        elif element.kind == "transition":
            self._read_transition(_words(first), first.at())
        else:
            self._read_action(element.lines)

    def _read_heading(self, text: str, where: Where) -> None:
        if _PREFIX.match(text) or not self.scenes.film(text, where):
            start_scene(self.scenes, text, where)

    def _read_transition(self, text: str, where: Where) -> None:
        if self.scenes.film(text, where) or english.plain_words(text) in _ENDINGS:
            return
        if not ("CUT" in text.upper() and self.scenes.film("cut", where)):
            says = f"the transition {quoted(text)} is not known, so it is a plain cut"
            fix = "use CUT TO:, DISSOLVE TO:, FADE IN: or FADE OUT."
            self.builder.warn("unknown-shot", says, fix, where)

    def _read_action(self, lines: Sequence[ScriptLine]) -> None:
        prose: list[ScriptLine] = []
        for line in (*lines, None):
            found = labelled(line) if line else None
            heading = found and not self.builder.known(found[1]) and heading_of(found[1])
            speaks = found and found[3] and self.builder.known(found[1])
            if line and not heading and not speaks:
                prose.append(line)
                continue
            for sentence, where in _sentences(prose):
                self._read_sentence(sentence, where)
            prose = []
            if line and found and heading:
                value = shown(line.text[found.start(3) :])
                self.headings.read(heading, found[1], value, line.at(found.start(3)))
            elif line and found:  # "ANNA: Hello", which is not Fountain, and is still speech
                cue = replace(line, text=found[1] + found[2], marked=found[1] + found[2])
                words = replace(line, text=line.text[found.start(3) :], marked=found[3])
                self._read_speech(Element("speech", (cue, words)))

    def _read_sentence(self, text: str, where: Where) -> None:
        if english.plain_words(text) not in _ENDINGS and any(c.isalnum() for c in text):
            self.scenes.direct(re.sub(r"[()\[\]]", ",", clean_text(text, where)), where)

    def _read_speech(self, element: Element) -> None:
        cue = element.lines[0]
        speakers = speakers_now(name_in(cue), self.scenes.story, cue.at()) or [Speaker(NARRATOR)]
        hear(speakers, cue.marked, self.scenes.story)
        lines = [self._lines(speaker, element) for speaker in speakers]
        self.scenes.add(*model.side_by_side(lines), meanwhile=element.is_dual)

    def _lines(self, speaker: Speaker, element: Element) -> SceneBody:
        """A line for each run of words, with the brackets above it acted as it starts."""
        cue, story = element.lines[0], self.scenes.story
        say = new_line(speaker, cue.at(), story)
        body: list[model.SceneBlock] = []
        acted: SceneBody = ()
        asides = [(it[1], cue.at(it.start(1)), True) for it in _EXTENSION.finditer(cue.marked)]
        for text, where, is_aside in (*asides, *_runs(element.lines[1:])):
            if is_aside:
                say, blocks, _ = read_aside(say, text, where, story)
                body += [it for it in blocks if isinstance(it, _BEFORE_THE_WORDS)]
                acted += tuple(it for it in blocks if not isinstance(it, _BEFORE_THE_WORDS))
            elif words := clean_text(text, where):
                words, later = self._without_acts(say, words, where)
                during = (*[(0.0, acted)] * bool(acted), *later)
                body.append(replace(say, text=words, during=during, where=where))
                say, acted = replace(say, recording=None, wish=Wish()), ()
        return (*body, *acted)

    def _without_acts(
        self, say: model.Say, words: str, where: Where
    ) -> tuple[str, list[tuple[float, SceneBody]]]:
        """Brackets among the words are spoken, unless they are plainly a direction."""
        during: list[tuple[float, SceneBody]] = []

        def acted(found: re.Match[str]) -> str:
            count = len(self.builder.problems)
            body = read_aside(say, found[1], where, self.scenes.story, strict=True)[1]
            is_plain = bool(body) and len(self.builder.problems) == count
            del self.builder.problems[count:]
            during.extend([(found.start() / len(words), body)] * is_plain)
            return "" if is_plain else found[0]

        return re.sub(r" \(([^()]*)\)", acted, words), during


def _runs(lines: Sequence[ScriptLine]) -> Iterator[tuple[str, Where, bool]]:
    """The speech under a cue: each run of words or pair of brackets, and whether it is brackets."""
    words, where, at = "", Where(), 0
    while at < len(lines):
        line, text = lines[at], _words(lines[at])
        span = [_words(each) for each in lines[at : at + 3]]
        ends = next((n for n, each in enumerate(span) if ")" in each), None)
        is_aside = text.startswith("(") and ends is not None
        is_sung, text = text.startswith("~"), text.removeprefix("~")
        if words and (is_aside or is_sung or len(words) + len(text) >= limits.MAX_LINE_CHARACTERS):
            yield words, where, False
            words = ""
        if is_aside and ends is not None:
            aside, _, text = " ".join(span[: ends + 1])[1:].partition(")")
            yield aside, line.at(line.at().column), True
            at += ends
        where = where if words else lines[at].at()
        words, at = f"{words} {text}".strip(), at + 1
    if words:
        yield words, where, False


def _with_text(element: Element, introductions: Introductions) -> Element:
    lines, start = [], 0
    text = " ".join(line.marked for line in element.lines)
    text = introductions.without_descriptions(text, element.lines[0].at())
    for line in element.lines:
        part = text[start : start + len(line.marked)]
        start += len(part) + 1
        if part.strip():
            lines.append(line if labelled(line) else replace(line, marked=part))
    return replace(element, lines=tuple(lines) or element.lines)


def _sentences(lines: Sequence[ScriptLine]) -> Iterator[tuple[str, Where]]:
    text = " ".join(line.marked for line in lines)
    starts = list(accumulate((len(line.marked) + 1 for line in lines), initial=0))
    for found in _SENTENCE.finditer(text):
        start = found.end() - len(found[0].lstrip())
        index = min(bisect_right(starts, start), len(lines)) - 1
        yield found[0].strip(), lines[index].at(start - starts[index])
