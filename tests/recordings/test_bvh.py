"""BVH files as converters write them, and as they get damaged."""

import json

import numpy as np
import pytest
from bvh_writing import NAMES, Bvh, limbs_on_the_person, misses

from c4c_blender import InputError
from c4c_blender.engine import limits
from c4c_blender.engine.body.capturing.rest_poses import heads_of
from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.playback.mix import Cue, seconds_of
from c4c_blender.scene.recordings.bvh import read_bvh

DIALECTS = {
    **{f"{names or 'no'} names": Bvh(names) for names in (*NAMES, "")},
    "A-pose": Bvh(rest="A"),
    "Z up in metres": Bvh(up="Z", unit=1),
    "rests Y up and moves Z up": Bvh(up="Z", rest_up="Y"),
    "rests Z up and moves Y up": Bvh(rest_up="Z"),
    "far off and facing away": Bvh(facing=180, start=(3, 0, -5)),
    "aslant in the room": Bvh(facing=35),
    "calibrated at 120": Bvh(facing=90, calibrated=1, rate=120),
    "Z up, calibrated facing away": Bvh(up="Z", facing=180, calibrated=1),
    "Z up, calibrated facing aside": Bvh(up="Z", facing=90, calibrated=1),
    "Z up, calibrated aslant": Bvh("lafan", rest="along X", up="Z", facing=135, calibrated=1),
    "calibrated for a second": Bvh(calibrated=30),
    "calibrated for long, in an A": Bvh(calibrated=400, arms_down=45, rate=120, facing=90),
    "no rest pose but its first frames": Bvh("lafan", rest="along X", calibrated=10),
    "NTSC": Bvh(rate=30000 / 1001, seconds=2.002),
    "places on every joint": Bvh(places="whole"),
    "places that add": Bvh(places="added"),
    "twisted thighs": Bvh(rest="twisted"),
    "twisted and calibrated": Bvh(rest="twisted", calibrated=1),
    "no rest pose but its first frame": Bvh("lafan", rest="along X", calibrated=1, facing=90),
    "no rest pose, Z up": Bvh("lafan", rest="along X", up="Z"),
    "no rest pose or names": Bvh("", rest="along X"),
    "under a root": Bvh("bandai", rest="along X", wrapped=True, places="whole", start=(0, 0, -4)),
}


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
def test_every_dialect_gives_the_same_motion(tmp_path, dialect):
    move = find_move(dialect.save(tmp_path / "My Take.bvh"))
    assert (move.name, move.slug, move.warnings) == ("My Take", "my_take", ())
    assert move.program.recording.seconds == pytest.approx(dialect.seconds, abs=1e-6)
    assert ("calibration" in move.description) == bool(dialect.calibrated)
    degrees = misses(move)
    assert np.median(degrees, axis=1).max() < 2
    assert degrees.max() < 10
    foot = limbs_on_the_person(move, 0.1)[1].frames["foot.R"][0]
    assert abs(foot[0]) > np.cos(np.radians(4 / 2))  # flat, and pointing ahead


@pytest.mark.parametrize("up", "YZ")
def test_somebody_who_lies_down_throughout_is_not_stood_up(tmp_path, up):
    move = find_move(Bvh(lying=True, up=up).save(tmp_path / "floor.bvh"))
    pose = limbs_on_the_person(move, 0.1)[1]
    _, along, rise = (pose.joint("head") - pose.joint("hips"))[0]
    assert abs(along) > 2 * abs(rise)


def test_a_still_start_is_kept(tmp_path):
    at_ease = find_move(Bvh(calibrated=30, arms_down=80).save(tmp_path / "at ease.bvh"))
    assert at_ease.program.recording.seconds == pytest.approx(3, abs=1e-3)
    head, _, rows = Bvh(calibrated=1, seconds=0).text().partition("Frames: 2\n")
    timing, rest, pose = rows.splitlines()
    stepped = tmp_path / "stepped.bvh"
    stepped.write_text("\n".join([head + "Frames: 31", timing, *[rest] * 15, *[pose] * 16, ""]))
    assert find_move(str(stepped)).program.recording.seconds == pytest.approx(1, abs=1e-3)


def test_a_cycle_whose_last_frame_was_left_out_keeps_its_pace(tmp_path):
    move = find_move(Bvh(rate=10, seconds=1.9).save(tmp_path / "march.bvh"))
    assert 1.95 < seconds_of(Cue(move), 2) <= 2
    assert misses(move, 1.9).max() < 3


def test_one_frame_is_a_pose_that_is_held(tmp_path):
    move = find_move(Bvh(seconds=0).save(tmp_path / "pose.bvh"))
    ways = limbs_on_the_person(move, 1)[0]
    assert move.program.recording.seconds == 1
    assert np.ptp(ways, axis=1).max() < 1e-6
    assert misses(move)[:, 0].max() < 8


@pytest.mark.every_version
def test_the_joints_are_where_blenders_importer_puts_them(blender, tmp_path):
    path = Bvh("daz", rest="A", facing=40, places="whole", seconds=0.5).save(tmp_path / "a.bvh")
    capture = read_bvh(tmp_path / "a.bvh")
    blender.ops.import_anim.bvh(filepath=path)
    blender.context.scene.frame_set(9)
    bones = blender.context.object.pose.bones
    theirs = np.array([bones[it.name].head for it in capture.skeleton.bones])
    ours = heads_of(capture.skeleton, capture.moves)[8]
    assert ours / np.linalg.norm(ours) == pytest.approx(theirs / np.linalg.norm(theirs), abs=1e-5)


SAVED_AGAIN = {
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "tabs and blank lines": lambda text: text.replace(" ", " \t").replace("\n", "\n\n").encode(),
    "braces on the line": lambda text: text.replace("\n{\n", " { ").lower().encode(),
}


@pytest.mark.parametrize("saved", SAVED_AGAIN.values(), ids=SAVED_AGAIN)
def test_the_way_that_its_text_was_saved_changes_nothing(tmp_path, saved):
    plain = find_move(Bvh().save(tmp_path / "plain.bvh"))
    (tmp_path / "take #2.BVH").write_bytes(saved(Bvh().text()))
    assert find_move(tmp_path / "take #2.BVH").program == plain.program


def with_last_number(word):
    return lambda text: f"{text.rstrip().rpartition(' ')[0]} {word}\n"


DAMAGE = {
    "declares 61 frames and has 51": lambda text: "\n".join(text.splitlines()[:-10]),
    "cut short: this frame has 65 numbers for 66 channels": with_last_number(""),
    "`nan` is not a number": with_last_number("nan"),
    "`1e99` is not a number": with_last_number("1e99"),
    "write decimals with a point": with_last_number("1,5"),
    "a frame cannot last `0` seconds": lambda text: text.replace("0.033333", "0"),
    "ends before its `MOTION`": lambda text: text[:900],
    "is not followed by `Frames:`": lambda text: text[: text.index("Frame Time")],
    "where it needs `JOINT`, `End` or `}`": lambda text: text.replace("}\nMOTION", "MOTION"),
    "where it needs `OFFSET`": lambda text: text.replace("OFFSET", "OFSET", 1),
    "no frames": lambda text: text[: text.index("Frames")] + "Frames: 0\nFrame Time: 0.1\n",
    "not a BVH file": lambda _: "",
    f"the limit is {limits.MAX_RECORDED_SECONDS} s": lambda text: text.replace(": 61", ": 999999"),
}


@pytest.mark.parametrize(("says", "damage"), DAMAGE.items(), ids=list(DAMAGE))
def test_damage_is_named(tmp_path, says, damage):
    (path := tmp_path / "bad.bvh").write_text(damage(Bvh().text()))
    with pytest.raises(InputError) as error:
        find_move(path)
    assert says in str(error.value)
    assert str(error.value).startswith(str(path))


def test_frames_beyond_those_declared_play_with_a_warning(tmp_path):
    (path := tmp_path / "more.bvh").write_text(Bvh().text().replace("Frames: 61", "Frames: 60"))
    move = find_move(path)
    assert [it.code for it in move.warnings] == ["extra-frames"]
    assert move.program.recording.seconds == 2


def test_a_file_over_the_limit_is_not_read(tmp_path):
    with (path := tmp_path / "huge.fbx").open("wb") as file:
        file.truncate(limits.MAX_RECORDING_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 200 MB"):
        find_move(path)


def test_a_skeleton_with_no_limbs_lists_its_bones_and_takes_a_map(tmp_path):
    joints = "".join(
        f"{kind} Link{at} {{ OFFSET 0 1 0 CHANNELS 1 Xrotation "
        for at, kind in enumerate(("ROOT", "JOINT", "JOINT"))
    )
    text = f"HIERARCHY {joints} }}}}}}\nMOTION\nFrames: 2\nFrame Time: 0.5\n0 0 0\n0 20 20\n"
    (path := tmp_path / "lamp.bvh").write_text(text)
    with pytest.raises(InputError, match=r"`Link0`, `Link1`, `Link2`; .* `lamp.map.json`"):
        find_move(path)
    parts = {"hips": ["Link0"], "torso": ["Link1"], "head": ["Link2"]}
    (tmp_path / "lamp.map.json").write_text(json.dumps({"parts": parts, "up": [0, 0, 1]}))
    pose = limbs_on_the_person(find_move(path), 0.5)[1]
    assert np.ptp(pose.joint("head"), axis=0).max() > 0.05
    (tmp_path / "lamp.map.json").write_text(json.dumps({"parts": {"head": ["Lnk2"]}}))
    with pytest.raises(InputError, match=r"lamp.map.json.*did you mean `Link2`"):
        find_move(path)


def test_a_file_that_changes_is_read_again(tmp_path):
    path = tmp_path / "take.bvh"
    lengths = [find_move(Bvh(seconds=it).save(path)).program.recording.seconds for it in (1, 2)]
    assert lengths == [1, 2]
