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
from .editing import block_at, rows_of, with_block
from .formula import Formula
from .library import library
from .program import Block, Move, Setting
from .reading import revised
from .slots import Slot, channels_of, content_of, slots_of, with_content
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
        return _tweak_block(move, _address(found[1], found[2]), found[3], after[0])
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


class _Address(NamedTuple):
    """What a tweak names: one place for a value in a kind of block."""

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


def _editable(fields: tuple[Field, ...]) -> list[Field]:
    return [field for field in fields if field.kind not in ("body", "branches", "channels")]


def _address(op: str, path: str) -> _Address:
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
    return _Address(op, fields[key], channel and channel_key(channel, NOWHERE))


def _contents(block: Block) -> Iterator[tuple[_Address, Slot, Any]]:
    """What a tweak can change in a block: its name for each slot, and what the slot holds."""
    fields = {field.attribute: field for field in _editable(fields_of(block))}
    for slot in slots_of(block):
        if slot.number is None or slot.kind == "value":
            channel = "" if slot.number is None else channels_of(block)[slot.number]
            address = _Address(OP_OF[type(block)], fields[slot.attribute], channel)
            yield address, slot, content_of(block, slot)


def _same(one: Any, other: Any) -> bool:
    """Formulas are compared as trees, so spacing does not matter."""
    first, second = (each.tree if isinstance(each, Formula) else each for each in (one, other))
    return bool(first == second)


def _tweak_block(move: Move, address: _Address, old_text: str, new_text: str) -> Move:
    old, new, program = address.read(old_text), address.read(new_text), move.program
    held = []
    for row in rows_of(program):
        if block := block_at(program, row.path):
            for each, slot, content in _contents(block):
                if each == address and _same(content, old):
                    edited = with_content(block, slot, new)
                    return revised(move, with_block(program, row.path, edited))
                held.append((each, content))
    says = f"the tweak matches nothing in {quote(move.name)}: no block has "
    fix = _what_is_near(held, address, old)
    raise refuse("no-match", says + quote(f"{address} {_shown(old)}"), fix)


def _shown(content: Any) -> str:
    return content if isinstance(content, str) else value_text(content)


def _what_is_near(held: list[tuple[_Address, Any]], address: _Address, old: Any) -> str:
    near = [pair for pair in held if pair[0] == address]
    near += [pair for pair in held if address.channel and pair[0].channel == address.channel]
    near += [pair for pair in held if pair[0].op == address.op and _same(pair[1], old)]
    near = near or [pair for pair in held if pair[0].op == address.op] or held
    lines = list(dict.fromkeys(f"{each} {_shown(content)}" for each, content in near))
    return f"the nearest it has is {listed(lines[:_MOST_SHOWN])}" if lines else _FORMS
