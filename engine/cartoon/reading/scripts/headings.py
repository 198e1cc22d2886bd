"""The lines of a script that nobody speaks, such as "Place: Beach" and "Music: tune.ogg"."""

from __future__ import annotations

import re
from dataclasses import replace

from ....problems import Where, refuse
from ....timeline.scene import Light
from ... import model
from ...model import MUSIC_VOLUME, VERSION
from .. import vocabulary as english
from ..builder import SOUND_SUFFIXES, clean_text, key_of, quoted
from ..directions.words import plain_numbers
from ..settings import is_only_a_setting, is_only_a_time, light_in, place_in
from .scenes import Scenes

_SHAPES: dict[str, model.Shape] = english.meanings("shapes")
_FILE_KINDS = {"sound": "bang.wav", "music": "tune.ogg", "picture": "map.png"}
_NOTHING = english.listed("nothing")
_FOR_SECONDS = re.compile(
    r"(?i)[\s,]*(?:\(|\bfor\s+|,\s*)(?:for\s+)?(\d{1,4}(?:[.,]\d{1,3})?)\s*(?:s|secs?|seconds?)\)?$"
)
_SENTENCE_END = re.compile(r"(?<=[a-z]{3})\. +(?=[A-Z])")
_FILE = re.compile(
    r"(?i)(.*\.(?:json|png|jpe?g|webp|gif|bmp|tiff?|svg|heic)[\"'”’]?)(?![^\s,])(.*)"
)


def shape_in(text: str) -> model.Shape | None:
    size = re.search(r"(\d{1,5})\s*[x×:]\s*(\d{1,5})", text)
    if size:
        width, height = int(size[1]), int(size[2])
        return "wide" if width > height else "vertical" if width < height else "square"
    return next((_SHAPES[it] for it in english.plain_words(text).split() if it in _SHAPES), None)


class HeadingReader:
    def __init__(self, scenes: Scenes) -> None:
        self.scenes, self.builder = scenes, scenes.builder
        self.title = ""
        self._time: Light = "day"  # for places that name none

    def read(self, heading: str, label: str, value: str, where: Where) -> None:
        value, scenes = clean_text(value, where), self.scenes
        if heading in _FILE_KINDS and self._only_describes(heading, label, value, where):
            return
        if heading == "title":
            self.title = value
        elif heading == "version":
            self._version(value, where)
        elif heading == "language":
            self.builder.language = value, where
        elif heading in ("place", "background"):
            self.place(value, where)
        elif heading == "time":
            self._set_time(value, where)
        elif heading == "format":
            self._format(value, where)
        elif heading == "music":
            scenes.current = replace(scenes.current, music=self._music(value, where))
        elif heading == "sound":
            scenes.add(model.Sound(self.builder.file(value, SOUND_SUFFIXES, where), where=where))
        elif heading == "caption" and value:
            scenes.add(model.Caption(value, where=where))
        elif heading == "text" and value:
            text, seconds = _timed(value) if value.endswith(")") else (value, None)
            scenes.add(model.OnScreen(_unquoted(text), seconds, where=where))
        elif heading == "picture":
            self._picture(label, value, where)
        elif heading == "wait":
            scenes.direct(f"wait {value}", where)
        elif heading == "direction":
            scenes.direct(value, where)
        elif heading in ("cut", "fade"):
            self._camera(label, value, where)

    def _only_describes(self, heading: str, label: str, value: str, where: Where) -> bool:
        """As "Sound: a door slams" does. It names no file, so there is nothing to play."""
        if re.search(r"\.[a-zA-Z]\w{1,4}\b", value) or key_of(label) == "insert":
            return False
        if heading != "sound" and key_of(value) in _NOTHING:
            return False
        says = f"{quoted(value)} is not a file, so it is left out"
        fix = f"name a file beside the script, such as {_FILE_KINDS[heading]}"
        self.builder.warn("not-a-file", says, fix, where)
        return True

    def _version(self, value: str, where: Where) -> None:
        if value not in map(str, range(1, VERSION + 1)):
            fix = f"this add-on reads up to version {VERSION}; update it"
            raise refuse("newer-version", f"the script is version {quoted(value)}", fix, where)

    def place(self, value: str, where: Where) -> None:
        file = _FILE.fullmatch(value)
        first, *others = _SENTENCE_END.split(value)
        directions = [] if file or not place_in(first) else others
        directions = [it for it in directions if not is_only_a_setting(it) and len(it.split()) > 2]
        value = first if directions else value
        name, rest = (file[1], file[2]) if file else (value, value)
        stays = not file and (not value or is_only_a_time(value))
        place = self.scenes.current.place if stays else self.builder.place(name, where)
        light = light_in(" ".join((rest, *others * bool(directions))))
        light = light or (self.scenes.light if stays else self._time)
        self.scenes.start(value, place, light, where)
        for sentence in directions:  # "A kitchen. A cake is on the table."
            self.scenes.direct(sentence, where)

    def _set_time(self, value: str, where: Where) -> None:
        if light := light_in(value):
            self._time = light
            self.scenes.relight(light, where)
        elif not is_only_a_time(value):
            says = f"{quoted(value)} is no time of day that we know, so the light stays as it is"
            self.builder.warn("unknown-time", says, 'write "day", "evening" or "night"', where)

    def _format(self, value: str, where: Where) -> None:
        self.builder.shape = shape_in(value) or self.builder.shape
        if not shape_in(value):
            says = f"{quoted(value)} is not a shape of picture, and is left out"
            self.builder.warn("unknown-format", says, 'write "wide", "vertical" or "square"', where)

    def _music(self, value: str, where: Where) -> model.Sound | None:
        if key_of(value) in _NOTHING:
            return None
        loudness = re.search(r"[\s,]*\(?(\d{1,3})\s*%\)?$", value)
        volume = int(loudness[1]) / 100 if loudness else MUSIC_VOLUME
        name = value[: loudness.start()] if loudness else value
        return model.Sound(self.builder.file(name, SOUND_SUFFIXES, where), volume, where=where)

    def _picture(self, label: str, value: str, where: Where) -> None:
        name, seconds = _timed(value)
        is_a_shot = key_of(label) == "insert" and not _FILE.fullmatch(name)
        if key_of(name) in _NOTHING:
            self.scenes.add(model.Insert(None, where=where))
        elif is_a_shot:
            self._camera(label, value, where)
        else:
            self.scenes.add(model.Insert(self.builder.picture(name, where), seconds, where=where))
            self.scenes.story.shows_a_picture = True

    def _camera(self, label: str, value: str, where: Where) -> None:
        scenes = self.scenes
        if scenes.film(f"{label} {value}", where, True) or scenes.film(value, where, True):
            return
        if key_of(label).endswith(" to") and place_in(value) and scenes.film(label, where, True):
            self.place(value, where)
            return
        fix = 'write "wide", "two-shot", "close on Mia", "zoom in", "fade out" or "auto"'
        self.builder.warn("unknown-shot", f"{quoted(value)} is not a shot", fix, where)


def _unquoted(text: str) -> str:
    found = re.fullmatch('["“]([^"“”]+)["”]', text)
    return found[1] if found else text


def _timed(value: str) -> tuple[str, float | None]:
    """Splits "map.png for 3 seconds"."""
    found = _FOR_SECONDS.search(value[-60:])
    seconds = float(plain_numbers(found[1])) if found else 0.0
    return (value[: -len(found[0])], seconds) if found and seconds else (value, None)
