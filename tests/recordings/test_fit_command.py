"""`c4c fit`, and what Blender plays of its result."""

import json

import numpy as np
import pytest
from evaluated import joints
from recorded_takes import take

import c4c_blender
from c4c_blender.engine.language.text.printing import to_text

LIMBS = [
    (upper + side, lower + side)
    for upper, lower in (("arm", "forearm"), ("forearm", "hand"), ("leg", "shin"), ("shin", "foot"))
    for side in (".L", ".R")
]


@pytest.fixture
def saved(tmp_path):
    (path := tmp_path / "take.json").write_text(to_text(take("walk", seconds=3)))
    return path


def limbs_of(bpy, rig_file, move, frames):
    from c4c_blender.scene.rigs.files import load_rig_file
    from c4c_blender.scene.rigs.reading import read_rig

    bpy.ops.wm.read_homefile(use_empty=True)
    armature = load_rig_file(str(rig_file))
    bones = {
        part: names[0] for part, names in read_rig(armature)[0].bone_map.parts.items() if names
    }
    c4c_blender.bake(armature, str(move))
    for mesh in armature.children_recursive:  # skinning is most of the cost
        mesh.hide_viewport = True
    paths = joints(bpy, armature, frames, set(bones.values()))
    spans = np.array([paths[bones[lower]] - paths[bones[upper]] for upper, lower in LIMBS])
    return spans / np.linalg.norm(spans, axis=2, keepdims=True)


def test_a_capture_and_its_blocks_play_alike_on_a_human_rig(c4c, blender, shared, tmp_path):
    capture, out = shared / "motion" / "cmu_jumping_jacks.bvh", tmp_path / "jacks.json"
    told = json.loads(c4c("fit", capture, "-o", out, "--json").stdout)
    assert told["blocks"] <= 60
    rig = shared / "rigs" / "m2m_human_male.glb"
    theirs, ours = (limbs_of(blender, rig, it, range(1, 100)) for it in (capture, out))
    errors = np.degrees(np.arccos(np.clip((theirs * ours).sum(axis=2), -1, 1)))
    assert errors.mean() < 8
    assert told["degrees"]["mean"] == pytest.approx(errors.mean(), abs=1)
    assert told["degrees"]["p95"] == pytest.approx(np.percentile(errors, 95), abs=2)


def test_it_writes_a_move_like_any_other(c4c, saved):
    out = saved.with_name("walk.json")
    said = c4c("fit", saved, "--set", "loop=best", "-o", out).stdout
    assert "blocks for a loop of 0.8" in said
    assert "95th percentile" in said
    assert not c4c("check", out).stderr
    assert "set speed" in c4c("show", out).stdout


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (("walk", "-o", "new.json"), "already a program of blocks"),
        (("take.json", "-o", "new.txt"), "end it with .json"),
        (("take.json", "-o", "take.json"), "take.json"),
        (("take.json", "-o", "new.json", "--blocks", "0"), "whole number"),
    ],
)
def test_bad_input_writes_nothing(c4c, saved, arguments, says):
    before = saved.read_bytes()
    assert says in c4c("fit", *arguments, cwd=saved.parent, status=2).stderr
    assert [*saved.parent.iterdir()] == [saved]
    assert saved.read_bytes() == before
