"""`c4c plan`, and the command on scenes that were saved."""

import json

import numpy as np
import pytest
from cartoons import EXAMPLES, tone, write_wav
from output.exporting import gltf_tree
from shots import blenders_frames, frames_in, share_wrong

from c4c_blender.timeline.stored import entries_of

SCRIPT = """Cast: Ann, Rex (dog)
Ann: (happy) Hello there.
[Rex walks to Ann]
[Ann sits on a chair]
Rex: What a day it has been.
[Ann jumps]
[Ann juggles]
"""
SMALL = ("--size", "96x54", "--fps", "4")


def test_the_plan_says_how_each_line_was_read(c4c, tmp_path):
    (tmp_path / "s.txt").write_text(SCRIPT)
    plan = json.loads(c4c("plan", "s.txt", "--json", cwd=tmp_path).stdout)
    assert plan["cast"] == [{"name": "Ann", "body": "person"}, {"name": "Rex", "body": "dog"}]
    told = [(e["line"], e["op"], *e["who"], e.get("text") or e.get("move")) for e in plan["events"]]
    assert told[1:] == [
        (2, "say", "Ann", "Hello there."),
        (2, "mood", "Ann", None),
        (3, "walk", "Rex", None),
        (4, "does", "Ann", "take_seat"),
        (5, "say", "Rex", "What a day it has been."),
        (6, "does", "Ann", "rise"),
        (6, "does", "Ann", "jump"),
    ]
    rise, jump = plan["events"][-2:]
    assert rise["end"] == pytest.approx(jump["start"]) and jump["end"] < plan["seconds"]
    assert [(each["line"], each["code"]) for each in plan["warnings"]] == [(7, "unknown-direction")]
    done = c4c("plan", "s.txt", cwd=tmp_path)
    assert "move: take_seat, on: chair" in done.stdout and "s.txt:7:" in done.stderr


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_the_plans_times_are_the_bakes(c4c, blender, tmp_path, example):
    plan = json.loads(c4c("plan", example, "--json").stdout)
    c4c("bake", example, "-o", tmp_path / "a.blend")
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert blender.context.scene.frame_end == np.ceil(24 * plan["seconds"] - 1e-6)
    for event in (each for each in plan["events"] if each["op"] in ("say", "does")):
        starts = [each.time(24) for each in entries_of(blender.data.objects[event["who"][0]])]
        assert min(abs(start - event["start"]) for start in starts) < 1e-5


def test_the_plan_times_a_wav_and_says_what_it_could_not_open(c4c, tmp_path):
    write_wav(tmp_path / "a.wav", tone(3, [(0, 3)]))
    (tmp_path / "b.mp3").write_bytes(b"ID3")
    (tmp_path / "s.txt").write_text("Ann: (a.wav) Hm.\nAnn: (b.mp3) Hm.")
    done = c4c("plan", "s.txt", "--json", cwd=tmp_path)
    line = next(each for each in json.loads(done.stdout)["events"] if each["op"] == "say")
    assert line["end"] - line["start"] == pytest.approx(3)
    assert done.stderr.startswith("s.txt:2:1: note: the line with b.mp3")


@pytest.mark.every_version
def test_a_saved_scene_renders_as_it_is_and_again_only_where_it_changed(c4c, blender, tmp_path):
    (tmp_path / "s.txt").write_text(SCRIPT)
    c4c("bake", "s.txt", "-o", "s.blend", *SMALL, cwd=tmp_path)
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "s.blend"))
    blender.data.objects["Meadow sky"].hide_render = True
    blender.ops.wm.save_mainfile()
    saved = (tmp_path / "s.blend").read_bytes()
    c4c("render", "s.blend", "-o", "f/", cwd=tmp_path)
    assert (tmp_path / "s.blend").read_bytes() == saved
    ours, theirs = frames_in(tmp_path / "f"), blenders_frames(blender.context.scene, tmp_path / "b")
    assert max(share_wrong(ours[name], theirs[name]) for name in theirs) <= 0.001

    written = {file.name: file.stat().st_mtime_ns for file in (tmp_path / "f").glob("*.png")}
    (tmp_path / "s.txt").write_text(SCRIPT.replace("a day", "a way"))
    c4c("bake", "s.txt", "-o", "s.blend", "--update", cwd=tmp_path)
    c4c("render", "s.blend", "-o", "f/", cwd=tmp_path)
    redrawn = {n for n, time in written.items() if (tmp_path / "f" / n).stat().st_mtime_ns != time}
    now = frames_in(tmp_path / "f")
    assert redrawn == {name for name in ours if not np.array_equal(ours[name], now[name])}
    assert 4 <= len(redrawn) <= 8
    assert "a way" in (tmp_path / "f" / "captions.srt").read_text()


def test_a_longer_word_leaves_the_frames_before_its_line(c4c, tmp_path):
    (tmp_path / "s.txt").write_text(SCRIPT)
    c4c("render", "s.txt", "-o", "f/", *SMALL, cwd=tmp_path)
    written = [file.stat().st_mtime_ns for file in sorted((tmp_path / "f").glob("*.png"))]
    (tmp_path / "s.txt").write_text(SCRIPT.replace("a day", "an extraordinary day"))
    c4c("render", "s.txt", "-o", "f/", *SMALL, cwd=tmp_path)
    again = [file.stat().st_mtime_ns for file in sorted((tmp_path / "f").glob("*.png"))]
    assert written[:16] == again[:16] and len(again) > len(written)


def test_a_rendered_scene_has_timelines_to_export(c4c, blender, tmp_path):
    import c4c_blender

    c4c(
        "render",
        "hop",
        "nod",
        "--frames",
        "1",
        "-o",
        "a.png",
        "--blend",
        "a.blend",
        *SMALL,
        cwd=tmp_path,
    )
    c4c("render", "a.blend", "--sprites", "--size", "16x16", "-o", "sheet.png", cwd=tmp_path)
    tags = json.loads((tmp_path / "sheet.json").read_text())["meta"]["frameTags"]
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    c4c_blender.export(blender.data.objects["Person"], tmp_path / "a.glb")
    assert [each["name"] for each in (*tags, *gltf_tree(tmp_path / "a.glb")["animations"])] == [
        "hop_nod"
    ] * 2


def test_sprites_are_drawn_of_the_chosen_one_of_a_saved_cast(c4c, tmp_path):
    (tmp_path / "s.txt").write_text("Ann: Hi.\nBo: Yo.\n[Bo hops]")
    c4c("bake", "s.txt", "-o", "s.blend", *SMALL, cwd=tmp_path)
    command = ("render", "s.blend", "--sprites", "--size", "16x16", "-o", "sheet.png")
    assert "Ann, Bo" in c4c(*command, status=2, cwd=tmp_path).stderr
    c4c(*command, "--armature", "Bo", cwd=tmp_path)
    tags = json.loads((tmp_path / "sheet.json").read_text())["meta"]["frameTags"]
    assert "hop" in [each["name"] for each in tags]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["none.blend", "-o", "a.mp4"], "no such file"),
        (["text.blend", "-o", "a.mp4"], "cannot read"),
        (["empty.blend", "-o", "a.mp4"], "no camera"),
        (["empty.blend", "--body", "dog", "-o", "a.mp4"], "is for moves"),
        (["empty.blend", "--fps", "30", "-o", "a.mp4"], "its own rate"),
        (["empty.blend", "--blend", "empty.blend", "-o", "a.mp4"], "overwrite this input"),
    ],
)
def test_a_scene_that_cannot_be_rendered_is_refused(c4c, blender, tmp_path, arguments, says):
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "empty.blend"))
    (tmp_path / "text.blend").write_text("mine")
    assert says in c4c("render", *arguments, status=2, cwd=tmp_path).stderr
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("body", ["person", "dog"])
def test_a_chain_is_as_long_in_a_game_file_as_in_a_blend(c4c, blender, tmp_path, body):
    (tmp_path / "m.txt").write_text("when it starts\n  glide head 9 over (0.25*legs) s")
    for name in ("a.blend", "a.glb"):
        c4c(
            "bake",
            "m.txt",
            "flinch",
            "--layer",
            "nod",
            "--chain",
            "--body",
            body,
            "-o",
            name,
            cwd=tmp_path,
        )
    blender.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    first, last = blender.context.object.animation_data.action.frame_range
    tree = gltf_tree(tmp_path / "a.glb")
    ends = [
        tree["accessors"][each["input"]]["max"][0] for each in tree["animations"][0]["samplers"]
    ]
    assert max(ends) == pytest.approx((last - first) / 24, abs=1e-5)
    assert max(ends) >= {"person": 0.9, "dog": 1.4}[body] - 1e-5


def test_fewest_keys_thin_out_a_game_file(c4c, tmp_path):
    counts = []
    for keys in ("every", "fewest"):
        c4c("bake", "groove", "--seconds", "5", "--keys", keys, "-o", "a.glb", cwd=tmp_path)
        tree = gltf_tree(tmp_path / "a.glb")
        counts.append(
            sum(tree["accessors"][s["input"]]["count"] for s in tree["animations"][0]["samplers"])
        )
    assert counts[1] < counts[0] / 2
