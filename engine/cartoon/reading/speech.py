"""A spoken line, with the directions that stand in brackets among its words."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ...problems import Where
from .. import model
from ..model import EVERYONE, NARRATOR, SceneBody
from . import vocabulary as english
from .builder import SOUND_SUFFIXES, CartoonBuilder, clean_text
from .directions import DirectionReader
from .script_lines import BRACKETED, ScriptLine, shown

_ASIDE = re.compile(rf"\(({BRACKETED})\)|\[([^\[\]]*)\]")
_OPENING = re.compile(r"\s*[(\[](?![^\])]*[\])])")
_RECORDING = re.compile(
    r"(?i)(?:(?:voice|audio|recording|sound|file)\s*[:= ]\s*)?"
    r"(.+\.(?:wav|mp3|og[ga]|flac|m4a|opus|aiff?|aac|wma)[\"'”’]?)"
)
_UNSEEN, _NARRATORS = english.listed("unseen"), english.listed("narrators")
_EVERYONE = "|".join((*english.EVERYONE_WORDS, "both", "all together", "together"))
_EXCEPT = "|".join(sorted(english.listed("except words"), key=len, reverse=True))
_ALL_BUT = re.compile(rf"(?i)(?:{_EVERYONE})(?:,?\s+(?:{_EXCEPT})\s+(.+))?")
_BETWEEN_NAMES = re.compile(r"(?i)\s*[,،，、]\s*(?:and\s+)?|\s+(?:and|&|\+)\s+|\s*/\s*")


@dataclass(frozen=True)
class Speaker:
    key: str
    but: tuple[str, ...] = ()


def is_narrator(name: str) -> bool:
    return english.plain_words(name) in _NARRATORS


def names_in(label: str, builder: CartoonBuilder) -> list[str]:
    """Of characters, in what stands before a line: "Ann and Bo", or "All but Ann"."""
    if builder.known(label):
        return [label]
    if is_narrator(label):
        return []
    everyone = _ALL_BUT.fullmatch(label.strip())
    names = (everyone[1] or "") if everyone else label
    return [name for name in _BETWEEN_NAMES.split(names) if name.strip()]


def speakers_in(label: str, builder: CartoonBuilder, where: Where) -> list[Speaker]:
    keys = [builder.character(name, where) for name in names_in(label, builder)]
    if not builder.known(label) and is_narrator(label):
        return [Speaker(NARRATOR)]
    if not builder.known(label) and _ALL_BUT.fullmatch(label.strip()):
        return [Speaker(EVERYONE, tuple(keys))]
    return [Speaker(key) for key in dict.fromkeys(keys)]


def new_line(speaker: Speaker, where: Where) -> model.Say:
    return model.Say(speaker.key, "", unseen=speaker.key == NARRATOR, but=speaker.but, where=where)


def read_speech(
    speaker: Speaker, line: ScriptLine, asides_from: int, words_from: int, reader: DirectionReader
) -> SceneBody:
    say, spoken, position = new_line(speaker, line.at()), "", words_from
    during: list[tuple[int, SceneBody]] = []
    for found in _ASIDE.finditer(line.marked, asides_from):
        spoken += shown(line.text[position : found.start()])
        position = max(position, found.end())
        among_words = bool(spoken.strip()) and found[0][0] == "("
        where, aside = line.at(found.start() + 1), found[1] or found[2] or ""
        say, body, understood = read_aside(say, aside, where, reader, among_words)
        if not understood and spoken.strip():
            spoken += shown(line.text[found.start() : found.end()])  # it may be part of the words
        if during and during[-1][0] == len(spoken.strip()):
            body = during.pop()[1] + body
        during.append((len(spoken.strip()), body))
    if not spoken.strip() and (opening := _OPENING.match(line.marked, position)):
        says = "this bracket is never closed, so it is spoken and not acted"
        reader.builder.warn("open-bracket", says, "close it", line.at(opening.end() - 1))
    text = clean_text(spoken + shown(line.text[position:]), line.at())
    text = re.sub(r" (?=[,.!?](?: |$))", "", text) if during else text
    if not text and not say.recording:
        return tuple(block for _, body in during for block in body)
    timed = tuple((min(at / max(len(text), 1), 1.0), body) for at, body in during if body)
    return (replace(say, text=text, during=timed),)


def read_aside(
    say: model.Say, text: str, where: Where, reader: DirectionReader, strict: bool = False
) -> tuple[model.Say, SceneBody, bool]:
    """Reads a line's recording, whom it is for and what is acted, and if any is understood."""
    parts, acted = re.split(r"[,;،](?!\d)", text), []
    for part in (each.strip() for each in parts):
        if recording := _RECORDING.fullmatch(part):
            say = replace(say, recording=reader.builder.file(recording[1], SOUND_SUFFIXES, where))
        elif english.plain_words(part) in _UNSEEN:
            say = replace(say, unseen=True)
        else:
            acted.append(part)
    if not acted:
        return say, (), True
    direction = reader.read(", ".join(acted), where, say.who, strict, say.but)
    body = tuple(it for it in direction.body if getattr(it, "who", None) != NARRATOR)
    understood = direction.understood or len(acted) < len(parts)
    return replace(say, to=direction.to or say.to), body, understood
