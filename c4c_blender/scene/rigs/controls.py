"""An armature's constraints: which bone carries which, and what must be off for keys to show."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

from bpy.types import (
    ArmatureConstraint,
    Constraint,
    CopyRotationConstraint,
    FCurve,
    KinematicConstraint,
    Object,
)

from ...engine.problems import refuse
from ...engine.suggest import quote
from ..typed import pose_bones_of
from .drivers import Switch, driven_value, drivers_of, switches_in

_SOLVERS = ("IK", "SPLINE_IK")
_COPIES = ("COPY_TRANSFORMS", "COPY_ROTATION", "COPY_LOCATION")
_PARENTINGS = ("ARMATURE", "CHILD_OF")
_ABSOLUTE_SPACES = ("WORLD", "POSE")
_FULL = 0.999
_FOLLOWERS_OF_A_CONTROL_RIG = 8


@dataclass(frozen=True, eq=False)
class Tie:
    """One constraint on one bone."""

    bone: str
    constraint: Constraint
    kind: str
    target: str | None  # the bone that it reads, if that is in the same armature
    drivers: Mapping[str, FCurve]  # of "influence", "mute" and "enabled"

    @property
    def absolute(self) -> bool:
        return self.constraint.owner_space in _ABSOLUTE_SPACES


@dataclass(frozen=True)
class Wiring:
    """How the bones hang together while a clip plays."""

    parents: Mapping[str, str | None]
    followed: Mapping[str, Tie]  # the constraint that stands in for a bone's parent

    def replaced(self, bone: str) -> bool:
        """Whether the bone's own transform is thrown away."""
        return bone in self.followed and self.followed[bone].kind in _COPIES

    def ancestors(self, bone: str) -> Iterator[str]:
        while (parent := self.parents[bone]) is not None:
            bone = parent
            yield bone


class Controls:
    """The constraints and switches of one armature, as they are now."""

    def __init__(self, armature: Object) -> None:
        self.armature = armature
        self.drivers = drivers_of(armature)
        bones = pose_bones_of(armature)
        self.plain = Wiring({e.name: e.parent.name if e.parent else None for e in bones}, {})
        links = (self._link(bone.name, each) for bone in bones for each in bone.constraints)
        self.links = [link for link in links if link.drivers or not link.constraint.mute]

    def influence(self, link: Tie, switches: Mapping[Switch, float]) -> float | None:
        """None where a driver decides it in a way that cannot be foreseen."""
        values = {
            name: driven_value(e, self.armature, switches) for name, e in link.drivers.items()
        }
        influence = values.get("influence", link.constraint.influence)
        if influence == 0 or values.get("mute") or values.get("enabled") == 0:
            return 0.0
        return None if influence is None or None in values.values() else min(max(influence, 0), 1.0)

    def forward_switches(self) -> dict[Switch, float]:
        """The switch values that put limbs in FK and make each part follow its parent."""
        solved = {bone for link in self.links for bone in self._solved(link)}
        unwanted = defaultdict(list)
        for link in self.links:
            if link.drivers and self._leaves_forward_chain(link, solved):
                for switch in self._switches(link):
                    unwanted[switch].append(link)
        chosen = {}
        for switch, links in unwanted.items():
            costs = {
                value: sum(self.influence(link, {switch: value}) or 0.0 for link in links)
                for value in self._ends(switch)
            }
            if len(set(costs.values())) > 1:
                chosen[switch] = min(costs, key=costs.__getitem__)
        return chosen

    def wiring(self, switches: Mapping[Switch, float], keyed: Iterable[str] = ()) -> Wiring:
        """Through the controls, unless the rig has none or `keyed` mostly goes round them."""
        active = [
            link
            for link in self.links
            if link.target not in (None, link.bone) and self._stands_for_parent(link, switches)
        ]
        keyed = set(keyed)
        copying = {link.bone for link in active if link.kind in _COPIES}
        direct = len(copying) < _FOLLOWERS_OF_A_CONTROL_RIG or 2 * len(copying & keyed) > len(keyed)
        cut = copying if direct else keyed
        return self._wire(
            link for link in active if link.kind in _PARENTINGS or link.bone not in cut
        )

    def in_the_way(self, wiring: Wiring, keyed: set[str], root: str | None) -> Iterator[Tie]:
        """The constraints that would take a keyed bone, or what it carries, off its keys."""
        carriers = {above for bone in keyed for above in wiring.ancestors(bone)} - keyed
        body = keyed - {root}

        def on_body(bone: str | None) -> bool:
            return bone is not None and not body.isdisjoint((bone, *wiring.ancestors(bone)))

        for link in self.links:
            if wiring.followed.get(link.bone) is link:
                continue
            if link.bone in keyed:
                overrides = True
            elif link.kind in _SOLVERS:
                chain = set(self._solved(link))
                overrides = not (chain.isdisjoint(keyed) and chain.isdisjoint(carriers))
            elif link.bone in carriers:
                overrides = self._moves_carrier(link, wiring, keyed)
            else:  # a toe that copies a control, which now stays behind
                pinned = link.kind in _COPIES and link.absolute and link.target is not None
                loose = pinned and not link.drivers and not wiring.replaced(link.bone)
                overrides = loose and on_body(link.bone) and not on_body(link.target)
            if overrides:
                yield link

    def depended_on(self, wiring: Wiring, keyed: set[str]) -> set[str]:
        """The bones whose pose shows in that of the keyed ones."""
        line = keyed | {above for bone in keyed for above in wiring.ancestors(bone)}
        local = (link for link in self.links if link.bone in line and not link.absolute)
        return line | {link.target for link in local if link.target is not None}

    def switch_off(self, link: Tie, switches: Mapping[Switch, float]) -> dict[Switch, float]:
        """`switches`, with one more if that is what it takes to turn a driven constraint off."""
        trials = [
            {**switches, switch: value}
            for switch in self._switches(link)
            if switch not in switches
            for value in self._ends(switch)
        ]
        for trial in (dict(switches), *trials):
            if self.influence(link, trial) == 0:
                return trial
        raise refuse(
            "rig-constraint",
            f"the constraint {quote(link.constraint.name)} on bone {quote(link.bone)} would "
            "override the keys, and a driver keeps it from being keyed off",
            "disable the constraint or its driver, or map the part to another bone",
        )

    def _link(self, bone: str, constraint: Constraint) -> Tie:
        aim: object = constraint
        if isinstance(constraint, ArmatureConstraint):
            weighted = (each for each in constraint.targets if each.weight > 0)
            aim = max(weighted, key=lambda each: each.weight, default=None)
        inside = getattr(aim, "target", None) == self.armature
        name = getattr(aim, "subtarget", "") if inside else ""
        path = constraint.path_from_id() if self.drivers else ""
        drivers = {
            prop: self.drivers[f"{path}.{prop}"]
            for prop in ("influence", "mute", "enabled")
            if f"{path}.{prop}" in self.drivers
        }
        target = name if name in self.plain.parents else None
        return Tie(bone, constraint, constraint.type, target, drivers)

    def _switches(self, link: Tie) -> list[Switch]:
        found = (
            each for curve in link.drivers.values() for each in switches_in(curve, self.armature)
        )
        return list(dict.fromkeys(found))

    def _ends(self, switch: Switch) -> list[float]:
        bone: Any = pose_bones_of(self.armature)[switch[0]]  # the stubs lack this call's result
        limits = bone.id_properties_ui(switch[1]).as_dict()
        top = float(limits.get("max", 1))
        return [0.0, top if 0 < top <= 100 else 1.0]

    def _solved(self, link: Tie) -> list[str]:
        if link.kind not in _SOLVERS:
            return []
        chain = [link.bone, *self.plain.ancestors(link.bone)]
        if not getattr(link.constraint, "use_tail", True):
            chain = chain[1:]
        return chain[: cast(KinematicConstraint, link.constraint).chain_count or None]

    def _leaves_forward_chain(self, link: Tie, solved: set[str]) -> bool:
        if link.kind in _SOLVERS or (link.kind in _COPIES and link.target in solved):
            return True
        hinge = link.kind == "COPY_ROTATION" and link.absolute
        tops = (bone for bone, parent in self.plain.parents.items() if parent is None)
        return hinge and link.target in (*self.plain.ancestors(link.bone), *tops)

    def _stands_for_parent(self, link: Tie, switches: Mapping[Switch, float]) -> bool:
        if link.kind in _PARENTINGS:
            fits = self.plain.parents[link.bone] is None
        elif link.kind == "COPY_TRANSFORMS" or (link.kind == "COPY_ROTATION" and link.drivers):
            mix_mode = cast(CopyRotationConstraint, link.constraint).mix_mode
            fits = link.absolute and mix_mode == "REPLACE"
        else:
            return False
        return fits and (self.influence(link, switches) or 0.0) >= _FULL

    def _wire(self, links: Iterable[Tie]) -> Wiring:
        parents = dict(self.plain.parents)
        followed: dict[str, Tie] = {}
        wiring = Wiring(parents, followed)
        for link in links:
            if link.target is not None and link.bone not in wiring.ancestors(link.target):
                parents[link.bone], followed[link.bone] = link.target, link
        return wiring

    def _moves_carrier(self, link: Tie, wiring: Wiring, keyed: set[str]) -> bool:
        if link.kind in ("COPY_SCALE", "LIMIT_SCALE", "MAINTAIN_VOLUME"):
            return False
        if wiring.replaced(link.bone):
            stack = list(pose_bones_of(self.armature)[link.bone].constraints)
            # What comes before the copy is overwritten, and a stretch only follows the joints.
            earlier = stack.index(link.constraint) < stack.index(
                wiring.followed[link.bone].constraint
            )
            if earlier or (link.kind in ("STRETCH_TO", "DAMPED_TRACK") and link.target):
                return False
        if link.kind in _PARENTINGS:
            return link.target is not None or self.plain.parents[link.bone] is not None
        outside = link.target is None and getattr(link.constraint, "target", None) is not None
        return link.absolute or outside or link.target in keyed
