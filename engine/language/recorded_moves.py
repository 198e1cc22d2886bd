"""A move that plays a recording in place of blocks: its settings, and its JSON."""

from __future__ import annotations

import json
from dataclasses import replace

from ..files.fields import Fields
from .program import Move, Parsed, Program, Setting
from .recording import VERSION, Recording, read_recording, recording_data
from .text.header import FIELDS

ONCE, BEST_LOOP, WHOLE_LOOP = 0.0, 1.0, 2.0


def recorded_program(recording: Recording, loops: bool = False) -> Program:
    seconds = recording.seconds
    looping = ("no", ONCE), ("best", BEST_LOOP), ("whole", WHOLE_LOOP)
    settings = (
        Setting("start", 0.0, "Seconds into the recording at which it starts", 0.0, seconds),
        Setting("end", seconds, "Seconds into the recording at which it ends", 0.0, seconds),
        Setting(
            "loop", WHOLE_LOOP * loops, "Repeats its best cycle, or all of it", choices=looping
        ),
        Setting("travel", 1.0, "Whether it leaves its spot", choices=(("no", 0.0), ("yes", 1.0))),
        Setting("exaggerate", 0.0, "How far it is pushed toward a cartoon", 0.0, 2.0),
    )
    return Program(settings, (), recording)


def recorded_pack(move: Move) -> dict[str, object]:
    assert move.program.recording is not None
    about = {key: getattr(move, key) for key in FIELDS if getattr(move, key)}
    settings = {"params": move.program.values}
    return {"v": VERSION, "kind": "recording", **about, **settings} | recording_data(
        move.program.recording
    )


def recorded_text(move: Move) -> str:
    return json.dumps(recorded_pack(move), ensure_ascii=False, indent=0) + "\n"


def parse_recorded(fields: Fields) -> Parsed:
    fields.version(VERSION, "recorded move")
    program, given = recorded_program(read_recording(fields)), fields.child("params")
    values = {it.name: given.number(it.name) for it in program.settings}
    settings = (
        it if (v := values[it.name]) is None else replace(it, value=v) for it in program.settings
    )
    about = {key: text for key in FIELDS if (text := fields.text(key) or "")}
    return Parsed(replace(program, settings=tuple(settings)), about)
