"""One line of a listing as a block. Blocks that hold others come back with empty bodies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...problems import InputError, Where, refuse
from ...suggest import nearest, quote
from .. import program as blocks
from ..channels import CHANNELS_BY_NAME
from ..findings import Findings
from ..formula import Value
from ..program import Block, Targets
from ..spelling import NAME
from ..vocabulary import channel_key, known_word
from .cursor import Cursor

EXAMPLES = {
    "set": "set dx 6, left arm 20",
    "glide": "glide head 10 over 0.3 s (smooth)",
    "wait": "wait 0.5 s",
    "at the same time": "at the same time:",
    "forever": "forever:",
    "repeat": "repeat 3:",
    "if": "if (on == 0):",
    "else": "else:",
    "for": "for 0.3 s:",
    "show": "show the side view",
    "look": "look happy",
    "wave": "sin wave on dy · every 1 s · amp 4",
    "follows": "dy follows (4*sin(t))",
    "when it starts": "when it starts",
    "settings": "settings: h = 540",
}
_OTHER_WORDS = {"ramp": "glide", "move": "glide", "together": "at the same time", "loop": "forever"}
_WORD = r"[^\W\d]++"
_KEY = r"[a-z]++:[a-z]++(?::-?1\b)?"
_AFTER_CHANNEL = r"(?:over|every|amp|phase|follows?|and|to|nan|inf|infinity)\b"
_CHANNEL = rf"{_KEY}|{_WORD}(?: ++(?!{_AFTER_CHANNEL}){_WORD}){{0,5}}"
_SEPARATOR = r"[·,;|]|[-*.](?= )"


def parse_statement(cursor: Cursor, findings: Findings) -> Block:
    """Raises where the line cannot be read on; other mistakes go to `findings`."""
    where = cursor.where
    for name, (start, parse) in _STATEMENTS.items():
        if cursor.sees(start):
            cursor.take(start)
            return replace(parse(cursor, findings, EXAMPLES[name]), where=where)
    raise _unknown_block(cursor)


def starts_like_block(cursor: Cursor) -> bool:
    return any(cursor.sees(start) for start, _ in _STATEMENTS.values())


def _unknown_block(cursor: Cursor) -> InputError:
    words = cursor.rest.rstrip(":").split() or [cursor.rest]
    guess = _OTHER_WORDS.get(words[0]) or nearest(words[0], EXAMPLES)
    guess = guess or nearest(" ".join(words[:4]), [each for each in EXAMPLES if " " in each])
    guess = guess or next(filter(None, (nearest(w, ("wave", "follows")) for w in words[1:4])), None)
    if " ".join(words[:-1]) in CHANNELS_BY_NAME:
        fix = "start the line with `set`, or join it to the line above if it was wrapped"
    elif guess:
        fix = f"did you mean `{guess}`, as in `{EXAMPLES[guess]}`?"
    else:
        fix = "use a block such as `set`, `glide` or `wait`, or start a comment with `#`"
    return refuse("unknown-block", f"no block {quote(cursor.rest)}", fix, cursor.where)


def _channel(cursor: Cursor, findings: Findings, example: str) -> str | None:
    where = cursor.where
    name = cursor.expect(_CHANNEL, "a channel", example)
    try:
        return channel_key(name, where)
    except InputError as error:
        channel, _, last = name.rpartition(" ")
        if channel in CHANNELS_BY_NAME and cursor.sees(r"$|[,*/]|over\b"):
            says = f"{quote(last)} is not a number"
            fix = f"put a setting or a formula in brackets, as in {quote(f'{channel} ({last})')}"
            raise refuse("bad-value", says, fix, where) from None
        findings.add(error.problems)
        return None


def _word(kind: str, cursor: Cursor, findings: Findings, pattern: str, example: str) -> str:
    where = cursor.where
    text = cursor.expect(pattern, f"the {kind}'s name", example)
    try:
        return known_word(kind, text, where)
    except InputError as error:
        findings.add(error.problems)
        return text


def _seconds(cursor: Cursor, findings: Findings, example: str) -> Value:
    value = cursor.value(example)
    if unit := cursor.sees(r"(?:ms|msecs?|milliseconds?|m|mins?|minutes?|f|frames?|beats?)\b"):
        says = f"times are in seconds, not {quote(unit[0].strip())}"
        raise refuse("bad-unit", says, f"write it like `{example}`", cursor.where)
    if not cursor.take(r"(?:seconds?|secs?|s)\b"):
        says = "this time has no unit, and is read as seconds"
        findings.warn("no-unit", says, "add `s`, and check that nothing was cut off", cursor.where)
    return value


def _targets(cursor: Cursor, findings: Findings, example: str) -> Targets:
    targets: dict[str, Value] = {}
    while True:
        where = cursor.where
        key = _channel(cursor, findings, example)
        cursor.take(r"[=:]|to\b")
        value = cursor.value(example)
        cursor.take(r"[°º]|(?:degrees?|deg|pixels?|px)\b")
        if key in targets:
            _twice(findings, where)
        elif key:
            targets[key] = value
        if not cursor.take(r"[,·;](?: *and\b)?|and\b") or cursor.sees(r"over\b"):
            return tuple(targets.items())


def _twice(findings: Findings, where: Where) -> None:
    findings.error("duplicate", "this channel is in the block twice", "keep one of them", where)


def _set(cursor: Cursor, findings: Findings, example: str) -> Block:
    targets = _targets(cursor, findings, example)
    if cursor.sees(r"over\b"):
        raise refuse("bad-block", "`set` takes no time", "write `glide` instead", cursor.where)
    if not cursor.ended:
        raise cursor.expected("a comma or the end of the line", example)
    return blocks.Set(targets)


def _glide(cursor: Cursor, findings: Findings, example: str) -> Block:
    targets = _targets(cursor, findings, example)
    cursor.expect(r"over\b", "a comma, or `over` and a time", example)
    seconds, ease = _seconds(cursor, findings, example), None
    if cursor.take(r"\("):
        ease = _word("ease", cursor, findings, r"[^()]++", example)
        cursor.expect(r"\)", "`)`", example)
    cursor.finish(example)
    return blocks.Ramp(targets, seconds, ease)


def _wait(cursor: Cursor, findings: Findings, example: str) -> Block:
    seconds = _seconds(cursor, findings, example)
    cursor.finish(example)
    return blocks.Wait(seconds)


def _wave(cursor: Cursor, findings: Findings, example: str) -> Block:
    shape = _word("wave", cursor, findings, rf"(?!wave\b){NAME}", example)
    cursor.take("wave")
    cursor.expect(r"on\b", "`on`", example)
    channels: list[str] = []
    while True:
        at = cursor.where
        key = _channel(cursor, findings, example)
        if key in channels:
            _twice(findings, at)
        elif key:
            channels.append(key)
        if not cursor.take(r"\+|and\b|,(?! *(?:every|amp|phase)\b)"):
            break
    parts = _wave_parts(cursor, findings, example)
    return blocks.Wave(shape, tuple(channels), parts["every"], parts["amp"], parts.get("phase"))


def _wave_parts(cursor: Cursor, findings: Findings, example: str) -> dict[str, Value]:
    parts: dict[str, Value] = {}
    while not cursor.ended or "every" not in parts or "amp" not in parts:
        cursor.take(_SEPARATOR)
        wanted = [word for word in ("every", "amp", "phase") if word not in parts]
        if not wanted:
            raise cursor.expected("the end of the line", example)
        word = cursor.expect(f"(?:{'|'.join(wanted)})(?![a-z])", f"`{wanted[0]}`", example)
        parts[word] = (
            _seconds(cursor, findings, example) if word == "every" else cursor.value(example)
        )
    return parts


def _follow(cursor: Cursor, findings: Findings, example: str) -> Block:
    key = _channel(cursor, findings, example)
    cursor.take("follows?")
    return blocks.Follow(key or "dx", cursor.last_value(example))


def _view(cursor: Cursor, findings: Findings, example: str) -> Block:
    view = _word("view", cursor, findings, r"\S++", example)
    cursor.take(r"view\b")
    cursor.finish(example)
    return blocks.View(view)


def _look(cursor: Cursor, findings: Findings, example: str) -> Block:
    look = _word("look", cursor, findings, r".+?(?= ++[-+.0-9]| *+\(|$)", example)
    if cursor.ended:
        return blocks.Look(look)
    example += " 0.5"
    strength = cursor.value(example)
    cursor.finish(example)
    return blocks.Look(look, strength)


def _open(cursor: Cursor, example: str) -> None:
    """The end of a line that opens a body. Its colon is easy to forget and tells nothing."""
    if cursor.take(":") and not cursor.ended:
        fix = "put each block on a line of its own, indented under this one"
        raise refuse("bad-block", "there is more text after the colon", fix, cursor.where)
    cursor.finish(example)


def _together(cursor: Cursor, findings: Findings, example: str) -> Block:
    _open(cursor, example)
    return blocks.Together(())


def _forever(cursor: Cursor, findings: Findings, example: str) -> Block:
    _open(cursor, example)
    return blocks.Forever(())


def _repeat(cursor: Cursor, findings: Findings, example: str) -> Block:
    times = cursor.value(example)
    cursor.take(r"times?\b")
    _open(cursor, example)
    return blocks.Repeat(times, ())


def _for(cursor: Cursor, findings: Findings, example: str) -> Block:
    seconds = _seconds(cursor, findings, example)
    _open(cursor, example)
    return blocks.For(seconds, ())


def _if(cursor: Cursor, findings: Findings, example: str) -> Block:
    line = cursor.text
    cursor.text = line.partition(":")[0].rstrip()
    condition = cursor.last_value(example)
    cursor.text = line
    cursor.take(" ")
    _open(cursor, example)
    return blocks.If(condition, ())


# How each statement starts, and what reads the rest. The last two read their own first word.
_STATEMENTS: dict[str, tuple[str, Callable[[Cursor, Findings, str], Block]]] = {
    "set": (r"set\b", _set),
    "glide": (r"glide\b", _glide),
    "wait": (r"wait\b(?: +for\b)?", _wait),
    "at the same time": (r"at +the +same +time\b", _together),
    "forever": (r"(?:repeat +)?forever\b", _forever),
    "repeat": (r"repeat\b", _repeat),
    "for": (r"for\b", _for),
    "if": (r"if\b", _if),
    "show": (r"show\b(?: +the\b)?", _view),
    "look": (r"look\b", _look),
    "wave": (rf"(?=(?:{NAME} +)?wave +on\b|(?:abs)?sin +wave\b)", _wave),
    "follows": (rf"(?=(?:{_CHANNEL}) +follows?\b)", _follow),
}
