"""Whether the speech libraries are there. The plain extension zip comes without them."""

from __future__ import annotations

import ctypes
import os
import sys
from importlib import import_module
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


def load_pocketsphinx() -> None:
    """Debian's Blender has an old one in its FFmpeg, whose functions ours would call as its own."""
    if sys.platform == "linux" and hasattr(ctypes.CDLL(None), "ps_init"):
        flags = sys.getdlopenflags()
        sys.setdlopenflags(flags | os.RTLD_DEEPBIND)
        try:
            import_module("pocketsphinx")
        finally:
            sys.setdlopenflags(flags)
