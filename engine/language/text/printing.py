"""Writing a program as a listing."""

from __future__ import annotations

from collections.abc import Iterator

from .. import program as blocks
from ..channels import CHANNELS
from ..formula import Formula, Value
from ..program import Block, Body, Move, Program, Setting, Targets
from ..recorded_moves import recorded_text
from ..spelling import number_text
from .header import FIELDS, written_text, written_try
from .listing import NOTHING

_INDENT = "  "


def to_listing(program: Program, details: bool = False) -> str:
    """The listing as a published page prints it, ending in a newline.

    `details` adds each setting's description, range and choices.
    """
    lines = []
    if program.settings:
        pairs = (f"{each.name} = {number_text(each.value)}" for each in program.settings)
        lines.append(f"settings: {', '.join(pairs)}")
    if details:
        lines += [_INDENT + line for each in program.settings for line in _details(each)]
    if it := program.recording:
        lines.append(f"plays a recording of {number_text(round(it.seconds, 3))} s ({it.digest})")
    for script in program.scripts:
        lines += ["when it starts", *_body(script, _INDENT)]
    return "\n".join(lines) + "\n"


def to_text(move: Move) -> str:
    """The listing under a header. It reads back as an equal move."""
    if move.program.recording:
        return recorded_text(move)
    header = (f"{key}: {written_text(text)}\n" for key in FIELDS if (text := getattr(move, key)))
    tries = (f"{written_try(each)}\n" for each in move.tries)
    return f"{''.join((*header, *tries))}\n{to_listing(move.program, details=True)}"


def value_text(value: Value) -> str:
    return f"({value.source})" if isinstance(value, Formula) else number_text(value)


def range_text(setting: Setting) -> str:
    if setting.low is not None and setting.high is not None:
        return f"{number_text(setting.low)} to {number_text(setting.high)}"
    if setting.low is not None:
        return f"at least {number_text(setting.low)}"
    return "" if setting.high is None else f"at most {number_text(setting.high)}"


def choices_text(setting: Setting) -> str:
    return ", ".join(f"{name} = {number_text(value)}" for name, value in setting.choices)


def _details(setting: Setting) -> list[str]:
    details = {
        "description": written_text(setting.description),
        "range": range_text(setting),
        "choices": choices_text(setting),
    }
    return [f"{setting.name} {kind}: {text}" for kind, text in details.items() if text]


def _body(body: Body, margin: str) -> Iterator[str]:
    inner = margin + _INDENT
    if not body:
        yield margin + NOTHING
    for block in body:
        yield margin + _line(block)
        if isinstance(block, blocks.Together):
            for number, branch in enumerate(block.branches, 1):
                yield f"{inner}— {number}:"
                yield from _body(branch, inner + _INDENT)
        elif isinstance(block, blocks.Forever | blocks.Repeat | blocks.If | blocks.For):
            yield from _body(block.body, inner)
        if isinstance(block, blocks.If) and block.otherwise:
            yield f"{margin}else:"
            yield from _body(block.otherwise, inner)


def _line(block: Block) -> str:
    match block:
        case blocks.Set(to):
            return f"set {_targets(to)}"
        case blocks.Ramp(to, over, ease):
            return f"glide {_targets(to)} over {value_text(over)} s" + f" ({ease})" * bool(ease)
        case blocks.Wait(seconds):
            return f"wait {value_text(seconds)} s"
        case blocks.Together():
            return "at the same time:"
        case blocks.Forever():
            return "forever:"
        case blocks.Repeat(times):
            return f"repeat {value_text(times)}:"
        case blocks.If(condition):
            return f"if {value_text(condition)}:"
        case blocks.Wave():
            return _wave(block)
        case blocks.For(seconds):
            return f"for {value_text(seconds)} s:"
        case blocks.Follow(channel, value):
            return f"{CHANNELS[channel].name} follows {value_text(value)}"
        case blocks.View(view):
            return f"show the {view} view"
        case blocks.Look(look, strength):
            return f"look {look}" + ("" if strength is None else f" {value_text(strength)}")


def _targets(targets: Targets) -> str:
    return ", ".join(f"{CHANNELS[key].name} {value_text(value)}" for key, value in targets)


def _wave(wave: blocks.Wave) -> str:
    channels = " + ".join(CHANNELS[key].name for key in wave.channels)
    line = f"{wave.shape} wave on {channels} · every {value_text(wave.every)} s"
    line += f" · amp {value_text(wave.amp)}"
    return line if wave.phase is None else f"{line} · phase {value_text(wave.phase)}"
