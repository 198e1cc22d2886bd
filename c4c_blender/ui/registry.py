"""Everything that the add-on puts into Blender, and takes out again."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import deferred, export, preferences, state, widgets
from .blocks import operators as block_operators
from .blocks import panel as blocks
from .character import adding as characters
from .character import colours, rig
from .lazy import core
from .library import baking, browser, catalog, dropping
from .library import operators as library_operators
from .moves import files as move_files
from .moves import panel as moves
from .moves import settings
from .props import rna
from .shot import panel as shot
from .shot import rendering

# Panels appear in this order.
_MODULES = (
    *(preferences, widgets, characters, baking, dropping, library_operators, block_operators),
    *(browser, moves, settings, blocks, move_files, colours, rig, rendering, shot, export),
)
CLASSES: list[Any] = [
    each
    for module in _MODULES
    for name, each in vars(module).items()
    if name.startswith("C4C_") and each.__module__ == module.__name__
]
_GROUPS: Any = (
    (bpy.types.Scene, "c4c", widgets.C4C_Scene),
    (bpy.types.Scene, "c4c_shot", shot.C4C_Shot),
    (bpy.types.WindowManager, "c4c", browser.C4C_Browser),
)


def _add_menu(menu: Any, _context: Any) -> None:
    menu.layout.menu("C4C_MT_characters", icon="OUTLINER_OB_ARMATURE")


def _import_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator("c4c.import_move", text="C4C Move (.txt, .json)")
    menu.layout.operator("c4c.import_cartoon", text="C4C Cartoon (.txt, .json)")


def _export_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator("c4c.export_clips", text="C4C Clips (.glb, .fbx)")
    menu.layout.operator("c4c.export_sprites", text="C4C Sprite Sheet (.png)")


_MENUS = {
    "VIEW3D_MT_add": _add_menu,
    "TOPBAR_MT_file_import": _import_menu,
    "TOPBAR_MT_file_export": _export_menu,
    "TEXT_HT_footer": move_files.draw_text_footer,
}


@persistent  # type: ignore[untyped-decorator]
def _after_update(_scene: Any, depsgraph: Any) -> None:
    for obj in [update.id.original for update in depsgraph.updates]:
        data: Any = obj.animation_data if isinstance(obj, bpy.types.Object) else None
        if data and data.action and "c4c_recipe" in data.action:
            core.release_moved_action(obj)


@persistent  # type: ignore[untyped-decorator]
def _before_load(*_arguments: Any) -> None:
    rendering.stop()
    deferred.cancel()
    state.notices.clear()


def _handlers() -> list[tuple[Any, Any]]:
    handlers = bpy.app.handlers
    return [(handlers.depsgraph_update_post, _after_update), (handlers.load_pre, _before_load)]


def add_to_blender() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    for owner, name, group in _GROUPS:
        setattr(owner, name, rna.PointerProperty(type=group))
    for name, draw in _MENUS.items():
        getattr(bpy.types, name).append(draw)
    for handlers, handler in _handlers():
        handlers.append(handler)


def remove_from_blender() -> None:
    _before_load()
    for handlers, handler in _handlers():
        handlers.remove(handler)
    for name, draw in _MENUS.items():
        getattr(bpy.types, name).remove(draw)
    for owner, name, _ in _GROUPS:
        delattr(owner, name)
    widgets.remove_made()
    catalog.unload()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
