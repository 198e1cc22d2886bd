"""A cartoon's cast in its scene: who stays, who is new, and what is the user's on each of them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from bpy.types import Object, Scene

from ..engine.body.rig import Rig
from ..engine.cartoon.model import Cartoon, Member
from ..engine.cartoon.planning.casting import colours_of_cast
from ..engine.cast.alterations import same_shape, with_changes
from ..engine.cast.characters import character_names, load_character, rig_of
from ..engine.cast.describing.colour_words import colour_for
from ..engine.cast.describing.people import could_be_called
from ..engine.cast.description import Description
from ..engine.problems import InputError, Problem, warning
from ..engine.timeline.recipes import KeysRecipe, PathRecipe
from ..scene.cast.actors import add_actor, edited_meshes, hide_actor, name_actor, remove_actor
from ..scene.cast.building import require_local
from ..scene.cast.described import description_of
from ..scene.cast.record import character_of
from ..scene.cast.remaking import remake
from ..scene.fingerprints import is_hand_edited
from ..scene.rigs.reading import read_rig
from ..scene.typed import custom_properties
from ..timeline.actors import KEY, armatures_by_key, mount_like
from ..timeline.cartoon import CastRecord
from ..timeline.keying import apply
from ..timeline.migration import old_cast
from ..timeline.stored import entries_of
from ..timeline.strips import is_our_track


@dataclass(frozen=True, eq=False)
class Casting:
    """One of the cast, and the armature that plays it."""

    armature: Object
    rig: Rig
    record: CastRecord
    before: CastRecord | None  # as it was last built
    replaces: Object | None  # the armature that played it until now, if that is another
    warnings: list[Problem]
    becomes: Description | None = None  # what the armature is to be changed into, in place
    reshaped: bool = False  # and that is more than a change of colours


def cast_in(scene: Scene, cartoon: Cartoon, last: Mapping[str, CastRecord]) -> dict[str, Casting]:
    """Adds those that the scene lacks, and changes nothing that is there."""
    present = {key: obj for key, obj in armatures_by_key(scene).items() if key in last}
    older = {obj.name.partition(".")[0]: obj for obj in old_cast(scene)}
    colours, cast = colours_of_cast(cartoon), {}
    for key, member in cartoon.cast.items():
        body = f"{member.rig.name}#{member.armature or ''}" if member.rig else member.template
        height, ours = member.description.height, None if member.rig else member.description
        listed = (*colours.get(key, {}).items(),)
        record = CastRecord(key, member.name, body, height, listed, description=ours)
        before, there = last.get(key), present.get(key) or older.get(member.name)
        becomes = _changed(there, before, ours) if there and ours else None
        stays = becomes is not None or (member.rig and _is_same_rig(before, record))
        armature = there if there and stays else _added(scene, cartoon, member)
        rig, warnings = read_rig(armature)
        current = description_of(armature) if becomes else None
        becomes = None if becomes == current else becomes
        reshaped = bool(becomes and current and not same_shape(becomes, current))
        if becomes:
            require_local(armature, "changed")
            rig = rig_of(becomes) if reshaped else rig
        replaces = None if armature == there else there
        if member.rig:
            now = zlib.crc32(member.rig.read_bytes())
            read = before.rig_checksum if before and armature == there else now
            record = replace(record, rig_checksum=read)
            warnings = [*warnings, _rig_changed(armature, member.rig)] if read != now else warnings
        cast[key] = Casting(armature, rig, record, before, replaces, warnings, becomes, reshaped)
    return cast


def _is_same_rig(before: CastRecord | None, now: CastRecord) -> bool:
    return before is None or (before.body, before.height) == (now.body, now.height)


def _changed(actor: Object, before: CastRecord | None, now: Description) -> Description | None:
    """The actor with the script's changes and the user's own; None if another must replace it."""
    current = description_of(actor)
    recorded = before.description if before else None
    was = recorded or (current and _from_an_earlier_release(before, current.body, now))
    if current is None or was is None:
        return None
    # An earlier release made a `person` of a woman, and a `kid` of a girl.
    refined = recorded is None and could_be_called(was.body, now.body)
    if (was.body, was.upright) != (now.body, now.upright) and not refined:
        return None
    is_scaled = any(abs(each - 1.0) > 1e-4 for each in actor.scale[:])
    if was.height != now.height and is_scaled:
        return None
    becomes = with_changes(current, was, now)
    if same_shape(becomes, current) or not edited_meshes(actor):
        return becomes
    return current if refined and was.height == now.height else None


def _from_an_earlier_release(
    record: CastRecord | None, body: str, now: Description
) -> Description | None:
    """As far as it is known. What is not known is taken to be as it is now."""
    if record is None:
        return Description(body, palette=now.palette, colours=now.colours, height=now.height)
    if record.body not in character_names():
        return None
    palettes, colours = load_character(record.body).palettes, {}
    for slot, word in record.colours:
        if all(word != each.get(slot) for each in palettes):  # the script named it
            colours[slot] = colour_for(word, slot, now)
    return Description(
        record.body, palette=now.palette, colours=(*colours.items(),), height=record.height
    )


def settle_cast(
    scene: Scene, cast: Mapping[str, Casting], last: Mapping[str, CastRecord]
) -> list[str]:
    """Retires those who have left, then names and changes the others. Lists what it only hid."""
    gone = [obj for key, obj in armatures_by_key(scene).items() if key in last.keys() - cast.keys()]
    for each in cast.values():
        if each.replaces:
            mount_like(each.armature, each.replaces)
    playing, kept = {each.armature for each in cast.values()}, []
    for armature in {*gone, *old_cast(scene), *(e.replaces for e in cast.values())} - playing:
        if armature is not None and any(users_work_on(armature)):
            custom_properties(armature).pop(KEY, None)
            hide_actor(armature)
            kept.append(f"`{armature.name}`, hidden, because it holds work of yours")
        elif armature is not None:
            apply(armature, [], partners=lambda _: None)
            remove_actor(armature)
    for key, each in cast.items():
        is_new = custom_properties(each.armature).get(KEY) != key
        custom_properties(each.armature)[KEY] = key
        if is_new or (each.before and each.before.name != each.record.name):
            name_actor(each.armature, each.record.name)
        if each.becomes:
            kept += (f"{each.record.name}: {it.says}" for it in remake(each.armature, each.becomes))
    return kept


def users_work_on(armature: Object) -> Iterator[str]:
    """Keys, tracks and objects, in words for the user."""
    for entry in entries_of(armature):
        if isinstance(entry.recipe, KeysRecipe):
            yield f"the earlier performance `{entry.action.name}`"
        elif isinstance(entry.recipe, PathRecipe) and entry.waiting:
            yield f"your keys in `{entry.action.name}`, which no longer fit the walks; re-bake it"
        elif entry.recipe.has_keys and is_hand_edited(entry.action):
            yield f"your edited keys in `{entry.action.name}`, on frame {entry.start}"
    if data := armature.animation_data:
        tracks = (each for each in data.nla_tracks if not (is_our_track(each) or each.mute))
        yield from (f"your track `{track.name}`" for track in tracks)
        if data.action and not any(entry.action == data.action for entry in entries_of(armature)):
            yield f"your action `{data.action.name}`"
    yield from (f"your changes to `{mesh.name}`" for mesh in edited_meshes(armature))
    if character_of(armature):
        carried = (each for each in armature.children if each.find_armature() != armature)
        yield from (f"your object `{each.name}`" for each in carried)


def _rig_changed(armature: Object, file: Path) -> Problem:
    says = f"{file.name} has changed, and `{armature.name}` is as it was first read"
    return warning("rig-changed", says, "delete it with its children, and update again")


def _added(scene: Scene, cartoon: Cartoon, member: Member) -> Object:
    try:
        return add_actor(scene, member)
    except InputError as error:
        raise InputError(
            replace(e, says=f"{member.name}'s rig: {e.says}", where=member.where, source="")
            for e in error.problems
        ).within(cartoon.source) from error
