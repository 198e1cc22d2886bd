"""Plays each clip of an .fbx in ufbx, which is Godot 4's reader, and prints what play.js does.

Usage: python play_ufbx.py FILE FPS. The binding can crash as it frees its objects, so none is
let go, and the process leaves without a shutdown.
"""

import json
import os
import sys

import numpy as np
import ufbx


def matrix_of(transform):
    place, (*axis, w), scale = transform
    cross = np.cross(np.eye(3), axis)
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = place
    return matrix


def play(stack, anim, fps):
    seconds, joints = stack.time_end - stack.time_begin, {}
    for frame in range(int(seconds * fps + 1e-3) + 1):
        world = {None: np.eye(4)}
        for node, parent, bone in zip(nodes, parents, bones, strict=True):  # parents come first
            local = ufbx.evaluate_transform(anim, node, stack.time_begin + frame / fps)
            world[node.typed_id] = world[parent and parent.typed_id] @ matrix_of(local)
            if bone:
                x, y, z = world[node.typed_id][:3, 3]
                joints.setdefault(node.name, []).append([x, -z, y])
    return {"seconds": seconds, "joints": joints}


scene = ufbx.load_file(sys.argv[1])
lists = scene.nodes, scene.anim_stacks
nodes, stacks = map(list, lists)
parents, bones = [node.parent for node in nodes], [node.bone for node in nodes]
anims = [stack.anim for stack in stacks]
clips = {e.name: play(e, anim, float(sys.argv[2])) for e, anim in zip(stacks, anims, strict=True)}
tree = {node.name: above.name for node, above in zip(nodes, parents, strict=True) if above}
print(json.dumps({"clips": clips, "parents": tree}), flush=True)
os._exit(0)
