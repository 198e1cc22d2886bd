"""Reads a plain script: a line each for speech, directions, places and the cast."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import islice

from ... import limits
from ...cast.describing.naming import is_a_name, is_all_description
from ...problems import Where, refuse
from .. import model
from ..model import MUSIC_VOLUME, VERSION, Cartoon, SceneBody
from .builder import (
    DEFAULT_PLACE,
    RIG_SUFFIXES,
    SOUND_SUFFIXES,
    CartoonBuilder,
    clean_text,
    key_of,
    quoted,
)
from .directions import DirectionReader
from .script_lines import ScriptLine, fenced_lines, heading_of, labelled, split_lines

_BRACKETED = r"(?:[^()]|\([^()]*\))*+"  # may hold one more pair, as "Take (2).wav" does
_ASIDE = re.compile(rf"\(({_BRACKETED})\)|\[([^\[\]]*)\]")
_OPENING = re.compile(r"\s*[(\[](?![^\])]*[\])])")
_RECORDING = re.compile(
    r"(?i)(?:(?:voice|audio|recording|sound|file)\s*[:= ]\s*)?"
    r"(.+\.(?:wav|mp3|og[ga]|flac|m4a|opus|aiff?|aac|wma)[\"'”’]?)"
)
_RIG = re.compile(
    r"(?i)(?<![^,;])\s*+(?:rig\s*[:= ]\s*)?"
    rf"([^,;#]*(?:{'|'.join(map(re.escape, RIG_SUFFIXES))})[\"' ]*)(?:#([^,;]*))?(?![^,;])"
)
_NAMED = re.compile(rf"\s*\[\s*([^\W\d][^:,;()\[\]]{{0,60}}?)\s*\(({_BRACKETED})\)")
_UNSEEN = re.compile(r"(?i)off|off[- ]?(screen|stage)|o\.?s\.?|v\.?o\.?|voice[- ]?over|unseen")


def read_script(text: str, builder: CartoonBuilder) -> Cartoon:
    reader = _ScriptReader(builder)
    lines = _lines_of(text, builder)
    # Names come first, so that a direction can use one before its owner has spoken.
    for step in (reader.note_cast, reader.note_introduction, reader.note_speaker, reader.read):
        for line in lines:
            with builder.noting():
                if len(line.text) > 2 * limits.MAX_LINE_CHARACTERS:
                    clean_text(line.text, line.at())
                step(line)
    reader.end_scene()
    return builder.finish(reader.title, reader.scenes)


def _lines_of(text: str, builder: CartoonBuilder) -> list[ScriptLine]:
    """Where a script is fenced, as in a chat, the prose around it is not part of it."""
    lines = list(islice(split_lines(text), limits.MAX_SCRIPT_LINES + 1))
    if len(lines) > limits.MAX_SCRIPT_LINES:
        says = f"the script has more lines than the limit of {limits.MAX_SCRIPT_LINES:,}"
        fix = "split it into several cartoons"
        raise refuse("too-large", says, fix, lines[-1].at(), builder.source)
    fenced = fenced_lines(text)
    if not any(line.number in fenced for line in lines):
        return lines
    kept = []
    for line in lines:
        found = labelled(line)
        if line.number in fenced or (found and found[3] and heading_of(found[1])):
            kept.append(line)
        elif (found and found[3]) or line.marked.lstrip().startswith("["):
            says = f"{quoted(line.text)} is outside the fence, and is left out"
            builder.warn("unknown-line", says, "move it inside if it is to be played", line.at())
    return kept


class _ScriptReader:
    def __init__(self, builder: CartoonBuilder) -> None:
        self.builder = builder
        self.directions = DirectionReader(builder)
        self.title = ""
        self.scenes: list[model.CartoonScene] = []
        self.scene = model.CartoonScene("", DEFAULT_PLACE, (), where=Where(1, 1))
        self.steps: list[SceneBody] = []
        self.speaker: tuple[str, int] | None = None  # who spoke last, and on which line
        self.awaiting_words = False
        self.cast_list: set[int] = set()  # the lines under a bare "Cast:"
        self.in_cast_list = False
        self.introduced: dict[int, str] = {}  # lines, with the description in them blanked

    def _heading(self, label: str) -> str | None:
        return None if self.builder.known(label) else heading_of(label)

    def note_cast(self, line: ScriptLine) -> None:
        found = labelled(line)
        if found and heading_of(found[1]) == "cast":
            self.in_cast_list = not found[3]
            self._note_members(line, found.start(3))
        elif self.in_cast_list and not found and line.marked.lstrip()[0] not in "[(":
            self.cast_list.add(line.number)
            self._note_members(line, line.at().column - 1)
        else:
            self.in_cast_list = False

    def _note_members(self, line: ScriptLine, start: int) -> None:
        entries = rf"((?:(?!\s(?:and|&)\s)[^,;，、()\[\]])+)(?:\(({_BRACKETED})\)?)?"
        for entry in re.compile(entries).finditer(line.marked, start):
            name = re.sub(r"^(and|&)\s+", "", entry[1].strip()).rstrip(". ")
            where = line.at(entry.end(1) - len(entry[1].lstrip()))
            with self.builder.noting():
                if name:
                    inside = line.at(max(entry.start(2), 0))
                    self._add_member(clean_text(name, where), entry[2] or "", where, inside)

    def _add_member(self, name: str, details: str, where: Where, inside: Where) -> None:
        builder, rig = self.builder, _RIG.search(details)
        words = details.replace(rig[0], " " * len(rig[0]), 1) if rig else details
        reading = builder.describe(words, inside, "" if rig else name)
        member = builder.member(name, reading, where)
        if rig:
            file, armature = builder.file(rig[1], RIG_SUFFIXES, where), (rig[2] or "").strip()
            member = builder.with_rig(member, file, armature or None, reading)
        builder.add(member)

    def note_introduction(self, line: ScriptLine) -> None:
        """As in "[Mum (woman, long hair) enters]", for someone who is not in the cast."""
        found = _NAMED.match(line.marked)
        if not found or self.builder.known(found[1]) or not is_a_name(found[1]):
            return
        if is_all_description(found[2]):
            where, inside = line.at(found.start(1)), line.at(found.start(2))
            self._add_member(clean_text(found[1], where), found[2], where, inside)
            rest = line.marked[found.end() :]
            end = found.end(1) if rest.strip(" .]") else found.start(1)
            self.introduced[line.number] = line.marked[:end].ljust(found.end()) + rest

    def note_speaker(self, line: ScriptLine) -> None:
        found = labelled(line)
        if found and not self._heading(found[1]):
            self._speakers(found[1], line.at())

    def _speakers(self, label: str, where: Where) -> list[str]:
        if not self.builder.known(label) and key_of(label) in ("all", "everyone", "both"):
            return [model.EVERYONE]
        names = [label] if self.builder.known(label) else re.split(r"\s+(?:and|&)\s+", label)
        return [self.builder.character(name, where) for name in names]

    def read(self, line: ScriptLine) -> None:
        if line.number in self.cast_list:
            return
        line = replace(line, marked=self.introduced.get(line.number, line.marked))
        if line.number in self.introduced and not line.marked.strip(" .[]"):
            return
        start = line.at().column - 1
        found = labelled(line)
        if found and (heading := self._heading(found[1])):
            self._read_heading(heading, line.text[found.start(3) :], line.at(found.start(3)))
        elif found:
            self._read_speech(found[1], line, found.start(2), found.start(3))
        elif self.speaker and self.awaiting_words:
            self._read_speech(self.speaker[0], line, start, start)
        elif line.marked[start] in "[(":
            self._read_brackets(line, start)
        elif self.speaker and line.indented and self.speaker[1] == line.number - 1:
            self._read_speech(self.speaker[0], line, start, start)
        elif self.builder.known(line.marked):  # a screenplay's name above its words
            self.speaker, self.awaiting_words = (line.marked.strip(), line.number), True
        else:
            self._read_bare(line)

    def _read_bare(self, line: ScriptLine) -> None:
        """A direction that lacks its brackets is acted only if all of it is understood."""
        words = line.marked.split()
        count = len(self.builder.problems)
        if any(self.builder.known(" ".join(words[:n])) for n in (1, 2, 3)):
            direction = self.directions.read(line.marked, line.at())
            if len(self.builder.problems) == count:
                self.steps.append(direction.body)
                return
        del self.builder.problems[count:]
        says = f"{quoted(line.text)} is neither speech nor a direction, and is left out"
        fix = 'start speech with "Name:", and put a direction in [square brackets]'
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
        if colon and (heading := self._heading(label)) and heading != "cast":
            self._read_heading(heading, value, where)
            return
        direction = self.directions.read(re.sub(r"[()]", ",", text), where)
        if direction.meanwhile and self.steps:
            self.steps[-1] = model.side_by_side([self.steps[-1], direction.body])
        else:
            self.steps.append(direction.body)

    def _read_heading(self, heading: str, value: str, where: Where) -> None:
        value = clean_text(value, where)
        if heading == "title":
            self.title = value
        elif heading == "version" and value != str(VERSION):
            fix = f"this add-on reads version {VERSION}; update it"
            raise refuse("newer-version", f"the script is version {quoted(value)}", fix, where)
        elif heading == "place":
            self.end_scene()
            place = self.builder.place(value, where)
            self.scene = replace(self.scene, name=value, place=place, where=where)
        elif heading == "music":
            self.scene = replace(self.scene, music=self._music(value, where))
        elif heading == "sound":
            file = self.builder.file(value, SOUND_SUFFIXES, where)
            self.steps.append((model.Sound(file, where=where),))
        elif heading == "caption" and value:
            self.steps.append((model.Caption(value, where=where),))
        elif heading == "wait":
            unit = " s" if value[-1:].isdigit() else ""
            self.steps.append(self.directions.read(f"wait {value}{unit}", where).body)
        elif heading == "cut":
            cut = self.directions.read_cut(value, where, announced=True)
            self.steps.append((cut,) if cut else ())
            if not cut:
                fix = 'write "wide", "two-shot", "close on Mia" or "auto"'
                self.builder.warn("unknown-shot", f"{quoted(value)} is not a shot", fix, where)

    def _music(self, value: str, where: Where) -> model.Sound | None:
        if key_of(value) in ("none", "off", "stop", "stops"):
            return None
        loudness = re.search(r"[\s,]*\(?(\d{1,3})\s*%\)?$", value)
        volume = int(loudness[1]) / 100 if loudness else MUSIC_VOLUME
        name = value[: loudness.start()] if loudness else value
        return model.Sound(self.builder.file(name, SOUND_SUFFIXES, where), volume, where=where)

    def end_scene(self) -> None:
        if body := tuple(block for step in self.steps for block in step):
            self.scenes.append(replace(self.scene, body=body))
        self.steps = []

    def _read_speech(self, label: str, line: ScriptLine, asides_from: int, words_from: int) -> None:
        speakers = self._speakers(label, line.at())
        self.steps.append(
            model.side_by_side([self._say(who, line, asides_from, words_from) for who in speakers])
        )
        self.speaker = (label, line.number)
        self.awaiting_words = not line.marked[asides_from:].strip(": ")

    def _say(self, who: str, line: ScriptLine, asides_from: int, words_from: int) -> SceneBody:
        say = model.Say(who, "", where=line.at())
        spoken, position = "", words_from
        during: list[tuple[int, SceneBody]] = []
        for found in _ASIDE.finditer(line.marked, asides_from):
            spoken += line.text[position : found.start()]
            position = max(position, found.end())
            say, body, understood = self._aside(say, found[1] or found[2] or "", line, found)
            if not understood and spoken.strip():
                spoken += line.text[found.start() : found.end()]  # it may be part of the words
            if during and during[-1][0] == len(spoken.strip()):
                body = during.pop()[1] + body
            during.append((len(spoken.strip()), body))
        if not spoken.strip() and (opening := _OPENING.match(line.marked, position)):
            says = "this bracket is never closed, so it is spoken and not acted"
            self.builder.warn("open-bracket", says, "close it", line.at(opening.end() - 1))
        text = clean_text(spoken + line.text[position:], line.at())
        text = re.sub(r" (?=[,.!?](?: |$))", "", text) if during else text
        if not text and not say.recording:
            return tuple(block for _, body in during for block in body)
        timed = tuple((min(at / max(len(text), 1), 1.0), body) for at, body in during if body)
        return (replace(say, text=text, during=timed),)

    def _aside(
        self, say: model.Say, text: str, line: ScriptLine, found: re.Match[str]
    ) -> tuple[model.Say, SceneBody, bool]:
        """Reads brackets inside a line: its recording, whom it is for, and what is acted."""
        where = line.at(found.start() + 1)
        parts, acted = re.split(r"[,;](?!\d)", text), []
        for part in (each.strip() for each in parts):
            if recording := _RECORDING.fullmatch(part):
                say = replace(say, recording=self.builder.file(recording[1], SOUND_SUFFIXES, where))
            elif _UNSEEN.fullmatch(part):
                say = replace(say, unseen=True)
            else:
                acted.append(part)
        if not acted:
            return say, (), True
        direction = self.directions.read(", ".join(acted), where, speaker=say.who)
        understood = direction.understood or len(acted) < len(parts)
        return replace(say, to=direction.to or say.to), direction.body, understood
