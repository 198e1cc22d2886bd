"""Blender's types as the interface meets them: with our properties, and with a scene always open.

The stubs give a callback a looser context than ours, so a callback that takes ours ignores mypy's
`override` error.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Protocol, cast

import bpy

Result = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]


class Selection(Protocol):
    chosen: str
    chosen_cue: int
    block: int
    row: int
    gazes: bool


class ShotProperties(Protocol):
    place: str
    light: str
    size: tuple[int, int]
    engine: Literal["cycles", "eevee"]
    restyle: bool
    row: int


class SpriteProperties(Protocol):
    scale: float


class Browser(Protocol):
    search: str
    category: str
    key: str
    page: int
    page_size: int


class VoiceList(Protocol):
    language: str
    row: int


if TYPE_CHECKING:

    class Scene(bpy.types.Scene):
        c4c: Selection
        c4c_entry: bpy.types.PropertyGroup
        c4c_shot: ShotProperties
        c4c_sprites: SpriteProperties

    class WindowManager(bpy.types.WindowManager):
        c4c: Browser
        c4c_voices: VoiceList

    class Context(bpy.types.Context):
        scene: Scene
        view_layer: bpy.types.ViewLayer
        window_manager: WindowManager
        preferences: bpy.types.Preferences

else:
    Scene, Context = bpy.types.Scene, bpy.types.Context


def custom(owner: bpy.types.ID | None, key: str) -> object:
    """A custom property, or None. The stubs say that `get` returns nothing."""
    return owner and cast("dict[str, object]", owner).get(key)


def current_context() -> Context:
    return cast("Context", bpy.context)
