"""Fingers in game files, and beside a rig's own clips."""

import numpy as np
import pytest
from evaluated import joints
from made_hands import Handed, with_hands
from output.exporting import Imported, game_clip, moments_of

from c4c_blender.output.export.write import write_game_file
from c4c_blender.scene.actions import assign


@pytest.mark.parametrize("suffix", [".glb", ".fbx"])
@pytest.mark.parametrize("keys", ["every", "fewest"])
def test_a_game_file_has_each_clips_own_hands(blender, tmp_path, suffix, keys):
    armature = Handed(with_hands(), naming="mixamo", transformed=False).armature
    clips = [game_clip(armature, move, keys=keys) for move in ("punch", "nod", "point")]
    times = np.array([0, 4, 8]) / 24
    originals = [moments_of(armature, clip, times) for clip in clips]
    write_game_file(armature, tmp_path / f"hands{suffix}", clips)
    imported = Imported(tmp_path / f"hands{suffix}")
    for clip, moments in zip(clips, originals, strict=True):
        assert imported.worst(clip.name, times, moments).max() < 0.001, clip.name


def test_a_clip_of_the_rigs_own_does_not_leak_into_our_fingers(blender):
    clean, used = (Handed(with_hands(), naming="mixamo") for _ in range(2))
    bone = used.armature.pose.bones[used.made.names["finger a0.R"]]
    bone.rotation_mode, bone.rotation_euler, bone.location = "XYZ", (1, 0.5, 0), (0.1, 0, 0)
    for prop in "rotation_euler", "location":
        bone.keyframe_insert(prop, frame=1)
    theirs = used.armature.animation_data.action
    for handed in clean, used:
        handed.play("set right hand point 1")
    one, other = (joints(blender, handed.armature, [1]) for handed in (clean, used))
    assert max(np.abs(one[name] - other[name]).max() for name in one) < 1e-4 * clean.size
    assign(used.armature, theirs)
    blender.context.scene.frame_set(2)
    assert bone.rotation_euler[:] == pytest.approx((1, 0.5, 0))
