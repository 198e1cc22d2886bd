"""Exports a bake, reads the file back, and measures how far the two are apart."""

import importlib.util
import json
import os
import shutil
import struct
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import bpy
import evaluated
import numpy as np
import pytest
from mathutils.kdtree import KDTree
from one_bake import bake

from c4c_blender.api.export import GameClip
from c4c_blender.engine.body.pose import PoseOptions
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.playback.clock import frame_rate
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.scene import compat
from c4c_blender.scene.actions import assign
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.timing import scene_rate, set_rate

READERS = Path(__file__).parent / "readers"
SAMPLED_VERTICES = 400


def game_clip(armature, move, name=None, start_frame=1, keys="every", **options):
    """Bakes a library move, or the text of one."""
    move = read_move(move) if "\n" in move else find_move(move)
    options = PoseOptions(**{"facing": "keep", **options})
    baked = bake(armature, [Cue(move)], start_frame=start_frame, options=options, keys=keys)
    clip = baked.clip
    return GameClip(baked.action, name or move.slug, clip.seconds, clip.loops, start_frame)


def add_block(bpy, armature, name, bone, skinned=True):
    bpy.ops.mesh.primitive_cube_add(size=0.1, location=armature.data.bones[bone].head_local)
    block = bpy.context.object
    block.name, block.parent = name, armature
    if skinned:
        block.vertex_groups.new(name=bone).add(range(8), 1.0, "REPLACE")
        block.modifiers.new("Armature", "ARMATURE").object = armature
    else:
        block.parent_type, block.parent_bone = "BONE", bone
        block.location = (0.05, 0.1, 0.0)
    return block


def add_shape(mesh, name, offset):
    if mesh.data.shape_keys is None:
        mesh.shape_key_add(name="Basis")
    key = mesh.shape_key_add(name=name, from_mix=False)
    key.value = 0.0
    for point in key.data:
        point.co.y += offset
    return key


def state_of(bpy, armature):
    bpy.context.view_layer.update()
    context, data = bpy.context, armature.animation_data
    kinds = ("objects", "meshes", "armatures", "materials", "scenes", "actions", "shape_keys")
    kinds += ("collections", "images")
    blocks = (each for kind in kinds for each in getattr(bpy.data, kind) if each.library is None)
    return {
        "blocks": {repr(each): each.users for each in blocks},
        "context": (context.scene, context.view_layer, context.mode, context.object),
        "selected": list(context.view_layer.objects.selected),
        "time": (context.scene.frame_current, context.scene.render.fps_base),
        "animation": (data.action, data.use_nla, [track.mute for track in data.nla_tracks]),
        "pose": [np.array(bone.matrix_basis).tolist() for bone in armature.pose.bones],
        "shapes": [key.value for keys in bpy.data.shape_keys for key in keys.key_blocks],
        "modifiers": [each.show_viewport for obj in bpy.data.objects for each in obj.modifiers],
    }


@dataclass
class Moment:
    joints: dict
    skin: np.ndarray
    top: str

    @classmethod
    def at(cls, armature, frame):
        joints = evaluated.joints(bpy, armature, [frame])
        return cls(joints, evaluated.vertices(bpy, armature, frame), armature.data.bones[0].name)

    def apart_from(self, original):
        """The worst joint and the worst vertex, as shares of the character's size."""
        assert self.joints.keys() - original.joints.keys() <= {"root", "body", "neutral_bone"}
        shared = self.joints.keys() & original.joints.keys() - {self.top}  # which only travels
        joint = max(np.linalg.norm(self.joints[name] - original.joints[name]) for name in shared)
        vertex = max(_reach(self.skin, original.skin), _reach(original.skin, self.skin))
        return np.array([joint, vertex]) / np.ptp(original.skin, axis=0).max()


def _reach(points, targets):
    tree = KDTree(len(targets))
    for index, point in enumerate(targets.tolist()):
        tree.insert(point, index)
    tree.balance()
    return max(tree.find(point)[2] for point in points[:: len(points) // SAMPLED_VERTICES + 1])


def moments_of(armature, clip, times):
    """What the bake shows at these times, less the ink hull."""
    hulls = [
        modifier
        for child in armature.children_recursive
        for modifier in child.modifiers
        if modifier.type == "SOLIDIFY" and modifier.use_flip_normals
    ]
    for hull in hulls:
        hull.show_viewport = False
    assign(armature, clip.action)
    fps = float(scene_rate(bpy.context.scene))
    moments = [Moment.at(armature, clip.start_frame + time * fps) for time in times]
    for hull in hulls:
        hull.show_viewport = True
    return moments


class Imported:
    """A game file, in an otherwise empty Blender."""

    def __init__(self, path, fps=24):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.fps = round(fps)  # both importers place keys as if 29.97 were 30
        self.is_fbx = path.suffix == ".fbx"
        if self.is_fbx:
            bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
        else:
            set_rate(bpy.context.scene, frame_rate(self.fps))
            load_rig_file(path)  # the importer, with its fault on scaled armatures mended
        (self.armature,) = (each for each in bpy.data.objects if each.type == "ARMATURE")

    def play(self, name):
        played = [
            owner for owner in (self.armature, *bpy.data.shape_keys) if self._play(owner, name)
        ]
        assert self.armature in played

    def _play(self, owner, name):
        data = owner.animation_data
        if data is None:
            return False
        if self.is_fbx:
            compat.set_action(data, bpy.data.actions[f"{owner.name}|{name}"])
        else:
            strip = data.nla_tracks[name].strips[0]
            data.action = strip.action
            if hasattr(strip, "action_slot"):
                data.action_slot = strip.action_slot
        return True

    def worst(self, name, times, originals):
        """The worst joint and vertex of a clip, against the bake's moments at the same times."""
        self.play(name)
        moments = (Moment.at(self.armature, time * self.fps) for time in times)
        pairs = zip(moments, originals, strict=True)
        return np.max([moment.apart_from(original) for moment, original in pairs], axis=0)


def gltf_tree(path):
    data = path.read_bytes()
    (length,) = struct.unpack_from("<I", data, 12)
    return json.loads(data[20 : 20 + length])


def _need(found, reason):
    if not found:
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


def _run(*command, **options):
    done = subprocess.run(
        [*map(str, command)], capture_output=True, text=True, timeout=120, **options
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def node(script, *arguments):
    _need(shutil.which("node") and (READERS / "node_modules").is_dir(), "needs `make readers`")
    return json.loads(_run("node", READERS / script, *arguments))


def in_ufbx(path, fps=24):
    _need(importlib.util.find_spec("ufbx"), "needs the package ufbx")
    return json.loads(_run(sys.executable, READERS / "play_ufbx.py", path, fps))


def in_godot(path, fps=24):
    """Imported into a new project, with Godot's own settings."""
    _need(shutil.which("godot3-server"), "needs Debian's godot3-server")
    project = path.with_name(f"{path.stem} project")
    project.mkdir()
    shutil.copy(path, project / "model.glb")
    shutil.copy(READERS / "play.gd", project)
    (project / "project.godot").write_text("config_version=4\n")
    (project / "request.json").write_text(json.dumps({"fps": fps}))
    home = {**os.environ, "HOME": str(project / ".home")}
    # The editor imports as it starts, and with no screen it does not quit when asked.
    command, quiet = ["godot3-server", "--editor"], subprocess.DEVNULL
    with subprocess.Popen(command, cwd=project, env=home, stdout=quiet, stderr=quiet) as editor:
        deadline = time.monotonic() + 100
        while time.monotonic() < deadline and not any(
            each.stat().st_size for each in project.glob(".import/model.glb-*.md5")
        ):
            time.sleep(0.1)
        editor.kill()
    _run("godot3-server", "-s", "play.gd", cwd=project, env=home)
    return json.loads((project / "played.json").read_text())


def validator_errors(*paths):
    messages = (each for report in node("validate.js", *paths) for each in report["messages"])
    return [each for each in messages if each["severity"] == 0]
