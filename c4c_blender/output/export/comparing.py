"""Skins the exported model as a game will, and compares it with what Blender evaluates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from bpy.types import ArmatureModifier, Object

from ...engine.arrays import Floats, Ints
from ...engine.problems import Problem, warning
from ...engine.suggest import quote
from ...scene.bulk import read_all
from ...scene.measure import local_points, transformed
from ...scene.surfaces import world_points
from ...scene.typed import bones_of, mesh_data, shape_keys_of
from .clips import GameClip
from .model import GameModel
from .tracks import Take
from .working_copy import WorkingCopy

_MOST_CLIPS, _MOST_VERTICES = 8, 3000
_TOO_FAR = 0.025  # of the character's size
_VISIBLE_SKEW = 0.03


@dataclass(frozen=True, eq=False)
class Sight:
    """Where Blender has each object's vertices, at one of a take's times."""

    take: Take
    row: int
    points: dict[Object, Floats]


def look_at(copy: WorkingCopy, clips: Sequence[GameClip], takes: Sequence[Take]) -> list[Sight]:
    """A few moments of the clips that are likeliest to differ."""
    pairs = [(it, take) for it, take in zip(clips, takes, strict=True) if _is_meant(it, take)]
    pairs.sort(key=lambda pair: (pair[0].is_own, -pair[1].skew.max()))
    sights = []
    copy.skin()
    for clip, take in pairs[:_MOST_CLIPS]:
        copy.play(clip)
        count = len(take.times)
        for row in sorted({count // 3, 2 * count // 3, count - 1, int(take.skew.argmax())}):
            copy.go_to(float(take.frames[row]))
            found = copy.surfaces(copy.meshes).items()
            sights.append(Sight(take, row, {it: world_points(drawn) for it, drawn in found}))
    copy.skin(False)
    return sights


def _is_meant(clip: GameClip, take: Take) -> bool:
    """A squash that was taken out of edited keys is a difference that was asked for."""
    return clip.squashes or take.skew.max() < _VISIBLE_SKEW


def misplaced(model: GameModel, sights: Sequence[Sight], most_weights: int) -> Iterator[Problem]:
    """For each object that is too far from where Blender has it, its worst moment."""
    clouds = (np.concatenate([np.zeros((0, 3)), *sight.points.values()]) for sight in sights)
    size = max((float(np.ptp(it, axis=0).max()) for it in clouds if len(it)), default=0.0)
    if not size:
        return
    moves = [_bone_moves(model, sight) for sight in sights]
    for original in (it for it in sights[0].points if it.name in model.meshes):
        skin = _Skin(model, original.name, most_weights)
        pairs = zip(sights, moves, strict=True)
        gaps = [skin.gap(sight, sight.points[original], bones) / size for sight, bones in pairs]
        if max(gaps) > _TOO_FAR:
            worst = sights[int(np.argmax(gaps))]
            when = f"{quote(worst.take.name)} at {worst.take.times[worst.row]:.2f} s"
            says = f"in {when}, {quote(original.name)} is {max(gaps):.1%} of the character's size"
            says += " from where Blender shows it"
            yield warning("out-of-place", says, _fix(original, worst, skin.drops_weights))


def _bone_moves(model: GameModel, sight: Sight) -> dict[str | None, Floats]:
    """From the armature's space at rest to the world."""
    take, row, rests = sight.take, sight.row, model.skeleton.rests
    world: dict[str | None, Floats] = {None: take.armature.matrix_at(row)}
    for name, parent in model.parents.items():
        world[name] = world[parent] @ take.bones[name].matrix_at(row)
    return {name: it @ np.linalg.inv(rests[name]) if name else it for name, it in world.items()}


class _Skin:
    """Some of the vertices of one exported mesh."""

    def __init__(self, model: GameModel, name: str, most_weights: int) -> None:
        mesh, self._name = model.meshes[name], name
        points = local_points(mesh)
        self._count = len(points)
        self._rows: Ints = np.arange(0, len(points), len(points) // _MOST_VERTICES + 1)
        self._rest = points[self._rows]
        blocks = keys.key_blocks[1:] if (keys := shape_keys_of(mesh)) else ()
        self._shapes = {it.name: read_all(it.data, "co", 3)[self._rows] for it in blocks}
        self._place: Floats
        bone, self._place = model.sockets.get(name, (None, np.eye(4)))
        self._bones: list[str | None] = [bone, *(group.name for group in mesh.vertex_groups)]
        weights, vertices = np.zeros((len(self._rows), len(self._bones))), mesh_data(mesh).vertices
        for number, row in enumerate(self._rows.tolist() if mesh.vertex_groups else ()):
            for each in vertices[row].groups:
                weights[number, 1 + each.group] = each.weight
        dropped = np.argsort(np.argsort(-weights, axis=1), axis=1) >= most_weights
        self.drops_weights = bool((weights * dropped).max() > 0.02)
        weights[dropped] = 0
        weights[:, 0] = weights.sum(axis=1) == 0
        self._weights = weights / weights.sum(axis=1, keepdims=True)

    def gap(self, sight: Sight, wanted: Floats, moves: dict[str | None, Floats]) -> float:
        values = sight.take.shapes.get(self._name, {})
        shifts = (values[name][sight.row] * (it - self._rest) for name, it in self._shapes.items())
        rest = transformed(self._rest + sum(shifts), self._place)
        blended = self._weights @ np.array([moves[it][:3].ravel() for it in self._bones])
        matrices = blended.reshape(-1, 3, 4)
        points = np.einsum("vij,vj->vi", matrices[..., :3], rest) + matrices[..., 3]
        if len(wanted) == self._count:
            return float(np.linalg.norm(points - wanted[self._rows], axis=1).max())
        if not len(wanted):
            return 0.0
        # A modifier has changed the count, so only the boxes round the two can be compared.
        ends = (points.min(axis=0) - wanted.min(axis=0), points.max(axis=0) - wanted.max(axis=0))
        return float(np.abs(ends).max())


def _fix(thing: Object, sight: Sight, drops_weights: bool) -> str:
    shown = [each for each in thing.modifiers if each.show_render]
    skins = [each for each in shown if isinstance(each, ArmatureModifier) and each.object]
    if any(each.use_deform_preserve_volume for each in skins):
        return "a game has no Preserve Volume, so switch it off to see what the game will"
    if drops_weights:
        return "a .glb keeps four bones for a vertex, so use Weights > Limit Total"
    if later := shown[shown.index(skins[0]) + 1 :] if skins else shown:
        return f"a game cannot run the modifier {quote(later[0].name)} as it moves, so apply it"
    if thing.constraints:
        return (
            f"a game has no constraint {quote(thing.constraints[0].name)}, so parent it to a bone"
        )
    bones = (bone for each in skins if each.object for bone in bones_of(each.object))
    if any(bone.bbone_segments > 1 for bone in bones):
        return "a game has no bendy bones, so use more plain ones"
    if sight.take.skew[sight.row] > _VISIBLE_SKEW:
        return "a game cannot skew a bone as this squash does, and `--no-squash` leaves it out"
    return "a game moves it by bone weights and shape keys alone, so let those do the work"
