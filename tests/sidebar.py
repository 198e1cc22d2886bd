"""Using the add-on as its sidebar does, and seeing what comes of it."""

import wave

import bpy
import numpy as np
from evaluated import joints
from one_bake import bake
from playing import named

from c4c_blender.engine.playback.mix import Cue
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.compat import fcurves, frames_of, strips_of
from c4c_blender.ui import deferred, state
from c4c_blender.ui.moves import following, settings

WIGGLE = """\
name: "Zoë's \\"wiggle\\""
settings: size = 10, side = 0
  size range: 0 to 40
  side choices: left = 0, right = 1
when it starts
  glide head (size * (1 - 2*side)) over 0.5 s
  wait 0.25 s
"""


def baked(*moves, body="person"):
    """A new character with each (frame, move) or (frame, move, arguments) baked onto it."""
    bpy.ops.c4c.add_character(body=body)
    for frame, move, *arguments in moves:
        bake_at(frame, move, **dict(*arguments))
    return bpy.context.view_layer.objects.active


def bake_at(frame, move, **arguments):
    bpy.context.scene.frame_set(frame)
    assert bpy.ops.c4c.bake_move(move=move, **arguments) == {"FINISHED"}


def listed():
    return [(each.recipe.slug, each.start, each.muted) for each in state.timeline_of(bpy.context)]


def widgets():
    return bpy.context.scene.c4c


def settle():
    """Does what Blender's timers would."""
    while deferred.work():
        pass


def let_go():
    """Does what Blender would once a strip has been dropped in the NLA editor."""
    bpy.context.view_layer.update()
    assert bpy.app.timers.is_registered(following.follow)
    following.follow()
    following.cancel()


def rows():
    return [each.recipe.title for each in state.rows_of(bpy.context)]


def captions_on(frame):
    bpy.context.scene.frame_set(frame)
    shown = (obj for obj in bpy.context.scene.objects if not obj.hide_render)
    return [obj["text"] for obj in shown if "text" in obj]


def write_tone(path, seconds=0.5):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((9000 * np.sin(np.arange(8000 * seconds) / 3)).astype("<i2").tobytes())
    return str(path)


def sounds():
    editor = bpy.context.scene.sequence_editor
    return [(each.name, frames_of(each)[0]) for each in strips_of(editor)] if editor else []


def set_widget(name_of, value):
    """Sets a property that is made on request."""
    name_of()
    settle()
    setattr(widgets(), name_of(), value)


def skeleton(armature, frames):
    for mesh in armature.children:  # evaluating the skin is most of a frame's cost
        mesh.hide_viewport = True
    found = np.stack(list(joints(bpy, armature, frames).values()), axis=1)
    for mesh in armature.children:
        mesh.hide_viewport = False
    return found


def expected(cues, frames, body="person", start=1, **arguments):
    """The joints of one plain bake of the cues, on a character that is then removed."""
    before = {*bpy.data.objects, *bpy.data.actions}
    armature = build_character(body)
    bake(armature, cues, start_frame=start, **arguments)
    found = skeleton(armature, frames)
    bpy.data.batch_remove({*bpy.data.objects, *bpy.data.actions} - before)
    return found


def edit_a_key(action):
    """Returns a function that tells whether an action holds the edit."""
    curve = next(each for each in fcurves(action) if len(each.keyframe_points) > 2)
    curve.keyframe_points[1].co.y = 0.123456
    return lambda action: any(
        abs(key.co.y - 0.123456) < 1e-7 for each in fcurves(action) for key in each.keyframe_points
    )


def contents():
    """All that a failed operator must leave as it was."""
    kinds = ("objects", "meshes", "materials", "armatures", "actions", "texts", "scenes")
    animated = [obj.animation_data for obj in bpy.data.objects if obj.animation_data]
    return (
        {kind: getattr(bpy.data, kind).keys() for kind in kinds},
        [tuple(key.co) for a in bpy.data.actions for c in fcurves(a) for key in c.keyframe_points],
        [action.get("c4c_recipe") for action in bpy.data.actions],
        [(data.action, [strip_places(track) for track in data.nla_tracks]) for data in animated],
        bpy.context.view_layer.objects.active,
        list(bpy.context.view_layer.objects.selected),
        bpy.context.mode,
    )


def strip_places(track):
    return [(strip.action.name, strip.frame_start, strip.frame_end) for strip in track.strips]


def cue(slug, frame, **arguments):
    return Cue(named(slug), start=(frame - 1) / 24, **arguments)


def assert_plays(armature, cues, last=130, **arguments):
    """Whichever move is selected, and so is the active action."""
    frames = range(-3, last, 2)
    wanted = expected(cues, frames, seconds=last / 24, **arguments)
    for row in (widgets().row, *range(len(listed()))):
        widgets().row = row
        assert np.abs(skeleton(armature, frames) - wanted).max() < 2e-5


def choose(slug):
    widgets().row = [each[0] for each in listed()].index(slug)


def set_setting(name, value):
    setting = next(s for s in state.cue_of(bpy.context).move.program.settings if s.name == name)
    set_widget(lambda: settings.setting_widget(setting), value)
