"""Editing a move: its settings, and the "Try this" lines of its page."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ..problems import NOWHERE, InputError, Problem, refuse, warning
from ..suggest import DECIMAL_COMMA_FIX, did_you_mean, listed, quote
from .block_fields import LISTING_WORDS, OP_OF, OPS, Field, fields_of
from .curves import DEFAULT_EASE
from .formula import Formula
from .library import library
from .program import Block, Body, Move, Setting, bodies_of, walk, with_bodies
from .reading import revised
from .spelling import NAME, fold, number_text, to_number, words_of
from .text.cursor import Cursor
from .text.printing import value_text
from .vocabulary import WORDS, channel_key, known_word

_SHARED_SETTINGS = {"h", "leg", "on"}
_ARROW = re.compile(r"[→⟶⇒➔➜]|-+>|=>")
_ARROW_IN_WORDS = re.compile(r" to | \? (?!.* \? )")  # `?`: an arrow lost in saving
_PARAM = re.compile(rf"(?:params|settings?) *[.·, ] *({NAME})[ :=]*(.*)")
_BLOCK = re.compile(
    r"([a-z]++) *(?:[·,?*|.:]|-+)? *"
    r"(to\.(?:[a-z]++:[a-z]++(?::-?1\b)?|[a-z]++(?: [a-z]++){0,2})|[a-z]++) *(.*)"
)
_FORMS = "write it like `params.on 0 -> 1` or `ramp, over 0.08 -> 0.3`"
_MOST_SHOWN = 6


def parse_settings(text: str) -> dict[str, str]:
    """The pairs in "on=chair, h=500"."""
    folded = fold(text).strip()
    if found := re.search(r"[0-9]++,[0-9]++", folded):
        says = f"{quote(found[0])} looks like a number with a decimal comma"
        raise refuse("decimal-comma", says, DECIMAL_COMMA_FIX)
    pairs: dict[str, str] = {}
    for part in re.split(rf"[,;·]|(?<=[^ =]) ++(?={NAME} *=)", folded.removeprefix("settings:")):
        if not part.strip():
            continue
        name, _, value = (each.strip() for each in part.partition("="))
        if not name or not value:
            says = f"cannot read the setting {quote(part.strip())}"
            raise refuse("bad-setting", says, "write NAME=VALUE, as in `on=1`")
        if name in pairs:
            raise refuse("duplicate", f"the setting {quote(name)} is given twice", "keep one")
        pairs[name] = value
    return pairs


def with_settings(move: Move, changes: Mapping[str, str | float]) -> Move:
    """The move with other values for its settings: numbers, or the names of choices."""
    settings = {each.name: each for each in move.program.settings}
    problems: list[Problem] = []
    for name, value in changes.items():
        try:
            setting = _setting(move, name)
            number = _setting_value(move, setting, value)
            settings[setting.name] = replace(setting, value=number, where=NOWHERE)
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems)
    return revised(move, replace(move.program, settings=tuple(settings.values())))


def with_any_settings(
    move: Move, changes: Mapping[str, str | float] | str
) -> tuple[Move, list[Problem]]:
    """For a script, which may pass the settings of the body and its seat along with any move."""
    wanted = dict(parse_settings(changes) if isinstance(changes, str) else changes)
    warnings = list(move.warnings)
    for name in sorted(wanted.keys() & _SHARED_SETTINGS - move.program.values.keys()):
        del wanted[name]
        says = f"`{move.name}` has no setting `{name}`, so it was baked without it"
        warnings.append(warning("unused-setting", says, "leave it out"))
    return with_settings(move, wanted) if wanted else move, warnings


def tweak(move: Move, line: str) -> Move:
    """The move after one "Try this" line, such as `ramp · over 0.08 → 0.3`."""
    *prose, text = " ".join(fold(line).split()).split("in the program:")
    text = text.strip(" .`'\"“”‘’")
    arrow = _ARROW if _ARROW.search(text) else _ARROW_IN_WORDS
    before, *after = (part.strip() for part in arrow.split(text))
    if len(prose) > 1 or len(after) > 1:
        raise refuse("bad-tweak", f"{quote(line)} holds several tweaks", "give one at a time")
    if after and after[0] and (found := _PARAM.fullmatch(before)):
        return _tweak_setting(move, found[1], found[2], after[0])
    if after and after[0] and (found := _BLOCK.fullmatch(before)) and found[3]:
        return _tweak_block(move, _slot(found[1], found[2]), found[3], after[0])
    raise refuse("bad-tweak", f"cannot read the tweak {quote(line)}", _FORMS)


def _setting(move: Move, name: str) -> Setting:
    settings = {each.name: each for each in move.program.settings}
    if found := settings.get(fold(name).strip()):
        return found
    fix = did_you_mean(name, settings) if settings else "leave it out, as the move has no settings"
    raise refuse("unknown-setting", f"{quote(move.name)} has no setting {quote(name)}", fix)


def _setting_value(move: Move, setting: Setting, value: str | float) -> float:
    text = fold(str(value)).strip()
    number = to_number(text) if isinstance(value, str) else _snapped(setting, float(value))
    if number is not None and math.isfinite(number):
        return number
    says = f"the setting {quote(setting.name)} cannot be {quote(text)}"
    if re.fullmatch(r"[-+]?[0-9]*,[0-9]+", text):
        raise refuse("decimal-comma", f"{says}, with a decimal comma", DECIMAL_COMMA_FIX)
    choices = dict(setting.choices or _published_choices(move, setting.name))
    for name, chosen in choices.items():
        if words_of(name) == words_of(text):
            return chosen
    if choices:
        raise refuse("bad-setting", says, did_you_mean(text, choices))
    raise refuse("bad-setting", says, f"give a number, such as {number_text(setting.value)}")


def _published_choices(move: Move, name: str) -> tuple[tuple[str, float], ...]:
    """A page does not print its settings' choices, but the library's copy of that move has them."""
    copies = [each for each in library() if each.id == move.id] if move.id else []
    settings = (setting for each in copies for setting in each.program.settings)
    return next((each.choices for each in settings if each.name == name), ())


def _snapped(setting: Setting, number: float) -> float:
    """Blender's sliders hold single precision, which can just miss a choice or a range's end."""
    marks = (setting.value, setting.low, setting.high, *(value for _, value in setting.choices))
    near = (m for m in marks if m is not None and math.isclose(m, number, rel_tol=1e-7))
    return next(near, number)


def _tweak_setting(move: Move, name: str, old: str, new: str) -> Move:
    setting = _setting(move, name)
    if old and _setting_value(move, setting, old) != setting.value:
        now = number_text(setting.value)
        says = f"the tweak matches nothing: {quote(name)} is {now}, not {quote(old)}"
        raise refuse("no-match", says, f"write {quote(f'params.{name} {now} → {new}')}")
    return with_settings(move, {name: new})


class _Slot(NamedTuple):
    """One place for a value in a kind of block."""

    op: str
    field: Field
    channel: str = ""  # for `to`

    def __str__(self) -> str:
        return f"{self.op} · {self.field.key}" + f".{self.channel}" * bool(self.channel)

    def read(self, text: str) -> Any:
        if self.field.kind in WORDS:
            return known_word(self.field.kind, text, NOWHERE)
        if self.field.kind == "channel":
            return channel_key(text, NOWHERE)
        cursor = Cursor(re.sub(r"(?<=[0-9)]) *(?:s|°)$", "", text), 0)
        value = cursor.number("0.5") if cursor.sees("[-+]?[0-9]*,") else cursor.last_value("0.5")
        cursor.finish("0.5")
        return value

    def changed(self, block: Block, new: Any) -> Block:
        if self.channel:
            targets = getattr(block, self.field.attribute)
            new = tuple((key, new if key == self.channel else old) for key, old in targets)
        return replace(block, **{self.field.attribute: new})


def _editable(fields: tuple[Field, ...]) -> list[Field]:
    return [field for field in fields if field.kind not in ("body", "branches", "channels")]


def _slot(op: str, path: str) -> _Slot:
    op = LISTING_WORDS.get(op, op)
    if op not in OPS:
        fix = did_you_mean(op, (*OPS, "params"))
        raise refuse("bad-tweak", f"the tweak matches nothing: no block is called {quote(op)}", fix)
    key, _, channel = path.partition(".")
    fields = {field.key: field for field in _editable(OPS[op][1])}
    if key not in fields or (key == "to") != bool(channel):
        keys = ["to.CHANNEL" if each == "to" else each for each in fields]
        fix = did_you_mean(key, keys) if keys else "tweak a block inside it"
        raise refuse("bad-tweak", f"the tweak matches nothing: `{op}` has no {quote(path)}", fix)
    return _Slot(op, fields[key], channel and channel_key(channel, NOWHERE))


def _contents(block: Block) -> Iterator[tuple[_Slot, Any]]:
    op = OP_OF[type(block)]
    for field in _editable(fields_of(block)):
        content = getattr(block, field.attribute)
        if field.kind == "targets":
            yield from ((_Slot(op, field, key), value) for key, value in content)
        elif content is not None:
            yield _Slot(op, field), content
        else:
            yield _Slot(op, field), DEFAULT_EASE if field.kind == "ease" else 0.0


def _same(one: Any, other: Any) -> bool:
    """Formulas are compared as trees, so spacing does not matter."""
    first, second = (each.tree if isinstance(each, Formula) else each for each in (one, other))
    return bool(first == second)


def _tweak_block(move: Move, slot: _Slot, old_text: str, new_text: str) -> Move:
    old, new = slot.read(old_text), slot.read(new_text)
    scripts = move.program.scripts
    for block in walk(scripts):
        if any(each == slot and _same(content, old) for each, content in _contents(block)):
            edited, _ = _swapped(scripts, block, slot.changed(block, new))
            return revised(move, replace(move.program, scripts=edited))
    says = f"the tweak matches nothing in {quote(move.name)}: no block has "
    raise refuse("no-match", says + quote(f"{slot} {_shown(old)}"), _what_is_near(move, slot, old))


def _swapped(bodies: tuple[Body, ...], old: Block, new: Block) -> tuple[tuple[Body, ...], bool]:
    """The bodies with `new` in the first place that holds `old`, and whether there was one."""
    for index, body in enumerate(bodies):
        for at, block in enumerate(body):
            inner, found = _swapped(bodies_of(block), old, new)
            if block is old or found:
                changed = new if block is old else with_bodies(block, inner)
                edited = (*body[:at], changed, *body[at + 1 :])
                return (*bodies[:index], edited, *bodies[index + 1 :]), True
    return bodies, False


def _shown(content: Any) -> str:
    return content if isinstance(content, str) else value_text(content)


def _what_is_near(move: Move, slot: _Slot, old: Any) -> str:
    held = [pair for block in walk(move.program.scripts) for pair in _contents(block)]
    near = [pair for pair in held if pair[0] == slot]
    near += [pair for pair in held if slot.channel and pair[0].channel == slot.channel]
    near += [pair for pair in held if pair[0].op == slot.op and _same(pair[1], old)]
    near = near or [pair for pair in held if pair[0].op == slot.op] or held
    lines = list(dict.fromkeys(f"{each} {_shown(content)}" for each, content in near))
    return f"the nearest it has is {listed(lines[:_MOST_SHOWN])}" if lines else _FORMS
