"""Blender as it comes, so that a command gives the same result whatever its user has set up."""

from __future__ import annotations

from importlib import import_module

import bpy

_NEEDED = ("cycles", "io_scene_gltf2", "io_scene_fbx", "io_anim_bvh")
_ADD_ON = (__package__ or "").rpartition(".")[0]


def open_empty_file() -> None:
    """Not the user's start-up file or template, and other add-ons do not get to furnish it."""
    others = tuple(f"{name}." for name in _enabled() if name != _ADD_ON)
    lists = bpy.app.handlers.load_post, bpy.app.handlers.load_factory_startup_post
    held = [
        (handlers, each)
        for handlers in lists
        for each in handlers
        if f"{each.__module__}.".startswith(others) and "_bpy_persistent" in vars(each)
    ]
    for handlers, each in held:
        handlers.remove(each)
    try:
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True, app_template="")
    finally:
        for handlers, each in held:
            handlers.append(each)


def switch_on_bundled_add_ons() -> None:
    """For `blender -c c4c`, which loads the user's preferences and never saves them."""
    for name in _NEEDED:
        if name not in _enabled():
            import_module("addon_utils").enable(name, default_set=True)


def _enabled() -> list[str]:
    assert bpy.context.preferences is not None
    return [each.module for each in bpy.context.preferences.addons]
