"""Each block's `op` and fields in JSON. Reading, writing, tweaks and the schema share them."""

from __future__ import annotations

from typing import NamedTuple

from . import program as blocks
from .program import Block

FORMAT_VERSION = 1


class Field(NamedTuple):
    key: str  # in JSON
    attribute: str  # on the block
    kind: str  # value, targets, body, branches, channel, channels, or a key of vocabulary.WORDS
    needed: bool = True


_TO = Field("to", "to", "targets")
_BODY = Field("body", "body", "body")
_SECONDS = Field("seconds", "seconds", "value")

OPS: dict[str, tuple[type[Block], tuple[Field, ...]]] = {
    "set": (blocks.Set, (_TO,)),
    "ramp": (
        blocks.Ramp,
        (_TO, Field("over", "over", "value"), Field("ease", "ease", "ease", False)),
    ),
    "wait": (blocks.Wait, (_SECONDS,)),
    "together": (blocks.Together, (Field("branches", "branches", "branches"),)),
    "forever": (blocks.Forever, (_BODY,)),
    "repeat": (blocks.Repeat, (Field("times", "times", "value"), _BODY)),
    "if": (
        blocks.If,
        (
            Field("condition", "condition", "value"),
            _BODY,
            Field("else", "otherwise", "body", False),
        ),
    ),
    "wave": (
        blocks.Wave,
        (
            Field("shape", "shape", "wave"),
            Field("channels", "channels", "channels"),
            Field("every", "every", "value"),
            Field("amp", "amp", "value"),
            Field("phase", "phase", "value", False),
        ),
    ),
    "for": (blocks.For, (_SECONDS, _BODY)),
    "follow": (
        blocks.Follow,
        (Field("channel", "channel", "channel"), Field("value", "value", "value")),
    ),
    "view": (blocks.View, (Field("view", "view", "view"),)),
    "look": (
        blocks.Look,
        (Field("look", "look", "look"), Field("strength", "strength", "value", False)),
    ),
}
# What someone who knows the listing would take an `op` to be called.
LISTING_WORDS = {"glide": "ramp", "follows": "follow", "show": "view"}
OP_OF: dict[type[Block], str] = {kind: op for op, (kind, _) in OPS.items()}


def fields_of(block: Block) -> tuple[Field, ...]:
    return OPS[OP_OF[type(block)]][1]
