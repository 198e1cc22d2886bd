"""Editing a move: its settings, and the "Try this" lines of its page."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..problems import NOWHERE, InputError, Problem, refuse, warning
from ..suggest import DECIMAL_COMMA_FIX, did_you_mean, listed, quote
from .block_fields import LISTING_WORDS, OP_OF, OPS, Field, fields_of
from .channels import CHANNELS
from .editing import Path, block_at, rows_of, with_block
from .formula import Formula
from .library import library
from .program import Block, Move, Program, Setting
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
    r"([a-z]++) *+([0-9]{1,6})? *(?:[·,?*|.:]|-+)? *"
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
    return read_tweak(line).made_on(move)


def read_tweak(line: str) -> Tweak:
    *prose, text = " ".join(fold(line).split()).split("in the program:")
    text = text.strip(" .`'\"“”‘’")
    arrow = _ARROW if _ARROW.search(text) else _ARROW_IN_WORDS
    before, *after = (part.strip() for part in arrow.split(text))
    if len(prose) > 1 or len(after) > 1:
        raise refuse("bad-tweak", f"{quote(line)} holds several tweaks", "give one at a time")
    if after and after[0] and (found := _PARAM.fullmatch(before)):
        return SettingTweak(found[1], found[2], after[0])
    if after and after[0] and (found := _BLOCK.fullmatch(before)) and found[4]:
        number = int(found[2]) if found[2] else None
        return BlockTweak(_address(found[1], found[3]), found[4], after[0], number)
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


@dataclass(frozen=True)
class SettingTweak:
    name: str
    old: str  # empty where any value will do
    new: str

    def __str__(self) -> str:
        return " ".join(f"params.{self.name} {self.old} → {self.new}".split())

    def label(self, move: Move) -> str:
        setting = _setting(move, self.name)
        names = {value: name for name, value in setting.choices}
        values = (_setting_value(move, setting, text) for text in (self.old, self.new) if text)
        change = " → ".join(names.get(value) or number_text(value) for value in values)
        return f"{self.name.replace('_', ' ').capitalize()}: {change}"

    def rivals(self, other: Tweak) -> bool:
        return isinstance(other, SettingTweak) and other.name == self.name

    def fits(self, move: Move) -> bool:
        setting = _setting(move, self.name)
        return not self.old or _setting_value(move, setting, self.old) == setting.value

    def made_on(self, move: Move) -> Move:
        if not self.fits(move):
            name, now = self.name, number_text(_setting(move, self.name).value)
            says = f"the tweak matches nothing: {quote(name)} is {now}, not {quote(self.old)}"
            raise refuse("no-match", says, f"write {quote(str(replace(self, old=now)))}")
        return with_settings(move, {self.name: self.new})

    def undo_on(self, move: Move) -> SettingTweak:
        """The tweak that takes this one back, once it is made on that move."""
        return SettingTweak(self.name, self.new, number_text(_setting(move, self.name).value))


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


class _Held(NamedTuple):
    """One value in a program."""

    path: Path
    block: Block
    number: int  # of its block among those of its op, from 1
    address: _Address
    slot: Slot
    content: Any


def _held(program: Program) -> Iterator[_Held]:
    counts: Counter[type[Block]] = Counter()
    for row in rows_of(program):
        if block := block_at(program, row.path):
            counts[type(block)] += 1
            yield from (_Held(row.path, block, counts[type(block)], *e) for e in _contents(block))


@dataclass(frozen=True)
class BlockTweak:
    address: _Address
    old: str
    new: str
    number: int | None = None  # among the blocks of its op, from 1; or else the first that fits

    def __str__(self) -> str:
        return f"{self._place} {self.old} → {self.new}"

    @property
    def _place(self) -> str:
        op, _, field = str(self.address).partition(" ")
        return str(self.address) if self.number is None else f"{op} {self.number} {field}"

    def label(self, move: Move) -> str:
        op, field, channel = self.address
        word = "glide" if op == "ramp" else op
        what = CHANNELS[channel].name if channel else field.key
        return f"{word.capitalize()}{f' {what}' * (what != op)}: {self.old} → {self.new}"

    def rivals(self, other: Tweak) -> bool:
        if not isinstance(other, BlockTweak) or self._place != other._place:
            return False
        return _same(self.address.read(self.old), self.address.read(other.old))

    def fits(self, move: Move) -> bool:
        return self._find(move) is not None

    def made_on(self, move: Move) -> Move:
        if move.program.recording:
            says = f"{quote(move.name)} is a recording, so it has no blocks to tweak"
            raise refuse("no-match", says, "change its settings, or make blocks with `c4c fit`")
        new, found = self.address.read(self.new), self._require(move)
        edited = with_content(found.block, found.slot, new)
        return revised(move, with_block(move.program, found.path, edited))

    def undo_on(self, move: Move) -> BlockTweak:
        """It names its block, as an earlier one may hold the new value too."""
        return BlockTweak(self.address, self.new, self.old, self._require(move).number)

    def _find(self, move: Move) -> _Held | None:
        old = self.address.read(self.old)
        named = (each for each in _held(move.program) if self.number in (None, each.number))
        return next((e for e in named if e.address == self.address and _same(e.content, old)), None)

    def _require(self, move: Move) -> _Held:
        if found := self._find(move):
            return found
        old, held = self.address.read(self.old), list(_held(move.program))
        says = f"the tweak matches nothing in {quote(move.name)}: no block has "
        fix = _what_is_near([(each.address, each.content) for each in held], self.address, old)
        if elsewhere := replace(self, number=None)._find(move):
            fix = f"write {quote(str(replace(self, number=elsewhere.number)))}"
        raise refuse("no-match", says + quote(f"{self._place} {_shown(old)}"), fix)


Tweak = SettingTweak | BlockTweak


def _shown(content: Any) -> str:
    return content if isinstance(content, str) else value_text(content)


def _what_is_near(held: list[tuple[_Address, Any]], address: _Address, old: Any) -> str:
    near = [pair for pair in held if pair[0] == address]
    near += [pair for pair in held if address.channel and pair[0].channel == address.channel]
    near += [pair for pair in held if pair[0].op == address.op and _same(pair[1], old)]
    near = near or [pair for pair in held if pair[0].op == address.op] or held
    lines = list(dict.fromkeys(f"{each} {_shown(content)}" for each, content in near))
    return f"the nearest it has is {listed(lines[:_MOST_SHOWN])}" if lines else _FORMS
