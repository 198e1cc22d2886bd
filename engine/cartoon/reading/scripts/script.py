"""Reads a plain script: a line each for speech, directions, places and the cast."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice

from .... import limits
from ....problems import Where
from ... import model
from ...model import Cartoon
from .. import vocabulary as english
from ..builder import CartoonBuilder, clean_text, key_of, quoted
from ..directions.sentences import read_direction
from ..screenplays.elements import is_scene_heading
from ..screenplays.fountain import start_scene
from ..settings import is_only_a_setting, is_only_a_time, light_in, place_in
from .cast_lists import CastReader, read_voices
from .front_matter import with_front_matter
from .headings import HeadingReader
from .labels import with_colons_for_dots, with_plain_labels
from .lines import ScriptLine, fenced_lines, heading_of, is_a_section, labelled, shown, split_lines
from .prop_lists import read_props
from .scenes import Scenes
from .speech import hear, is_narrator, read_speech, speakers_in, speakers_now
from .wrapping import unwrapped

_CUT_TO = re.compile(r"(?i)((?:cut|dissolve) to) ([^.;]+)\.?")
_NUMBERED = re.compile(r"(?i)(scene|act) (?:\d+|[ivx]+|one|two|three|four|five)\b[-–—.,: ]*(.*)")
_ENDINGS = english.listed("endings")


def read_script(text: str, builder: CartoonBuilder) -> Cartoon:
    reader = _ScriptReader(builder)
    # Names come first, so that a direction can use one before its owner has spoken.
    lines = reader.without_lists(with_front_matter(with_colons_for_dots(_lines_of(text, builder))))
    lines = unwrapped(with_plain_labels(lines, builder), builder)
    for step in (reader.note_speaker, reader.read):
        for line in lines:
            with builder.noting():
                step(line)
    return builder.finish(reader.headings.title, reader.scenes.finished())


def _lines_of(text: str, builder: CartoonBuilder) -> list[ScriptLine]:
    """Where a script is fenced, as in a chat, the prose around it is not part of it."""
    lines = list(islice(split_lines(text), limits.MAX_SCRIPT_LINES + 1))
    builder.check_length([line.at() for line in lines])
    fenced = fenced_lines(text)
    is_fenced = any(line.number in fenced for line in lines)
    kept = []
    for line in lines:
        found = labelled(line)
        if not is_fenced or line.number in fenced or (found and found[3] and heading_of(found[1])):
            with builder.noting():
                if len(line.text) > 2 * limits.MAX_LINE_CHARACTERS:
                    clean_text(line.text, line.at())
                kept.append(line)
        elif (found and found[3]) or line.marked.lstrip().startswith("["):
            says = f"{quoted(line.text)} is outside the fence, and is left out"
            builder.warn("unknown-line", says, "move it inside if it is to be played", line.at())
    return kept


class _ScriptReader:
    def __init__(self, builder: CartoonBuilder) -> None:
        self.builder = builder
        self.scenes = Scenes(builder)
        self.headings = HeadingReader(self.scenes)
        self.speaker: tuple[str, int] | None = None  # who spoke last, and on which line
        self.awaiting_words = False

    def _heading(self, label: str) -> str | None:
        return None if self.builder.known(label) else heading_of(label)

    def without_lists(self, lines: list[ScriptLine]) -> list[ScriptLine]:
        """Reads the cast, the props and whoever a direction introduces, and gives the rest."""
        cast, kept = CastReader(self.builder, lines), []
        listing = None  # the bare heading that the lines stand under
        for line in lines:
            found, start = labelled(line), line.at().column - 1
            heading = found and heading_of(found[1])
            if found and heading in ("cast", "props"):
                listing = None if found[3] and not found[3].endswith(",") else heading
                if heading == "cast":
                    cast.read(line, found.start(3))
                else:
                    read_props(line, found.start(3), self.builder)
            elif listing == "cast" and cast.is_listed(line):
                cast.read(line, start, is_one_a_line=True)
            elif listing == "props" and self._is_a_prop(line):
                read_props(line, start, self.builder)
            else:
                listing = None
                kept.append(line)
        self.builder.alias_short_names()
        speakers = {key_of(found[1]) for line in kept if (found := labelled(line))}
        kept = [line for line in kept if not read_voices(line, speakers, self.builder)]
        for at, line in enumerate(kept):
            with self.builder.noting():
                kept[at] = replace(line, marked=cast.introduce(line) or line.marked)
        return [line for line in kept if line.marked.strip(" .[]")]

    def _is_a_prop(self, line: ScriptLine) -> bool:
        found, text = labelled(line), line.marked.strip()
        if found:
            return line.at().column > 1 and text[0].islower() and not heading_of(found[1])
        return text[0] not in "[(" and not self.builder.known(text.split()[0])

    def note_speaker(self, line: ScriptLine) -> None:
        found = labelled(line)
        if found and not self._heading(found[1]):
            speakers_in(found[1], self.builder, line.at())

    def read(self, line: ScriptLine) -> None:
        start = line.at().column - 1
        found = labelled(line)
        follows = self.speaker and self.speaker[1] == line.number - 1
        if found and (heading := self._heading(found[1])):
            value = shown(line.text[found.start(3) :])
            self.headings.read(heading, found[1], value, line.at(found.start(3)))
            self.speaker = None
        elif found:
            self._read_speech(found[1], line, found.start(2), found.start(3))
        elif self.speaker and self.awaiting_words:
            self._read_speech(self.speaker[0], line, start, start)
        elif line.marked[start] in "[(":
            self._read_brackets(line, start)
        elif self.speaker and line.indented and (follows or line.goes_on):
            self._read_speech(self.speaker[0], line, start, start)
        elif self.builder.known(line.marked) or is_narrator(line.marked):
            # A screenplay's name above its words.
            self.speaker, self.awaiting_words = (line.marked.strip(), line.number), True
        elif scene := _NUMBERED.fullmatch(line.marked.strip()):
            if scene[1].lower() == "scene" or scene[2]:
                self.headings.place(clean_text(scene[2], line.at()), line.at())
        elif is_scene_heading(line.marked.strip()):
            start_scene(self.scenes, line.marked.strip(), line.at())
        elif not line.goes_on and is_only_a_setting(line.marked):
            self._read_direction(line.marked, line.at())
        elif not self._read_bare(line):
            self._read_stray(line)

    def _read_bare(self, line: ScriptLine) -> bool:
        """A direction that lacks its brackets is acted only if all of it is understood."""
        words, count = line.marked.split(), len(self.builder.problems)
        if any(self.builder.known(" ".join(words[:n])) for n in (1, 2, 3)):
            direction = read_direction(line.marked, line.at(), self.scenes.story)
            if len(self.builder.problems) == count and direction.body and ":" not in line.marked:
                self.scenes.add(*direction.body)
                return True
        del self.builder.problems[count:]
        return not line.goes_on and self.scenes.film(line.marked, line.at())

    def _read_stray(self, line: ScriptLine) -> None:
        start = line.at().column - 1
        if self.speaker and line.goes_on:
            self._read_speech(self.speaker[0], line, start, start)
        elif english.plain_words(line.marked) not in _ENDINGS and not is_a_section(line.marked):
            says = f"{quoted(shown(line.text))} is neither speech nor a direction, and is left out"
            fix = 'start speech with "Name:", indent a line that goes on with it, '
            fix += "and put a direction in [square brackets]"
            self.builder.warn("unknown-line", says, fix, line.at())

    def _read_brackets(self, line: ScriptLine, start: int) -> None:
        rest = line.marked[start:]
        if not re.search(r"[\])]", rest):
            says = "this bracket is never closed, so the rest of the line is the direction"
            self.builder.warn("open-bracket", says, "close it on the same line", line.at(start))
            self._read_direction(rest[1:], line.at(start + 1))
            return
        whole = re.compile(r"\[([^\[\]]*)\]|\(([^()]*)\)")
        for found in whole.finditer(line.marked, start):
            self._read_direction(found[1] or found[2] or "", line.at(found.start() + 1))
        outside = whole.sub("", rest)
        if any(c.isalnum() for c in outside):
            says = f"{quoted(outside)} is outside the brackets, and is left out"
            self.builder.warn("unknown-line", says, "put it on a line of its own", line.at(start))

    def _read_direction(self, text: str, where: Where) -> None:
        label, colon, value = text.partition(":")
        if colon and (heading := self._heading(label)) and heading not in ("cast", "props"):
            self.headings.read(heading, label, value, where)
        elif scene := _NUMBERED.fullmatch(text.strip()):
            self.headings.place(clean_text(scene[2], where), where)
        elif cut := _CUT_TO.fullmatch(text.strip()):
            self.headings.read("cut", cut[1], cut[2], where)
        elif is_only_a_setting(text) and not is_only_a_time(text):
            if place_in(text) != self.scenes.current.place or light_in(text):
                self.headings.place(clean_text(text, where), where)
        elif english.plain_words(text) not in _ENDINGS:
            # Brackets part clauses, but not those in a file's name, such as "Walking (1).fbx".
            text = re.sub(r"(\(\d{1,3}\)\.\w)|[()]", lambda found: found[1] or ",", text)
            self.scenes.direct(text, where)

    def _read_speech(self, label: str, line: ScriptLine, asides_from: int, words_from: int) -> None:
        story = self.scenes.story
        speakers = speakers_now(label, story, line.at())
        hear(speakers, line.marked[asides_from:].partition(")")[0], story)
        lines = [read_speech(each, line, asides_from, words_from, story) for each in speakers]
        self.scenes.add(*model.side_by_side(lines))
        self.speaker = (label, line.number)
        self.awaiting_words = not line.marked[asides_from:].strip(": ")
