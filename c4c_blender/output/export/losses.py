"""Warnings for what Blender shows on a character, and a game file has no place for."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from bpy.types import Object

from ...engine.problems import Problem, warning
from ...engine.suggest import quote
from ...scene import compat
from ...scene.materials import RESTYLED_FROM
from ...scene.measure import rendered_objects
from ...scene.rigs.followers import can_draw, pointers_in, stands_apart, widgets_of
from ...scene.rigs.rest import actions_of
from ...scene.stage.visibility import has_only_our_switches
from ...scene.textures import materials_of, nodes_in_use, unreadable_textures
from ...scene.timing import scene_of
from ...scene.typed import custom_properties
from .materials import is_cel
from .scratch import driver_targets
from .working_copy import SIMULATIONS, WorkingCopy

_EXPORTED_SHADERS = {"BSDF_PRINCIPLED", "EMISSION", "BACKGROUND"}
_WORKED_OUT = {"VALTORGB", "HUE_SAT", "CURVE_RGB", "BRIGHTCONTRAST", "GAMMA", "INVERT"}
_NOT_PATTERNS = {"TEX_IMAGE", "TEX_COORD"}
_PLACE = ("location", "rotation", "scale", "delta_", "constraints")


def losses(copy: WorkingCopy, exported: Collection[str]) -> Iterator[Problem]:
    """`exported` names the objects that are in the file."""
    for thing in copy.meshes:
        name = quote(thing.name)
        if thing.name not in exported:
            says = f"{name} has no faces, so it is not in the file"
            yield warning("left-out", says, "convert it to a mesh, or disable it in renders")
            continue
        for says, fix in _lost_from(thing):
            yield warning("not-exported", f"{name} {says}", fix)
    yield from _tied_but_left_out(copy)
    yield from _worked_out_colours(copy.meshes)
    yield from unreadable_textures(copy.meshes)


def _lost_from(thing: Object) -> Iterator[tuple[str, str]]:
    for modifier in (it for it in thing.modifiers if it.show_render):
        if modifier.type in SIMULATIONS:
            says = f"is exported without its simulation {quote(modifier.name)}"
            yield says, "move it with bones, or use the engine's own physics"
    if any(it.settings.render_type == "PATH" for it in thing.particle_systems if it.settings):
        yield "is exported without its hair particles", "convert them to a mesh"
    paths = {curve.data_path for action in actions_of(thing) for curve in compat.fcurves(action)}
    if any(path.startswith(_PLACE) for path in paths):
        says = "has keys of its own, and is exported as it stands now"
        yield says, "put it on a bone, and key that"
    if "hide_render" in paths and not has_only_our_switches(thing):
        yield "is hidden by keys, and is always there in the file", "switch it in the game"


def _tied_but_left_out(copy: WorkingCopy) -> Iterator[Problem]:
    """Objects that the character moves without carrying them, as by a driver."""
    own = {copy.original, *copy.followers}
    others = set(rendered_objects(scene_of(copy.original))) - own - widgets_of([copy.original])
    for thing in sorted(others, key=lambda each: each.name):
        if can_draw(thing) and not (thing.hide_render or stands_apart(thing)):
            users = (*thing.constraints, *thing.modifiers, *driver_targets(thing))
            if any(used in own for user in users for _, _, used in pointers_in(user)):
                says = f"{quote(thing.name)} moves with the character, but is not in the file"
                yield warning("left-out", says, "parent it to a bone, if it belongs there")


def _worked_out_colours(things: Collection[Object]) -> Iterator[Problem]:
    for material, thing in materials_of(things).items():
        shown = custom_properties(material).get(RESTYLED_FROM, material)
        kinds = set() if is_cel(shown) else {node.type for node in nodes_in_use(shown)}
        patterns = {kind for kind in kinds if kind.startswith("TEX_")} - _NOT_PATTERNS
        what = f"the material {quote(shown.name)} of {quote(thing.name)}"
        if patterns or kinds & _WORKED_OUT:
            says = f"{what} works out its look in nodes that a game file cannot hold"
            yield warning("material", says, "bake them to an image texture")
        elif any(kind.startswith("BSDF") for kind in kinds) and not kinds & _EXPORTED_SHADERS:
            says = f"{what} has no Principled BSDF, so it is exported with no colour"
            yield warning("material", says, "use that shader")
