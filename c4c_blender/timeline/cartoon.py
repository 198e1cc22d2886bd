"""What a scene remembers of the cartoon that it was built from: the script, and the last plan."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

from bpy.types import Scene, Text

from ..engine.cartoon.planning.merging import Planned
from ..engine.cast.description import Description
from ..engine.files.fields import Fields
from ..engine.files.records import read_record, read_stored, record_data
from ..engine.language.program import Move
from ..engine.language.reading import read_move
from ..engine.language.text.printing import to_text
from ..engine.problems import Problem
from ..engine.timeline.recipes import Keys
from ..scene.typed import custom_properties

_RECORD, _SCRIPT, _RECORDINGS = "c4c_cartoon", "c4c_script", "c4c_recordings"
VERSION = 1


@dataclass(frozen=True)
class CastRecord:
    key: str
    name: str
    body: str  # a template, or a rig's file and armature
    height: float | None = None
    colours: tuple[tuple[str, str], ...] = ()
    planned: tuple[Planned, ...] = ()
    rig_checksum: int = 0  # of its rig's file, when that was read
    description: Description | None = None  # of one of our cast; earlier releases kept none


@dataclass(frozen=True)
class CartoonRecord:
    source: str = ""  # the script's file; those that it names are found beside it
    imported: str = ""  # a digest of the text as it was last read from there
    built: str = ""  # and as it was last built
    place: str = ""  # stands in for every place that it names
    keys: Keys = "every"
    last_frame: int = 0
    cast: tuple[CastRecord, ...] = ()
    warnings: tuple[Problem, ...] = ()
    kept: tuple[str, ...] = ()  # by the last update
    voices: bool = False  # the lines that have no recording are spoken


def record_of(scene: Scene) -> CartoonRecord | None:
    text = custom_properties(scene).get(_RECORD)
    return None if text is None else _read(str(text))


def script_of(scene: Scene) -> Text | None:
    text = custom_properties(scene).get(_SCRIPT)
    return text if isinstance(text, Text) else None


def store_cartoon(scene: Scene, record: CartoonRecord, script: Text) -> None:
    custom_properties(scene)[_RECORD] = json.dumps({"v": VERSION, **record_data(record)})
    custom_properties(scene)[_SCRIPT] = script


def recordings_of(scene: Scene | None) -> dict[str, Move]:
    """Those that its script names, so that their files are not needed again."""
    text = custom_properties(scene).get(_RECORDINGS) if scene else None
    fix = f"delete the scene's custom property `{_RECORDINGS}`"
    return read_stored(str(text), VERSION, "list of recordings", fix, _recordings) if text else {}


def store_recordings(scene: Scene, recordings: Mapping[str, Move]) -> None:
    custom_properties(scene).pop(_RECORDINGS, None)
    if moves := {name: to_text(move) for name, move in recordings.items()}:
        custom_properties(scene)[_RECORDINGS] = json.dumps({"v": VERSION, "moves": moves})


def _recordings(data: Fields) -> dict[str, Move]:
    return {name: read_move(str(text)) for name, text in data.child("moves").items()}


@lru_cache(maxsize=8)
def _read(text: str) -> CartoonRecord:
    fix = f"delete the scene's custom property `{_RECORD}`, and import the script again"
    return read_stored(text, VERSION, "cartoon", fix, partial(read_record, CartoonRecord))
