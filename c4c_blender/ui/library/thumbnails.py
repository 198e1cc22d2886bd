"""The browser's pictures: those that ship, and those that are drawn for other moves."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

import bpy.utils.previews

from ...engine.packs_folder import PACKS
from ...engine.problems import InputError
from .. import deferred
from ..lazy import core

if TYPE_CHECKING:
    from ...engine.language.program import Move

_FOLDER = PACKS / "thumbnails"
_loaded: list[bpy.utils.previews.ImagePreviewCollection] = []
_unplayable: set[str] = set()


def shipped(slug: str) -> int | None:
    """An icon's number, or None where there is no picture."""
    if slug not in previews():
        if not (path := _FOLDER / f"{slug}.png").is_file():
            return None
        previews().load(slug, str(path), "IMAGE")
    return int(previews()[slug].icon_id)


def key_of(move: Move) -> str:
    """Moves with one program share a picture."""
    return f"drawn:{core.digest(core.to_listing(move.program))}"


def drawn(key: str, move: Move) -> int:
    """An icon's number; 0 until it has been drawn, and for a move that cannot be played."""
    if key in previews():
        return int(previews()[key].icon_id)
    if key not in _unplayable:
        deferred.ask(key, partial(_draw, key, move))
    return 0


def previews() -> bpy.utils.previews.ImagePreviewCollection:
    if not _loaded:
        _loaded.append(bpy.utils.previews.new())
    return _loaded[0]


def unload() -> None:
    _unplayable.clear()
    while _loaded:
        bpy.utils.previews.remove(_loaded.pop())


def _draw(key: str, move: Move) -> None:
    try:
        pixels = core.thumbnail_of(move)
    except InputError:  # playing it says why
        _unplayable.add(key)
        return
    preview = previews().new(key)
    preview.image_size = pixels.shape[:2]
    preview.image_pixels_float = pixels.ravel().tolist()
