"""A frame as the painter needs it. It is plain data, and equal keys mean equal content."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.arrays import Floats, Ints

SOLID, GLAZE, TINT = "NONE", "ALPHA_PREMULT", "MULTIPLY"  # as `gpu` names its ways to blend
_OTHER_SIDE = {"NONE": "NONE", "BACK": "FRONT", "FRONT": "BACK"}


@dataclass(frozen=True)
class Shader:
    types: str
    vertex: str
    fragment: str
    attributes: tuple[tuple[str, int], ...]  # each name, and how many numbers it has
    varyings: tuple[tuple[str, int], ...]
    textures: int

    @cached_property
    def key(self) -> str:
        return content_key(astuple(self))


class Coat(NamedTuple):
    """One pass over a patch."""

    shader: Shader
    culled: str  # the side that is left out: NONE, BACK or FRONT
    blend: str


@dataclass(frozen=True, eq=False)
class Texture:
    pixels: NDArray[Any]  # bytes, or half floats

    @cached_property
    def key(self) -> str:
        return content_key(self.pixels.shape, self.pixels)


@dataclass(frozen=True, eq=False)
class Patch:
    """Triangles of one mesh that are drawn alike."""

    triangles: Ints
    columns: Mapping[str, Floats]  # a row for each vertex
    constants: Floats
    textures: tuple[Texture, ...]
    coats: tuple[Coat, ...]
    broad: bool = False  # a mesh's largest triangles, such as a wall behind its pictures
    closed: bool = False  # from outside the mesh, only its front shows

    @cached_property
    def key(self) -> str:
        names = [*self.columns, *(each.key for each in self.textures)]
        return content_key(names, self.triangles, self.constants, *self.columns.values())


class Stroke(NamedTuple):
    patch: Patch
    coat: Coat
    placing: int  # which of the drawing's
    mirrored: bool

    @property
    def culled(self) -> str:
        return _OTHER_SIDE[self.coat.culled] if self.mirrored else self.coat.culled


@dataclass(frozen=True)
class Drawing:
    size: tuple[int, int]
    background: tuple[float, ...]
    strokes: list[Stroke]  # in the order to draw them
    placings: list[Floats]  # for each object in view: its matrices, colour, ink and bones

    @cached_property
    def key(self) -> str:
        placings = [content_key(each) for each in self.placings]
        strokes = [
            (it.patch.key, it.coat.shader.key, it.coat.blend, it.culled, placings[it.placing])
            for it in self.strokes
        ]
        return content_key(self.size, self.background, sorted(strokes))


def content_key(*parts: object) -> str:
    digest = hashlib.sha1(usedforsecurity=False)
    for part in parts:
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode())
    return digest.hexdigest()
