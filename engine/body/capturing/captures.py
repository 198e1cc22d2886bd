"""From motion as a file has it to a move: finds its rest pose, its up and its parts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...language.program import Move
from ...problems import Problem, refuse, warning
from ...suggest import quote
from ..matching.names import role_of
from ..matching.parts import kind_of_doubt, mapped_bones, missing_parts
from ..rig import Rig, build_rig
from ..rotations import between, norm, to_matrices, unit
from ..skeleton import BoneMap, Skeleton
from .reading import Performance, recorded_move
from .rest_poses import (
    Moves,
    from_pose,
    heads_of,
    levelled,
    matched,
    placed,
    pose_from_motion,
    posed,
    some_of,
    stands,
)

_HELD = 1.0  # seconds, for a pose of one frame
_BRIEF, _FOLLOWING = 3, 8  # frames: of a calibration pose, and of the motion after it
_LONGEST_CALIBRATION = 10.0  # seconds
_WAVERING = 0.02  # of the body's size
_ARMS_OUT = np.sin(np.radians(30))
_LEAP, _SUDDEN = 0.08, 3  # of the body's size; times the steps that follow
_UPRIGHT, _ON_FLOOR = 0.7, 0.12
_SPINE_OF_A_SNAKE = 6
_MOST_LISTED = 60
_AXES = np.vstack([np.eye(3), -np.eye(3)])

Correct = Callable[[Skeleton, Callable[[], BoneMap]], BoneMap]


@dataclass(frozen=True, eq=False)
class Capture:
    skeleton: Skeleton
    moves: Moves
    rate: float
    rig: Rig | None = None  # where a skin, or the user, says how it stands
    warnings: tuple[Problem, ...] = ()

    @classmethod
    def in_world(cls, skeleton: Skeleton, world: Floats, moves: Moves, rate: float) -> Capture:
        """For a bare skeleton that rests at `world`, with moves that are in world space."""
        return cls(placed(skeleton, world), moves, rate)

    @property
    def count(self) -> int:
        return len(next(iter(self.moves.values())))

    def frames(self, wanted: slice | list[int]) -> Capture:
        return replace(self, moves={name: it[wanted] for name, it in self.moves.items()})


def move_of(capture: Capture, name: str, source: str, correct: Correct | None = None) -> Move:
    """Its description says what was found, and its warnings what was guessed."""
    if not all(np.isfinite(it).all() for it in capture.moves.values()):
        says = "the motion holds a value that is not a number"
        raise refuse("damaged", says, "correct its keys, or export it again")
    found, dropped = list[str](), _calibration_frames(capture)
    if capture.rig is None:
        capture, found = _stood(capture, dropped, correct or (lambda _, found: found()))
    assert capture.rig is not None
    rig, capture = capture.rig, capture.frames(slice(dropped, None))
    if correct is None:
        _require_a_body(rig)
    if dropped:
        found.append("its calibration pose is left out")
    timing = (
        f"{capture.count:,} frames at {capture.rate:.5g} a second"
        if capture.count > 1
        else "One pose"
    )
    if capture.count == 1:
        capture = replace(capture.frames([0, 0]), rate=1 / _HELD)
    move = recorded_move(
        Performance(rig, (capture.count - 1) / capture.rate, capture.moves), name, source
    )
    body = f"{len(rig.skeleton.bones)} bones and {rig.legs or 'no'} legs"
    doubts = (
        replace(it, source=source) for it in (*capture.warnings, *([] if correct else _doubts(rig)))
    )
    description = "; ".join([f"{timing}, on {body}", *found]) + "."
    return replace(move, description=description, warnings=tuple(doubts))


def _calibration_frames(capture: Capture) -> int:
    """A rest pose that it starts on and then leaps from, faster than it goes on to move."""
    start = capture.frames(slice(round(_LONGEST_CALIBRATION * capture.rate) + _BRIEF + _FOLLOWING))
    heads = heads_of(capture.skeleton, start.moves)
    size = float(np.ptp(heads[: _BRIEF + _FOLLOWING][-1], axis=0).max())
    steps = norm(np.diff(heads, axis=0)).max(axis=1)
    last_held = int((norm(heads - heads[0]).max(axis=1) > _WAVERING * size).argmax()) - 1
    for at in (it for it in (*range(_BRIEF), last_held) if 0 <= it < len(steps) - 2):
        others = np.delete(steps[: max(at, _BRIEF - 1) + _FOLLOWING], at)
        if steps[at] <= max(_LEAP * size, _SUDDEN * others.max()):
            continue
        # A long one might be a still start: keyed from pose to pose, or standing at ease.
        if at >= _BRIEF and np.median(others[at:]) < 1e-5 * size:
            return 0
        turns = np.array([it[at, :3, :3] for it in capture.moves.values()])
        if np.allclose(turns, turns[0], atol=0.02):
            return at + 1
        pose = _pose_at(capture, at) if capture.rig is None else None
        return (at + 1) * bool(pose and (at < _BRIEF or _has_arms_out(capture.skeleton, pose)))
    return 0


def _has_arms_out(skeleton: Skeleton, pose: Moves) -> bool:
    """As in a T or an A."""
    skeleton = posed(skeleton, pose)
    rig = build_rig(skeleton, matched(skeleton))
    ways = [unit(rig.links[hand].joint - rig.links[arm].joint) for arm, _, hand in rig.free_arms]
    return bool(ways) and all(abs(it[0]) > _ARMS_OUT for it in ways)


def _pose_at(capture: Capture, frame: int) -> Moves | None:
    """That frame's pose, if it would do as a rest pose."""
    pose = levelled(capture.skeleton, {name: it[frame] for name, it in capture.moves.items()})
    skeleton = posed(capture.skeleton, pose)
    moves = from_pose(some_of(capture.moves, frame + 1), pose)
    return pose if stands(skeleton, matched(skeleton), moves) else None


def _stood(capture: Capture, calibration: int, correct: Correct) -> tuple[Capture, list[str]]:
    """With no skin, the file's own rest pose is only one of those that might serve."""
    skeleton, moves, found = capture.skeleton, capture.moves, []
    few = some_of(moves, calibration)
    pose = _pose_at(capture, calibration - 1) if calibration else None
    own = None if pose else matched(skeleton)
    if own and not stands(skeleton, own, few) and (pose := pose_from_motion(skeleton, few)):
        found.append("its rest pose is found from the motion")
    if pose:
        skeleton, moves, own = posed(skeleton, pose), from_pose(moves, pose), None
    rig = build_rig(skeleton, correct(skeleton, lambda: own or matched(skeleton)))
    up, doubts = _up_of(rig, some_of(moves, calibration))
    turn = np.eye(4)
    turn[:3, :3] = to_matrices(between(up, rig.to_armature[:3, 2]))[0]
    moves = {name: turn @ it for name, it in moves.items()}
    return Capture(skeleton, moves, capture.rate, rig, (*capture.warnings, *doubts)), found


def _up_of(rig: Rig, few: Moves) -> tuple[Floats, list[Problem]]:
    """The axis along which the body stands on a floor. Files differ, and may not keep to one."""
    hips = next(it.bones[0] for it in rig.links.values() if it.bones)
    tops = few[hips][:, :3, :3] @ rig.to_rest[:3, 2]
    uprights = (tops / norm(tops)[:, None]) @ _AXES.T > _UPRIGHT
    body = [it.name in mapped_bones(rig.bone_map) for it in rig.skeleton.bones]
    lows = (heads_of(rig.skeleton, few)[:, body] @ _AXES.T).min(axis=1) / rig.height
    grounded = np.abs(lows) < _ON_FLOOR
    # Z is up once a file is read. A BVH is read as Y up, so one that is Z up has its up along -Y.
    usual = np.array([0.0, 0.0, 0.45, 0.0, 0.2, 0.0])
    merits = uprights.mean(axis=0) + grounded.mean(axis=0) + usual
    is_its_own = _AXES @ rig.to_armature[:3, 2] > _UPRIGHT
    merits += 0.5 * (uprights & grounded).any(axis=0) + 0.4 * is_its_own
    best = int(merits.argmax())
    if uprights[:, best].any() or (is_its_own[best] and grounded[:, best].any()):
        return _AXES[best], []
    says = "the performer never stands upright, so the way up is a guess"
    return _AXES[best], [warning("up-axis", says, "if it is wrong, export it with Y up")]


def _require_a_body(rig: Rig) -> None:
    parts, bones = rig.bone_map.parts, rig.skeleton.bones
    spine = [it for part in ("tail", "hips", "torso", "head") for it in parts.get(part, ())]
    has_limbs = any(it.partition(".")[0] in ("leg", "arm", "hand", "wing", "fin") for it in parts)
    is_told = any(len(it.skin) for it in bones) or any(role_of(it) == "head" for it in spine)
    if has_limbs or (is_told and len(spine) >= _SPINE_OF_A_SNAKE):
        return
    names = ", ".join(quote(it.name) for it in bones[:_MOST_LISTED])
    names += f" and {len(bones) - _MOST_LISTED:,} more" * (len(bones) > _MOST_LISTED)
    says = f"its skeleton cannot be matched, as no pair of arms or legs was found among {names}"
    raise refuse("unmatched", says, "name its parts in a bone map")


def _doubts(rig: Rig) -> list[Problem]:
    fix = "if the move looks wrong, name its parts in a bone map"
    doubts = [replace(it, fix=fix) for it in rig.bone_map.doubts if kind_of_doubt(it) != "stance"]
    limbs = [it for it in missing_parts(rig.bone_map) if it.startswith(("leg", "arm"))]
    if (
        rig.legs == 2
        and not rig.is_humanlike
        and not any(len(it.skin) for it in rig.skeleton.bones)
    ):
        says = "with no mesh to go by, this skeleton is taken for an animal on two legs"
        doubts.append(warning("unsure-legs", says, fix))
    if limbs:
        says = f"no bone of the recording was found for {', '.join(map(quote, limbs))}"
        doubts.append(warning("missing-parts", says, fix))
    return doubts
