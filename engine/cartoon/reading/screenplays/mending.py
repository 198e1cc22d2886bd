"""Elements that Fountain's rules read one way, and that their writer meant another."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from ....problems import Where
from .. import vocabulary as english
from ..builder import CartoonBuilder
from ..directions.camera_words import read_camera
from ..directions.story import Story
from ..directions.words import split_words
from ..settings import is_only_a_time
from .elements import Element, is_cue, name_in

_SHOT = re.compile(r"(?:CLOSE|ANGLE|BACK|WIDE|PUSH IN|ZOOM IN|PAN)\b.* (?:ON|TO|OF)\b|INSERT\b")
_ENDINGS = english.listed("endings")


def mended(elements: list[Element], builder: CartoonBuilder) -> list[Element]:
    elements = [_shot_as_action(each, builder) for each in elements]
    lone = [_is_a_lone_cue(each, builder) for each in elements]
    cues = (
        it for it, is_lone in zip(elements, lone, strict=True) if is_lone or it.kind == "speech"
    )
    turns = Counter(name_in(it.lines[0]) for it in cues)
    is_double_spaced = sum(lone) > sum(it.kind == "speech" for it in elements)
    kept: list[Element] = []
    awaits_words = False
    for element, is_lone in zip(elements, lone, strict=True):
        first = element.lines[0]
        if awaits_words and element.kind == "action" and not is_lone:
            kept[-1] = Element("speech", kept[-1].lines + element.lines)
            awaits_words = element.lines[-1].marked.endswith(")")
        else:  # a blank line after a name, as pasted text has, does not lose the words
            kept.append(element)
            awaits_words = is_lone and (is_double_spaced or turns[name_in(first)] > 1)
    return kept


def _is_a_shot(name: str, builder: CartoonBuilder) -> bool:
    if builder.known(name) or " " not in name:
        return False
    return bool(
        _SHOT.match(name) or read_camera(split_words(name, builder), Story(builder), Where())
    )


def _shot_as_action(element: Element, builder: CartoonBuilder) -> Element:
    """A shot or a time in capitals above its action looks like a speaker, and is none."""
    first, name = element.lines[0], name_in(element.lines[0])
    is_a_time = is_only_a_time(name) and name.split()[-1] == "LATER"
    if element.kind != "speech" or not (is_a_time or _is_a_shot(name, builder)):
        return element
    ended = replace(first, marked=first.marked + ".", text=first.marked + ".")
    return Element("action", (ended, *element.lines[1:]))


def _is_a_lone_cue(element: Element, builder: CartoonBuilder) -> bool:
    name = name_in(element.lines[0])
    if element.kind != "action" or element.lines[1:] or not is_cue(element.lines[0].marked.strip()):
        return False
    is_a_name = len(name.split()) <= 3 and name[-1:].isalnum() and not is_only_a_time(name)
    return is_a_name and english.plain_words(name) not in _ENDINGS and not _is_a_shot(name, builder)
