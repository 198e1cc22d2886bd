"""Where a scene keeps its own timeline."""

from __future__ import annotations

import json
from functools import lru_cache, partial

from bpy.types import Scene

from ..engine.files.records import read_record, read_stored, record_data
from ..engine.timeline.scene import SceneTimeline
from ..scene.typed import custom_properties

_TIMELINE = "c4c_timeline"
VERSION = 3


def timeline_of(scene: Scene) -> SceneTimeline:
    text = custom_properties(scene).get(_TIMELINE)
    return SceneTimeline() if text is None else _read(str(text))


def store_timeline(scene: Scene, timeline: SceneTimeline) -> None:
    custom_properties(scene)[_TIMELINE] = json.dumps({"v": VERSION, **record_data(timeline)})


@lru_cache(maxsize=8)
def _read(text: str) -> SceneTimeline:
    fix = f"delete the scene's custom property `{_TIMELINE}`, and set up the shot again"
    return read_stored(text, VERSION, "timeline", fix, partial(read_record, SceneTimeline))
