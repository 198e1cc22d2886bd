"""Whether the speech libraries are there. The plain extension zip comes without them."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Literal

Library = Literal["piper", "pocketsphinx"]

HOW_TO_GET_SPEECH = (
    "in Blender, install the add-on's zip with speech for your system "
    "(c4c_blender-VERSION-speech-…zip); for the command, install the package with pip"
)


def has(name: Library) -> bool:
    """It imports nothing, so a panel can ask each time that it is drawn."""
    return find_spec(name) is not None
