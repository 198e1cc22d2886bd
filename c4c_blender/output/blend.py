"""Saving the open Blender file."""

from __future__ import annotations

import os

import bpy

from .files import replacing


def save_blend(path: str | os.PathLike[str]) -> None:
    """Save a copy of the open file. The session keeps its own name and unsaved state."""
    with replacing(path) as draft:
        bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, compress=True)
