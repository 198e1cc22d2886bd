"""Any armature as a Rig, and the bone map that is saved with it. Reading changes nothing."""

from __future__ import annotations

import zlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from bpy.types import Object

from ...engine.body.clip import Curve
from ...engine.body.face import Face
from ...engine.body.matching.doubts import sunk_doubt
from ...engine.body.matching.map_file import from_json, to_json
from ...engine.body.matching.match import match_bones
from ...engine.body.matching.parts import mapped_bones, misfits, missing_warning, with_part
from ...engine.body.rig import Rig, build_rig
from ...engine.body.skeleton import BoneMap, Skeleton
from ...engine.cast.characters import model_of
from ...engine.files.decoding import read_limited
from ...engine.problems import InputError, Problem, Where, refuse, warning
from ...engine.suggest import quote
from ..cast.described import description_of
from ..cast.record import character_of
from ..typed import armature_data, bones_of
from .controls import Controls, Tie, Wiring
from .drivers import Switch, is_switch
from .face import read_face, with_jaw
from .fingers import kept_fingers
from .limits import check_size
from .own_clips import own_actions, pose_key, read_clips
from .record import store_text, stored_text
from .rest import on_its_floor, refuse_driven, resting_curves
from .skeleton import skeleton_of
from .skin import Skin, read_skin, world_matrix

_CACHED_MATCHES = 64

_matches: dict[Hashable, BoneMap] = {}
_rigs: dict[Hashable, Rig] = {}
_parsed: dict[str, BoneMap] = {}  # the stored maps that leave nothing to be found


def read_rig(armature: Object) -> tuple[Rig, list[Problem]]:
    reader = _RigReader(armature)
    bone_map, warnings = reader.bone_map()
    skeleton, bone_map, notes = reader.ready_for_keys(bone_map)
    if armature_data(armature).pose_position == "REST":
        says = f"{quote(armature.name)} is set to Rest Position, so no move will show on it"
        notes.append(warning("rest-position", says, "choose Pose Position in its Armature tab"))
    if character_of(armature) is None:
        notes += missing_warning(bone_map, armature.name)
    rig = _built(skeleton, bone_map, read_face(armature, notes))
    if character_of(armature) is None:
        rig = with_jaw(armature, rig)
    if kept := kept_fingers(armature, rig):
        rig = rig.on(replace(skeleton, kept=kept), bone_map, rig.face)
    rig = on_its_floor(armature, rig)
    return rig, [*warnings, *notes, *bone_map.doubts, *sunk_doubt(rig)]


def _built(skeleton: Skeleton, bone_map: BoneMap, face: Face | None) -> Rig:
    """A slider re-bakes on the same body again and again, so its links and shapes are kept."""
    key = _fingerprint(skeleton), repr(bone_map)
    if key not in _rigs:
        if len(_rigs) >= _CACHED_MATCHES:
            _rigs.clear()
        _rigs[key] = build_rig(skeleton, bone_map)
    return _rigs[key].on(skeleton, bone_map, face)


def bone_map_of(armature: Object) -> BoneMap:
    """The map that a bake would use: the saved one, or else the one that matching finds."""
    return _RigReader(armature).bone_map()[0]


def skeleton_for(armature: Object, bone_map: BoneMap) -> Skeleton:
    """The bones as they hang together under this map's switches, even if it cannot be baked."""
    reader = _RigReader(armature)
    switches = {(bone, name): value for bone, name, value in bone_map.switches}
    return reader.skeleton(reader.controls.wiring(switches, mapped_bones(bone_map)))


def has_stored_map(armature: Object) -> bool:
    return bool(stored_text(armature))


def store_bone_map(armature: Object, bone_map: BoneMap) -> None:
    """Save a map with the armature object. One that does not fit is refused."""
    if problems := list(_misfits(armature, bone_map)):
        raise InputError(problems)
    store_text(armature, to_json(bone_map))


def forget_bone_map(armature: Object) -> None:
    store_text(armature, "")


def correct_part(armature: Object, part: str, bones: Sequence[str]) -> None:
    """Have `bones`, listed from the body outward, play `part`; with none, it stays still."""
    store_bone_map(armature, with_part(bone_map_of(armature), part, bones))


def load_bone_map(armature: Object, path: str | Path) -> list[Problem]:
    """Read a JSON file, save its map with the armature, and give the warnings."""
    warnings: list[Problem] = []
    found = _RigReader(armature).found_map
    bone_map = from_json(read_limited(path), found, str(path), warnings.append)
    try:
        store_bone_map(armature, bone_map)
    except InputError as error:
        raise InputError([*warnings, *error.within(str(path)).problems]) from None
    return warnings


class _RigReader:
    def __init__(self, armature: Object) -> None:
        _require_bones(armature)
        self.armature = armature
        self.controls = Controls(armature)
        self._skeletons: list[tuple[Wiring, Skeleton]] = []

    @cached_property
    def skin(self) -> Skin:
        return read_skin(self.armature)

    def skeleton(self, wiring: Wiring) -> Skeleton:
        for known, skeleton in self._skeletons:
            if (known.parents, known.followed) == (wiring.parents, wiring.followed):
                return skeleton
        self._skeletons.append((wiring, skeleton_of(self.armature, wiring, self.skin)))
        return self._skeletons[-1][1]

    def bone_map(self) -> tuple[BoneMap, list[Problem]]:
        if not has_stored_map(self.armature):
            return self.found_map(), []
        source = f"the bone map of {quote(self.armature.name)}"
        text = stored_text(self.armature)
        stored = _parsed.get(text) or from_json(text, self.found_map, source)
        fresh = text not in _parsed and not stored.doubts and len(_parsed) < _CACHED_MATCHES
        if fresh and to_json(stored) == text:
            _parsed[text] = stored
        problem = next(_misfits(self.armature, stored), None)
        if problem is None:
            return stored, []
        says = f"{source} is out of date ({problem.says}), so the bones were matched afresh"
        return self.found_map(), [warning("stale-bone-map", says, "correct it in the Rig panel")]

    def found_map(self) -> BoneMap:
        if description := description_of(self.armature):
            designed = model_of(description).bone_map
            if not any(_misfits(self.armature, designed)):
                return designed
        switches = self.controls.forward_switches()
        wiring = self.controls.wiring(switches)
        found = replace(self._matched(wiring), switches=_listed(switches))
        if wiring.followed and not {"hips", "head", "forearm.L", "shin.L"} <= found.parts.keys():
            # Its controls do not form a body, so try the bones that they drive.
            direct = self._matched(self.controls.plain)
            if len(direct.parts) > len(found.parts) + 1:
                return direct
        return found

    def _matched(self, wiring: Wiring) -> BoneMap:
        skeleton, actions = self.skeleton(wiring), own_actions(self.armature)
        clips = tuple((it.session_uid, it.name, *it.frame_range[:]) for it in actions)
        key = _fingerprint(skeleton), clips, pose_key(self.armature)
        if key not in _matches:
            if len(_matches) >= _CACHED_MATCHES:
                _matches.clear()
            _matches[key] = match_bones(skeleton, read_clips(self.armature, actions, skeleton))
        return _matches[key]

    def ready_for_keys(self, bone_map: BoneMap) -> tuple[Skeleton, BoneMap, list[Problem]]:
        """Adds the still curves and the switches that let this map's keys show."""
        keyed = mapped_bones(bone_map) | bone_map.riders.keys()
        switches = {(bone, name): value for bone, name, value in bone_map.switches}
        wiring = self.controls.wiring(switches, keyed)
        root = next(iter(bone_map.parts.get("root", ())), None)
        blocking = list(self.controls.in_the_way(wiring, keyed, root))
        for link in blocking:
            if "influence" in link.drivers:
                switches = self.controls.switch_off(link, switches)
        off = [link for link in blocking if "influence" not in link.drivers]
        refuse_driven(self.armature, keyed, self.controls.drivers)
        held = [
            *(Curve("constraint", it.bone, it.constraint.name, np.zeros((1, 1))) for it in off),
            *resting_curves(self.armature, self.controls.depended_on(wiring, keyed)),
        ]
        skeleton = replace(self.skeleton(wiring), held=tuple(held))
        return skeleton, replace(bone_map, switches=_listed(switches)), _keyed_off(off)


def _require_bones(armature: Object) -> None:
    if armature.type != "ARMATURE":
        raise refuse("no-armature", f"{quote(armature.name)} is not an armature", "choose one")
    if armature.mode == "EDIT":
        armature.update_from_editmode()
    if not bones_of(armature):
        says = f"the armature {quote(armature.name)} has no bones"
        raise refuse("no-bones", says, "add its bones, or choose another armature")
    check_size(armature)
    if armature.pose is None:
        says = f"the armature {quote(armature.name)} has never been in a scene"
        raise refuse("no-pose", says, "link it to the scene's collection")
    if not np.isfinite(world_matrix(armature)).all():
        says = f"the transform of {quote(armature.name)} has a value that is not a number"
        raise refuse("bad-transform", says, "set its location, rotation and scale again")


def _misfits(armature: Object, bone_map: BoneMap) -> Iterator[Problem]:
    yield from misfits(bone_map, dict.fromkeys(bones_of(armature).keys()))
    for number, (bone, name, _) in enumerate(bone_map.switches):
        if not is_switch(armature, bone, name):
            says = f"there is no bone {quote(bone)} with a number called {quote(name)}"
            where = Where(path=f"switches[{number}]")
            yield Problem("unknown-switch", says, "name one of a bone's custom properties", where)


def _listed(switches: Mapping[Switch, float]) -> tuple[tuple[str, str, float], ...]:
    return tuple((*switch, value) for switch, value in switches.items())


def _fingerprint(skeleton: Skeleton) -> Hashable:
    bones = skeleton.bones
    arrays = (each for bone in bones for each in (bone.rest, bone.skin, *bone.blends.values()))
    numbers = np.concatenate([each.ravel() for each in arrays])
    turn = skeleton.to_world[:3, :3] / (np.abs(skeleton.to_world[:3, :3]).max() or 1.0)
    return (
        tuple(
            (each.name, each.parent, each.length, each.deforms, each.mechanism) for each in bones
        ),
        zlib.crc32(numbers.tobytes()),
        tuple(turn.round(3).ravel()),
    )


def _keyed_off(links: list[Tie]) -> list[Problem]:
    # A control rig's own local constraints are its business; the user did not put them there.
    bones = dict.fromkeys(link.bone for link in links if link.absolute or link.target is None)
    names = ", ".join(map(quote, bones))
    says = f"the clip keys the influence of constraints to 0, as they would override it, on {names}"
    fix = "key their influence in any action that needs them"
    return [warning("constraints-keyed-off", says, fix)] if bones else []
