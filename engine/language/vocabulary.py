"""Looking up the language's words, with the same messages for a listing, JSON and a tweak."""

from __future__ import annotations

from ..problems import Where, refuse
from ..suggest import did_you_mean, listed, quote
from .channels import CHANNELS, CHANNELS_BY_NAME, HAND_POSES, LOOKS, VIEWS
from .curves import EASES, WAVES
from .spelling import fold

WORDS: dict[str, tuple[str, ...]] = {
    "view": VIEWS,
    "look": LOOKS,
    "ease": tuple(EASES),
    "wave": tuple(WAVES),
}


def known_word(kind: str, text: str, where: Where) -> str:
    """A view, look, ease or wave, in its one spelling."""
    word = "-".join(fold(text).replace("_", " ").split())
    if word not in WORDS[kind]:
        fix = did_you_mean(word, WORDS[kind])
        raise refuse(f"unknown-{kind}", f"no {kind} {quote(text.strip())}", fix, where)
    return word


def channel_key(text: str, where: Where) -> str:
    """The key of a channel, given its key or its name in a listing."""
    name = " ".join(fold(text).replace("_", " ").split())
    if name in CHANNELS:
        return name
    if name in CHANNELS_BY_NAME:
        return CHANNELS_BY_NAME[name].key
    raise refuse("unknown-channel", f"no channel {quote(name)}", _channel_fix(name, where), where)


def _channel_fix(name: str, where: Where) -> str:
    keyed = ":" in name or (bool(where.path) and " " not in name)
    sides = [CHANNELS_BY_NAME.get(f"{side} {name.removesuffix('s')}") for side in ("left", "right")]
    if pair := [side.key if keyed else side.name for side in sides if side]:
        return f"name a side: {listed(pair)}"
    if not keyed and (fix := _hand_fix(name)):
        return fix
    examples = "`dx`, `part:head` or `part:arm:-1`" if keyed else "`dx`, `head` or `left arm`"
    return did_you_mean(
        name, CHANNELS if keyed else CHANNELS_BY_NAME, f"use one such as {examples}"
    )


def _hand_fix(name: str) -> str:
    """For a hand's pose that is named without the hand or its side, or in another order."""
    words = set(name.split())
    for pose in (*HAND_POSES, "palm"):
        if words & {pose, pose + "s", pose.removesuffix("s")} and not words & {
            "wing",
            "wings",
            "mouth",
            "eyes",
        }:
            sides = [side for side in ("left", "right") if side in words] or ["left", "right"]
            names = (CHANNELS[f"{pose}:hand:{-1 if it == 'left' else 1}"].name for it in sides)
            return f"did you mean {listed(names)}?"
    return ""
