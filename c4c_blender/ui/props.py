"""Shorthands for Blender properties."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import bpy

from ..engine.limits import MAX_PICTURE_SIDE, MIN_PICTURE_SIDE

rna: Any = bpy.props  # its stubs say that nothing is returned
Definition = object  # of a property, as Blender takes it in an annotation
Kind = Callable[..., Definition]  # such as FloatProperty
Item = tuple[str, str, str] | tuple[str, str, str, int] | tuple[str, str, str, int | str, int]
Items = list[Item]

# Blender keeps only pointers to the strings of an enum whose items are worked out on demand.
_in_use: dict[tuple[Item, ...], Items] = {}


def kept_alive(items: Iterable[Item]) -> Items:
    key = tuple(items)
    return _in_use.setdefault(key, list(key))


def as_typed(number: float) -> float:
    """A single-precision field's number as the user wrote it: 0.85, not 0.8500000238."""
    return float(f"{number:.7g}")


def argument(kind: Kind, name: str, description: str, **options: Any) -> Definition:
    """An operator's property that does not carry over from one call to the next."""
    flags = {"SKIP_SAVE", *options.pop("options", ())}
    return kind(name=name, description=description, options=flags, **options)


def file_path(description: str) -> Definition:
    return argument(bpy.props.StringProperty, "File", description, subtype="FILE_PATH")


def file_filter(pattern: str) -> Definition:
    return rna.StringProperty(default=pattern, options={"HIDDEN"})


def picture_size(**options: Any) -> Definition:
    return rna.IntVectorProperty(
        name="Size",
        description="The picture's width and height, in pixels",
        size=2,
        default=(1280, 720),
        min=MIN_PICTURE_SIDE,
        max=MAX_PICTURE_SIDE,
        **options,
    )


def absolute(path: str) -> str:
    """A path that may be relative to the .blend, as Blender writes them. A last `/` is kept."""
    return str(bpy.path.abspath(path))


def whole_path(path: str) -> Path:
    return Path(absolute(path)).absolute()
