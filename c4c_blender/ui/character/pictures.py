"""The maker's icons: thumbnails of bodies and garments, and swatches."""

from __future__ import annotations

import bpy.utils.previews

from ...engine.packs_folder import PACKS

FOLDER = PACKS / "cast_pictures"
_SWATCH = 32  # pixels
_loaded: list[bpy.utils.previews.ImagePreviewCollection] = []


def thumbnail(kind: str, name: str) -> int:
    """An icon's number, or 0 where there is no picture. `kind` is `body`, or a spot."""
    key, previews = f"{kind}/{name}.png", _previews()
    if key not in previews:
        if not (FOLDER / key).is_file():
            return 0
        previews.load(key, str(FOLDER / key), "IMAGE")
    return int(previews[key].icon_id)


def swatch(code: str) -> int:
    previews = _previews()
    if code not in previews:
        icon, pixel = previews.new(code), [part / 255 for part in (*bytes.fromhex(code[1:]), 255)]
        icon.icon_size = (_SWATCH, _SWATCH)
        icon.icon_pixels_float = pixel * _SWATCH**2  # type: ignore[assignment]
    return int(previews[code].icon_id)


def unload() -> None:
    while _loaded:
        bpy.utils.previews.remove(_loaded.pop())


def _previews() -> bpy.utils.previews.ImagePreviewCollection:
    if not _loaded:
        _loaded.append(bpy.utils.previews.new())
    return _loaded[0]
