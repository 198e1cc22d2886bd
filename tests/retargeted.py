"""Bakes a recording, and measures what Blender then plays against its performer."""

import numpy as np
from evaluated import joints, vertices

from c4c_blender.engine.body.pose import PoseOptions
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.timeline.recipes import MoveRecipe

LIMBS = [
    (upper + side, lower + side)
    for upper, lower in (("arm", "forearm"), ("forearm", "hand"), ("leg", "shin"), ("shin", "foot"))
    for side in (".L", ".R")
]


class Shown:
    """An armature's joints on some frames, by the parts that they play."""

    def __init__(self, bpy, armature, frames):
        from c4c_blender.scene.rigs.reading import read_rig

        self.armature, self.frames, self._bpy = armature, list(frames), bpy
        self.rig = read_rig(armature)[0]
        self.height = self.rig.height * armature.matrix_world.to_scale()[0]
        bones = {part: names[0] for part, names in self.rig.bone_map.parts.items() if names}
        hidden = [it for it in armature.children_recursive if not it.hide_viewport]
        for each in hidden:  # skinning is most of the cost
            each.hide_viewport = True
        paths = joints(bpy, armature, self.frames, set(bones.values()))
        for each in hidden:
            each.hide_viewport = False
        self.at = {part: paths[bone] for part, bone in bones.items()}

    @property
    def across(self):
        """The line of the hips, as x + iy."""
        return (self.at["leg.L"] - self.at["leg.R"]) @ (1, 1j, 0)

    def lowest(self, step=6):
        """Of its skin, as a share of its height."""
        for modifier in (it for each in self.armature.children for it in each.modifiers):
            modifier.show_viewport = modifier.type != "SOLIDIFY"  # the ink
        skins = (vertices(self._bpy, self.armature, it) for it in self.frames[::step])
        return min(it[:, 2].min() for it in skins) / self.height

    def largest_step(self, *parts):
        steps = (np.linalg.norm(np.diff(self.at[it], axis=0), axis=1) for it in parts or self.at)
        return max(it.max() for it in steps) / self.height


def baked(bpy, armature, *cues, **options):
    from c4c_blender.timeline.edits import add_clips

    cues = tuple(it if isinstance(it, Cue) else Cue(it) for it in cues)
    recipe = MoveRecipe(cues, PoseOptions(**{"facing": "keep", **options}))
    action = add_clips(armature, [recipe], alone=True).baked[0]
    first, last = action.frame_range
    shown = Shown(bpy, armature, range(round(first), int(last + 1e-3) + 1))
    shown.length = last - first
    return shown


def limb_errors(source, target, turned=True):
    """In degrees, for each limb and frame, once the two are `turned` to face the same way."""
    count = min(len(source.frames), len(target.frames))
    turn = np.sum(target.across[:count] * source.across[:count].conj()) if turned else 1
    errors = []
    for upper, lower in LIMBS:
        theirs, ours = ((it.at[lower] - it.at[upper])[:count] for it in (source, target))
        flat = theirs @ (1, 1j, 0) * turn / abs(turn)
        theirs = np.column_stack([flat.real, flat.imag, theirs[:, 2]])
        cosines = (theirs * ours).sum(axis=1) / np.prod(np.linalg.norm([theirs, ours], axis=2), 0)
        errors.append(np.degrees(np.arccos(np.clip(cosines, -1, 1))))
    return np.array(errors)


def slides(source, target, feet=("foot.L", "foot.R"), fps=24):
    """How far the target's ankle strays, over its height, each time that the source's is still."""
    found, count = [], min(len(source.frames), len(target.frames))
    for foot in feet:
        path = source.at[foot][:count] / source.height
        speed = np.linalg.norm(np.gradient(path, axis=0), axis=1) * fps
        still = (speed < 0.06) & (path[:, 2] < path[:, 2].min() + 0.03)
        for first, stop in np.flatnonzero(np.diff(still, prepend=False, append=False)).reshape(
            -1, 2
        ):
            if (
                stop - first > 3
                and np.linalg.norm(path[first:stop] - path[first], axis=1).max() < 0.01
            ):
                own = target.at[foot][first:stop]
                found.append(np.linalg.norm(own - own[0], axis=1).max() / target.height)
    return found
