"""Cartoons in an open file, and what Blender plays in them."""

import bpy
import numpy as np

from c4c_blender.api.cartoons import CartoonSettings, import_cartoon, scene_made_from
from c4c_blender.scene.compat import fcurves
from c4c_blender.timeline.stored import entries_of

JOINTS = ("hips", "head", "hand.L", "hand.R", "foot.L", "foot.R")


def build(folder, text, name="script.txt", **settings):
    """Builds the script, or updates the scene that was built from it, and shows that scene."""
    (folder / name).write_text(text, encoding="utf-8")
    into = scene_made_from(folder / name)
    settings = settings if into else {"size": (160, 90), **settings}
    built = import_cartoon(folder / name, CartoonSettings(**settings), into)
    bpy.context.window_manager.windows[0].scene = built.scene
    return built


def motion(armature, frames, names=JOINTS):
    """The joints in the world, as (frames, joints, 3)."""
    scene, found = armature.users_scene[0], []
    bare = bpy.data.scenes.new("Bare")  # with no skin to deform
    bare.collection.objects.link(armature)
    for frame in frames or range(scene.frame_start, scene.frame_end + 1):
        bare.frame_set(frame)
        posed = armature.evaluated_get(bare.view_layers[0].depsgraph)
        found.append([posed.matrix_world @ posed.pose.bones[name].head for name in names])
    bpy.data.scenes.remove(bare)
    return np.array(found)


def entry(armature, title):
    return next(each for each in entries_of(armature) if title in each.recipe.title)


def strip_of(armature, action):
    tracks = armature.animation_data.nla_tracks
    return next(strip for track in tracks for strip in track.strips if strip.action == action)


def shift_root(action, metres):
    """Edits keys by hand, so that the body is this far off along each axis."""
    for curve in fcurves(action):
        if curve.data_path == 'pose.bones["root"].location':
            for key in curve.keyframe_points:
                key.co.y += metres
            curve.update()


def shown(scene, frame):
    scene.frame_set(frame)
    return {
        obj.name for obj in scene.objects if obj.type in ("MESH", "FONT") and not obj.hide_render
    }


def captions(scene, frame):
    return {
        scene.objects[name]["text"] for name in shown(scene, frame) if "text" in scene.objects[name]
    }
