"""How far one part of a character goes into another, in shares of its height."""

import numpy as np

from c4c_blender.engine.body.rotations import to_matrices
from c4c_blender.engine.cast.caps import Cap
from c4c_blender.engine.cast.shapes import Blob
from c4c_blender.engine.cast.sweeps import Loft

REACHING = ("hand", "forearm", "foot", "shin")


def solids(character):
    """The head and the trunk: each link with the fields of the large parts on it."""
    for part in character.parts:
        shape, link = part.shape, part.bones[-1]
        if link in ("head", "torso") and not (part.mirror or part.skirt or isinstance(shape, Cap)):
            if isinstance(shape, Blob) and shape.size.min() > 0.3 * character.eyes.radius:
                yield link, shape.field
            elif isinstance(shape, Loft) and link == "torso":
                yield link, loft_field(shape)


def loft_field(loft):
    rows = loft.rows[np.argsort(loft.rows[:, 2])]

    def field(points):
        x, y, z = np.moveaxis(points, -1, 0)
        _, middle, _, wide, deep = (np.interp(z, rows[:, 2], each) for each in rows.T)
        across = np.hypot(x / (wide + 1e-6), (y - middle) / (deep + 1e-6))
        ends = np.maximum(rows[0, 2] - z, z - rows[-1, 2])
        return np.maximum((across - 1) * np.minimum(wide, deep), ends)

    return field


def at_rest(pose, name, link):
    """Where the skin of one link would be if another were back in its rest pose."""
    own = pose.rig.links[name]
    skin = own.skin[np.linalg.norm(own.skin - own.joint, axis=1) > 0.5 * own.radius]
    posed = pose.places[name][:, None] + (skin - own.joint) @ to_matrices(pose.turn(name)).swapaxes(
        1, 2
    )
    offsets = (posed - pose.places[link][:, None]) @ to_matrices(pose.turn(link))
    return offsets + pose.rig.links[link].joint, skin


def deepest(pose, character):
    """The worst case, beyond what it is at rest: its depth, the two links and the sample."""
    cases = [(0.0, "", "", 0)]
    for link, field in solids(character):
        for name in pose.rig.named(*REACHING):
            stem = pose.rig.links[name].stem
            is_leg = stem in ("foot", "shin") or (stem == "forearm" and pose.rig.legs == 4)
            if is_leg and link != "head":
                continue  # a leg folds up against the belly, which gives way
            points, skin = at_rest(pose, name, link)
            depths = -field(points).min(axis=1) - max(-field(skin).min(), 0.0)
            cases.append((depths.max() / pose.rig.height, name, link, int(depths.argmax())))
    return max(cases)
