"""Small staged scenes, and ways to read back what was rendered."""

import bpy
import numpy as np
from PIL import Image

from c4c_blender.api.baking import bake
from c4c_blender.api.shots import frames_of, stage_shot
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.mix import Cue, chain
from c4c_blender.scene import compat
from c4c_blender.scene.cast.building import build_character


def cue(name, seconds=None, **settings):
    move = find_move(name)
    return Cue(with_settings(move, settings) if settings else move, seconds=seconds)


def staged(*cues, bodies=("person",), size=(160, 90), place="meadow"):
    """The open scene, staged, and its performers."""
    scene, cues = bpy.context.scene, chain(cues)
    armatures = [build_character(body) for body in bodies]
    performers = [(armature, bake(armature, cues)) for armature in armatures]
    scene.frame_end = frames_of(performers[0][1], scene)[-1]
    stage_shot(scene, performers, cues, place, size)
    return scene, performers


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


def decoded(video, folder):
    """The frames of a video, and its frame rate."""
    scene = bpy.data.scenes.new("Player")
    strip = compat.strips_of(scene.sequence_editor_create()).new_movie("video", str(video), 1, 1)
    clip = bpy.data.movieclips.load(str(video))
    scene.render.resolution_x, scene.render.resolution_y = clip.size
    scene.frame_end, scene.view_settings.view_transform = clip.frame_duration, "Standard"
    scene.render.dither_intensity = 0
    return list(blenders_frames(scene, folder).values()), strip.fps
