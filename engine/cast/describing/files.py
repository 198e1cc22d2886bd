"""Character files: a saved description, or a whole body of the user's own."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ...files.decoding import decode, has_mark, read_limited
from ...files.fields import Fields
from ...files.inputs import note_input
from ...files.json_text import load_json
from ...language.reading import json_in
from ...limits import MAX_NAME_CHARACTERS
from ...problems import InputError, Problem, Where, refuse, warning
from ...suggest import did_you_mean, quote
from ..alterations import OPTIONAL, fitted, wearing
from ..characters import character_names, load_character
from ..description import HEIGHTS, Description
from ..dressing import fits
from ..own_bodies import checked_body
from ..palettes import slot_named
from ..wardrobe import NOTHING, SPOTS, garments_for, wardrobe
from .colour_words import colour_for

VERSION = 1
_KIND = "character"
_MARK = re.compile(r'"kind"\s*:\s*"character"')
_OF_A_BODY = ("parts", "joints", "palettes", "face")
_MOST_PALETTES = 9999


def is_character_file(path: str | Path) -> bool:
    """Whether it is meant as one, be it faulty or not."""
    return has_mark(path, _MARK)


def read_character_file(
    path: str | Path, warn: Callable[[Problem], None] = lambda _: None
) -> tuple[Description, bool]:
    """The character, and whether the file chooses its palette."""
    source = str(path)

    def note(problem: Problem) -> None:
        warn(replace(problem, source=source))

    note_input(path)
    try:
        text = decode(read_limited(path), source, note)
        is_fenced = text.lstrip().startswith(("```", "~~~")) or "\n```" in text  # as from a chat
        top = Fields(load_json((is_fenced and json_in(text)) or text, source))
        if (kind := top.text("kind")) != _KIND:
            fix = 'give one that has `"kind": "character"`, as Save Character writes'
            why = f"its `kind` is {quote(kind)}" if kind else "it has no `kind`"
            raise refuse("wrong-kind", f"this is not a character file, as {why}", fix, Where(1, 1))
        name = _body_name(Path(path).stem)
        if any(key in _OF_A_BODY for key in top.raw()):
            return checked_body(top, name), False
        return _description(top, name, note), top.name("palette") is not None
    except InputError as error:
        raise error.within(source) from None


def character_text(who: Description) -> str:
    """What a character file holds."""
    data: dict[str, object] = {"v": VERSION, "kind": _KIND}
    data |= {"name": who.body} if who.own_body else {"body": who.body}
    data |= {"upright": who.upright, "wears": dict(who.wears), "palette": who.palette}
    data |= {"colours": dict(who.colours), "height": who.height}
    data |= {"build": who.build, "stature": who.stature}
    data |= {"body": json.loads(who.own_body)} if who.own_body else {}
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in data.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _body_name(text: str) -> str:
    shown = "".join(each if each.isprintable() else " " for each in text)
    return shown[:MAX_NAME_CHARACTERS].strip() or _KIND


def _description(top: Fields, name: str, warn: Callable[[Problem], None]) -> Description:
    top.version(VERSION, "character file")
    name = _body_name(top.text("name") or name)
    if isinstance(top.raw("body"), dict):
        who = checked_body(top.needed("body"), name)
    else:
        who = Description(top.one_of("body", character_names()))
    who = replace(
        who,
        upright=top.flag("upright"),
        palette=top.whole("palette", low=0, high=_MOST_PALETTES) or 0,
        height=top.number("height", low=HEIGHTS[0], high=HEIGHTS[1]),
        build=top.number("build", low=-1, high=1) or 0.0,
        stature=top.number("stature", low=-1, high=1) or 0.0,
    )
    who = _coloured(_dressed(who, top.child("wears"), warn), top.child("colours", "colors"), warn)
    for problem in top.unknown("description", "author", "license"):
        warn(problem)
    return fitted(who)


def _dressed(who: Description, wears: Fields, warn: Callable[[Problem], None]) -> Description:
    body = load_character(who)
    for spot in filter(wears.name, SPOTS):
        offered = [*(each.name for each in garments_for(spot)), *[NOTHING] * (spot in OPTIONAL)]
        name = wears.one_of(spot, offered)
        if name == NOTHING or fits(wardrobe()[name], body):
            who = wearing(who, spot, name)
        else:
            says = f"`{name}` does not fit a {who.body}, and is left out"
            fix = 'set `"upright": true`' if body.legs == 4 else "choose another body"
            warn(warning("does-not-fit", says, f"remove it, or {fix}", wears.at(spot)))
    for problem in wears.unknown():
        warn(problem)
    return who


def _coloured(who: Description, given: Fields, warn: Callable[[Problem], None]) -> Description:
    slots, colours = load_character(who).colours, {}
    for word, colour in given.items():
        if (slot := slot_named(word, slots)) is None:
            says = f"this character has no colour called {quote(word)}, and it is left out"
            warn(warning("unknown-slot", says, did_you_mean(word, slots), given.at(word)))
        elif colour is not None:
            colours[slot] = colour_for(colour, slot, who, given.at(word))
    return replace(who, colours=tuple(colours.items()))
