"""Everything that the add-on puts into Blender, and takes out again."""

from __future__ import annotations

from importlib import import_module

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph

from . import deferred, state, widgets
from .cartoon.panel import draw_script_footer
from .character import overlay, pictures
from .drawing import Menu
from .lazy import core
from .library import catalog, thumbnails
from .library.browser import C4C_Browser
from .moves import following
from .moves.acting import C4C_Entry
from .moves.files import draw_text_footer
from .props import rna
from .shot import rendering
from .shot.panel import C4C_Shot
from .sprites import C4C_Sprites
from .typed import Context, Scene, custom
from .voices import downloads
from .voices.panel import C4C_Voices

# Panels appear in this order.
_MODULES = (
    *("preferences", "widgets", "character.adding", "library.baking", "library.dropping"),
    *("library.operators", "library.recordings", "blocks.operators", "library.browser"),
    *("moves.panel", "moves.acting"),
    *(
        "moves.adding",
        "moves.holding",
        "moves.settings",
        "moves.lesson",
        "blocks.panel",
        "moves.files",
    ),
    *("character.changing", "character.panel"),
    *("character.rig_operators", "character.rig", "cartoon.operators", "cartoon.panel"),
    *("voices.panel", "voices.speaking", "voices.lip_sync"),
    *("shot.rendering", "shot.panel", "shot.timeline", "export", "sprites"),
)
CLASSES = [
    each
    for module in (import_module(f".{name}", __package__) for name in _MODULES)
    for name, each in vars(module).items()
    if name.startswith("C4C_") and each.__module__ == module.__name__
]
_GROUPS = (
    (bpy.types.Scene, "c4c", widgets.C4C_Scene),
    (bpy.types.Scene, "c4c_entry", C4C_Entry),
    (bpy.types.Scene, "c4c_shot", C4C_Shot),
    (bpy.types.Scene, "c4c_sprites", C4C_Sprites),
    (bpy.types.WindowManager, "c4c", C4C_Browser),
    (bpy.types.WindowManager, "c4c_voices", C4C_Voices),
)


def _add_menu(menu: Menu, _context: Context) -> None:
    menu.layout.menu("C4C_MT_characters", icon="OUTLINER_OB_ARMATURE")


def _import_menu(menu: Menu, _context: Context) -> None:
    menu.layout.operator("c4c.import_move", text="C4C Move (.txt, .json, .bvh, .glb, .fbx)")
    menu.layout.operator("c4c.import_cartoon", text="C4C Cartoon (.txt, .fountain, .json)")
    menu.layout.operator("c4c.load_character", text="C4C Character (.json)").add = True


def _export_menu(menu: Menu, _context: Context) -> None:
    menu.layout.operator("c4c.export_clips", text="C4C Clips (.glb, .fbx)")
    menu.layout.operator("c4c.export_sprites", text="C4C Sprite Sheet (.png)")


def _text_footer(footer: bpy.types.Header, context: Context) -> None:
    """The header has no room for these in half a window."""
    if footer.layout and context.edit_text:
        draw_text_footer(footer.layout, context)
        draw_script_footer(footer.layout, context)


_MENUS = {
    "VIEW3D_MT_add": _add_menu,
    "TOPBAR_MT_file_import": _import_menu,
    "TOPBAR_MT_file_export": _export_menu,
    "TEXT_HT_footer": _text_footer,
}


@persistent  # type: ignore[untyped-decorator]
def _after_update(_scene: Scene, depsgraph: Depsgraph) -> None:
    state.forget_drawn()
    for obj in [update.id.original for update in depsgraph.updates if update.id]:
        if isinstance(obj, bpy.types.Object) and obj.type == "ARMATURE":
            if custom(state.action_of(obj), "c4c_recipe"):
                core.release_moved_action(obj)
            following.watch(obj)


@persistent  # type: ignore[untyped-decorator]
def _after_undo(*_arguments: object) -> None:
    state.forget_drawn()
    following.pass_over()


@persistent  # type: ignore[untyped-decorator]
def _before_load(*_arguments: object) -> None:
    rendering.stop()
    downloads.stop()
    state.voices.clear()
    deferred.cancel()
    following.cancel()
    state.forget_drawn()
    state.notices.clear()


_HANDLERS = {
    "depsgraph_update_post": _after_update,
    "undo_post": _after_undo,
    "redo_post": _after_undo,
    "load_pre": _before_load,
}


def add_to_blender() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    for owner, name, group in _GROUPS:
        setattr(owner, name, rna.PointerProperty(type=group))
    for name, draw in _MENUS.items():
        getattr(bpy.types, name).append(draw)
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(handler)


def remove_from_blender() -> None:
    _before_load()
    overlay.show(False)
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    for name, draw in _MENUS.items():
        getattr(bpy.types, name).remove(draw)
    for owner, name, _ in _GROUPS:
        delattr(owner, name)
    widgets.remove_made()
    catalog.unload()
    thumbnails.unload()
    pictures.unload()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
