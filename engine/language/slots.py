"""The places in one block that can be edited: its numbers, words and channels."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..problems import NOWHERE, InputError, refuse
from ..suggest import quote
from .block_fields import fields_of
from .channels import CHANNELS
from .curves import DEFAULT_EASE
from .formula import Value
from .program import Block, Ramp, Set, Wave
from .spelling import fold
from .text.cursor import Cursor

_LEFT_OUT: dict[str, Value | str] = {"ease": DEFAULT_EASE, "phase": 0.0, "strength": 1.0}


@dataclass(frozen=True)
class Slot:
    attribute: str
    kind: str  # "value", "channel", or a key of vocabulary.WORDS
    number: int | None = None  # which of the block's channels it belongs to


def slots_of(block: Block) -> list[Slot]:
    slots = []
    for field in fields_of(block):
        if field.kind in ("targets", "channels"):
            kinds = ("channel", "value") if field.kind == "targets" else ("channel",)
            count = len(getattr(block, field.attribute))
            slots += [Slot(field.attribute, kind, n) for n in range(count) for kind in kinds]
        elif field.kind not in ("body", "branches"):
            slots.append(Slot(field.attribute, field.kind))
    return slots


def content_of(block: Block, slot: Slot) -> Value | str:
    content: Any = getattr(block, slot.attribute)
    if slot.number is not None:
        content = content[slot.number]
        content = content if isinstance(content, str) else content[slot.kind == "value"]
    found: Value | str = content
    return _LEFT_OUT[slot.attribute] if content is None else found


def with_content(block: Block, slot: Slot, content: Value | str) -> Block:
    new: Any = content
    if slot.number is not None:
        if slot.kind == "channel" and content != content_of(block, slot):
            _require_unused(block, str(content))
        items = list(getattr(block, slot.attribute))
        old = items[slot.number]
        if isinstance(old, tuple):
            new = (old[0], content) if slot.kind == "value" else (content, old[1])
        items[slot.number] = new
        new = tuple(items)
    return replace(block, **{slot.attribute: new})


def read_value(text: str) -> Value:
    """A number or a formula, as it is typed into a field. Brackets may be left out."""
    cursor = Cursor(fold(text), 0)
    try:
        if cursor.sees("[-+]?[0-9]*,[0-9]"):
            cursor.number("0.5")  # which names the decimal comma
        value = cursor.last_value("0.5")
        cursor.finish("0.5")
    except InputError as error:
        raise InputError(replace(each, where=NOWHERE) for each in error.problems) from None
    return value


def channels_of(block: Block) -> tuple[str, ...]:
    """Empty for a block that has no list of channels."""
    if isinstance(block, Set | Ramp):
        return tuple(key for key, _ in block.to)
    return block.channels if isinstance(block, Wave) else ()


def add_channel(block: Block, key: str) -> Block:
    _require_unused(block, key)
    if isinstance(block, Set | Ramp):
        return replace(block, to=(*block.to, (key, CHANNELS[key].rest)))
    if isinstance(block, Wave):
        return replace(block, channels=(*block.channels, key))
    fix = "select a `set`, a `glide` or a wave"
    raise refuse("bad-edit", "this block has no list of channels", fix)


def remove_channel(block: Block, number: int) -> Block:
    if not isinstance(block, Set | Ramp | Wave) or len(channels_of(block)) < 2:
        raise refuse("bad-edit", "a block needs at least one channel", "remove the block instead")
    if isinstance(block, Wave):
        return replace(block, channels=block.channels[:number] + block.channels[number + 1 :])
    return replace(block, to=block.to[:number] + block.to[number + 1 :])


def _require_unused(block: Block, key: str) -> None:
    if key in channels_of(block):
        says = f"this block already has {quote(CHANNELS[key].name)}"
        raise refuse("duplicate", says, "choose another channel")
