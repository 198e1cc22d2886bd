"""A sound file that the user chose, checked before anything is stored."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..engine.problems import refuse
from .lazy import outputs
from .props import absolute

if TYPE_CHECKING:
    from ..engine.speech.timing import Speech


def read_sound(path: str) -> tuple[str, Speech]:
    """Its whole path, and its loudness."""
    file = Path(absolute(path)).absolute()
    if not file.is_file():
        raise refuse("no-file", f"there is no file `{path}`", "choose a WAV, MP3, OGG or FLAC")
    found = outputs.read_samples(file)
    if found is None:
        raise refuse("bad-sound", f"this Blender cannot read {file.name}", "save it as plain WAV")
    return str(file), outputs.speech_from_samples(*found)
