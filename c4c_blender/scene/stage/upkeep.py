"""Keeps what staging makes up to date, and leaves alone whatever of it the user has changed.

Each thing carries a key that says what it stands for, a digest of what it was made from, and a
fingerprint of itself as it was made.
"""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Collection, Object, Scene

from ...engine.timeline.arrangement import digest
from .. import compat
from ..measure import local_points
from ..typed import HasProperties, animation_of, custom_properties
from .doors import unswung
from .keys import keyed_facts

KEY, SOURCE, FINGERPRINT = "c4c_made", "c4c_made_from", "c4c_made_as"
_UNKEYED = "c4c_staged"  # on what an older release made, which any new stage replaces


def is_made(thing: HasProperties) -> bool:
    return KEY in custom_properties(thing) or _UNKEYED in custom_properties(thing)


def key_on(thing: HasProperties) -> str:
    return str(custom_properties(thing).get(KEY, ""))


def adopt(thing: HasProperties) -> None:
    custom_properties(thing)[_UNKEYED] = True


def note_made(thing: HasProperties, key: str, source: str, fingerprint: str) -> None:
    for name, value in ((KEY, key), (SOURCE, source), (FINGERPRINT, fingerprint)):
        custom_properties(thing)[name] = value


@contextmanager
def note_unedited(obj: Object) -> Iterator[None]:
    """What the block changes does not count as the user's doing."""
    stored = custom_properties(obj)
    was_ours = stored.get(FINGERPRINT) == _fingerprint(obj)
    yield
    if was_ours:
        stored[FINGERPRINT] = _fingerprint(obj)


class Upkeep:
    """One pass over the objects whose keys start with one of `kinds`."""

    def __init__(self, scene: Scene, *kinds: str) -> None:
        self.scene = scene
        self.kept: list[str] = []  # in words for the user
        self.made: set[Object] = set()  # in this pass
        self._found: dict[str, list[Object]] = defaultdict(list)
        self._homes: set[Collection] = set()
        # A copy of the whole scene shares its objects, and a copy of one object is the user's.
        for obj in sorted(filter(is_made, scene.objects), key=lambda each: each.name):
            key = key_on(obj)
            twins = (each for each in self._found[key] if obj.name.startswith(each.name + "."))
            if key and any(twins):
                del custom_properties(obj)[KEY]
            elif key.startswith(kinds) or (not key and "camera" in kinds):
                self._found[key].append(obj)
        self._remove(self._found.pop("", []))

    def have(
        self,
        key: str,
        source: object,
        make: Callable[[], Sequence[Object]],
        place: Callable[[Object], object] | None = None,
    ) -> Sequence[Object]:
        """The objects for a key, made again if their `source` has changed. `place` adjusts them."""
        found: Sequence[Object] = self._found.pop(key, [])
        if self._keeps(found):
            return found
        source = digest(source)
        if not found or custom_properties(found[0])[SOURCE] != source:
            self._remove(found)
            found = make()
            self.made.update(found)
            for obj in found:  # first, or a parent would count its children as the user's
                custom_properties(obj)[KEY] = key
        for obj in found:
            if place is not None:
                place(obj)
            note_made(obj, key, source, _fingerprint(obj))
        return found

    def leave(self, key: str) -> Sequence[Object]:
        """The objects for a key as they are, where they cannot be made again."""
        return self._found.pop(key, [])

    def collection(self, name: str) -> Collection:
        children = self.scene.collection.children_recursive
        found = next((each for each in children if key_on(each) == name), None)
        if found is None:
            found = bpy.data.collections.new(name)
            custom_properties(found)[KEY] = name
            self.scene.collection.children.link(found)
        return found

    def close(self) -> list[str]:
        """Removes what was not asked for, and gives all that was kept."""
        bound = {marker.camera for marker in self.scene.timeline_markers}
        for found in self._found.values():
            if not self._keeps(found) and bound.isdisjoint(found):
                self._remove(found)
        self._purge_homes()
        return self.kept

    def _keeps(self, objects: Iterable[Object]) -> bool:
        edited = [o for o in objects if custom_properties(o)[FINGERPRINT] != _fingerprint(o)]
        self.kept += (f"your changes to `{obj.name}`" for obj in edited)
        return bool(edited)

    def _remove(self, objects: Sequence[Object]) -> None:
        for obj in objects:
            old = not key_on(obj)
            self._homes.update(each for each in obj.users_collection if old or is_made(each))
        remove_objects([obj for obj in objects if len(obj.users_scene) == 1])
        if any(not is_made(each) for each in self._homes):  # so that its name is free again
            self._purge_homes()

    def _purge_homes(self) -> None:
        homes, self._homes = self._homes - {self.scene.collection}, set()
        bpy.data.batch_remove([each for each in homes if not (each.objects or each.children)])


def remove_objects(objects: Sequence[Object]) -> None:
    """With the data that nothing else uses."""
    if not objects:
        return
    data: set[bpy.types.ID | None] = {obj.data for obj in objects}
    actions = {keys.action for each in (*objects, *data) if (keys := animation_of(each))}
    materials = {slot.material for obj in objects for slot in obj.material_slots if slot.material}
    nodes = (node for each in materials if each.node_tree for node in each.node_tree.nodes)
    images = {getattr(node, "image", None) for node in nodes}
    bpy.data.batch_remove(objects)
    for owned in (data, actions, materials, images):
        bpy.data.batch_remove([each for each in owned if each is not None and not each.users])


def _fingerprint(obj: Object) -> str:
    """Not whether it is shown, which is keyed and looked after apart from this."""
    actions = (data.action for each in (obj, obj.data) if (data := animation_of(each)))
    curves = (curve for action in actions if action for curve in compat.fcurves(action))
    with unswung(obj) as swing:
        facts: list[object] = [
            (np.array(obj.matrix_basis, float).round(4) + 0.0).tolist(),  # float32 in Blender 5
            (len(obj.modifiers), len(obj.constraints), sum(not is_made(c) for c in obj.children)),
            sum(not curve.data_path.startswith("hide_") for curve in curves) - len(swing),
        ]
    if (keyed := keyed_facts(obj)) is not None:
        facts[0] = keyed
    if isinstance(lens := obj.data, bpy.types.Camera):
        facts += (
            () if keyed else (lens.type, lens.ortho_scale, lens.lens, lens.shift_x, lens.shift_y)
        )
    elif isinstance(obj.data, bpy.types.TextCurve):
        is_caption = "text" in custom_properties(obj)  # whose new words the timeline takes over
        facts += ("" if is_caption else obj.data.body, obj.data.size)
    else:
        trees = (slot.material.node_tree for slot in obj.material_slots if slot.material)
        sockets = (s for tree in trees if tree for node in tree.nodes for s in node.inputs)
        colours = (getattr(s, "default_value", ()) for s in sockets if s.type == "RGBA")
        facts += (zlib.crc32(local_points(obj).tobytes()), [tuple(each) for each in colours])
    return digest(facts)
