"""What Blender makes of an armature: its joints and its skin, in the world."""

import math

import numpy as np


def go_to(bpy, frame):
    bpy.context.scene.frame_set(math.floor(frame), subframe=frame % 1)


def joints(bpy, armature, frames, names=None):
    """Each bone's head over the frames, as {name: (frames, 3)}."""
    paths = {name: [] for name in names or armature.pose.bones.keys()}
    for frame in frames:
        go_to(bpy, frame)
        for name, path in paths.items():
            path.append(armature.matrix_world @ armature.pose.bones[name].head)
    return {name: np.array(path) for name, path in paths.items()}


def vertices(bpy, armature, frame):
    go_to(bpy, frame)
    points = []
    for child in armature.children_recursive:
        if child.type == "MESH":
            shown = child.evaluated_get(bpy.context.evaluated_depsgraph_get())
            local = np.empty(3 * len(shown.data.vertices), np.float32)
            shown.data.vertices.foreach_get("co", local)
            matrix = np.array(shown.matrix_world)
            points.append(local.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(points)


def travel(path):
    return np.linalg.norm(path - path[0], axis=1).max()
