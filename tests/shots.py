"""Small staged scenes, and ways to read back what was rendered."""

from types import SimpleNamespace

import bpy
import numpy as np
from PIL import Image

from c4c_blender.api.performers import frames_played
from c4c_blender.api.staging import ShotSettings, set_up_shot
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.mix import Cue
from c4c_blender.engine.staging.places import find_place
from c4c_blender.engine.staging.setting import Setting
from c4c_blender.engine.timeline.recipes import MoveRecipe
from c4c_blender.scene import compat
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.rigs.reading import read_rig
from c4c_blender.scene.stage.place import build_place
from c4c_blender.timeline import edits


def cue(name, seconds=None, **settings):
    move = find_move(name)
    return Cue(with_settings(move, settings) if settings else move, seconds=seconds)


def staged(*cues, bodies=("person",), size=(160, 90), place="meadow"):
    """The open scene, staged, and each armature with its rig and its action."""
    scene, performers = bpy.context.scene, []
    for armature in map(build_character, bodies):
        action = edits.add(armature, MoveRecipe(cues), 1).focus
        performers.append((armature, SimpleNamespace(rig=read_rig(armature)[0], action=action)))
    scene.frame_start, scene.frame_end = frames_played(scene)
    set_up_shot(scene, ShotSettings(place, size))
    return scene, performers


def add_place(scene, name, framings=()):
    setting = Setting(find_place(name))
    home = bpy.data.collections.new(name.capitalize())
    scene.collection.children.link(home)
    return build_place(scene, setting, setting.area_seen(framings), lambda _: home)


def pixels(path):
    """RGBA, top row first."""
    with Image.open(path) as image:
        return np.asarray(image.convert("RGBA")).astype(int)


def frames_in(folder):
    return {file.name: pixels(file) for file in sorted(folder.glob("*.png"))}


def blenders_frames(scene, folder):
    """What Blender's own Render Animation gives."""
    before = scene.render.filepath
    scene.render.filepath = f"{folder}/"
    bpy.ops.render.render(animation=True, scene=scene.name)
    scene.render.filepath = before
    return frames_in(folder)


def share_wrong(ours, theirs, levels=8):
    return float((np.abs(ours - theirs).max(axis=-1) > levels).mean())


def assert_same_picture(ours, theirs):
    """The limits that the manual gives for the rasteriser."""
    assert np.abs(ours - theirs)[..., :3].mean() < 2
    assert share_wrong(ours, theirs, 64) < 0.01


def decoded(video, folder):
    """The frames of a video, and its frame rate."""
    scene = bpy.data.scenes.new("Player")
    strip = compat.strips_of(scene.sequence_editor_create()).new_movie("video", str(video), 1, 1)
    clip = bpy.data.movieclips.load(str(video))
    scene.render.resolution_x, scene.render.resolution_y = clip.size
    scene.frame_end, scene.view_settings.view_transform = clip.frame_duration, "Standard"
    scene.render.dither_intensity = 0
    return list(blenders_frames(scene, folder).values()), strip.fps
