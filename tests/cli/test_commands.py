"""The commands that need no Blender, run as a user runs them."""

import csv
import json
import math
import resource
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def rows_of(done):
    return list(csv.DictReader(done.stdout.splitlines()))


def listing(folder, blocks, name="move.txt"):
    path = folder / name
    path.write_text(f"when it starts\n{blocks}\n", encoding="utf-8")
    return path


def test_list_describes_the_published_moves(c4c):
    moves = {move["slug"]: move for move in json.loads(c4c("list", "--json").stdout)}
    facts = {
        slug: [moves[slug][key] for key in ("id", "seconds", "loops", "license")]
        for slug in ("sit_down", "flinch", "groove")
    }
    assert facts == {
        "sit_down": ["c4c:beh:sit_down", 0.85, False, "c4c-free"],
        "flinch": ["c4c:beh:cycle_hurt", 0.4, False, "c4c-free"],
        "groove": ["c4c:beh:rap", 1.25, True, "CC0 (public domain)"],
    }
    assert moves["sit_down"]["settings"] == {"h": 540, "leg": 0.24, "on": 0}


def test_sample_has_a_row_for_each_frame_and_one_for_the_end(c4c):
    rows = rows_of(c4c("sample", "Sit-Down", "--set", "on=chair", "--fps", "29.97"))
    assert [float(row["t"]) for row in rows] == pytest.approx(
        [*(frame * 1001 / 30000 for frame in range(26)), 0.85], abs=1e-9
    )
    assert float(rows[-1]["dy"]) == pytest.approx(62.539, abs=5e-4)
    assert (rows[0]["view"], rows[0]["look"]) == ("side", "")


def test_sample_takes_a_tweak_a_length_and_a_mirror(c4c):
    tweak = "In the program: set · to.part:arm:1 -22 → -50"
    rows = rows_of(c4c("sample", "c4c:beh:rap", "--tweak", tweak, "--seconds", 2.5, "--mirror"))
    assert len(rows) == 61
    assert [float(rows[30][key]) for key in ("part:arm:-1", "dx")] == [50, -6]
    assert float(rows[1]["dy"]) == pytest.approx(4 * math.sin(2 * math.pi / 30), abs=1e-8)


def test_show_prints_a_listing_and_a_pack_that_read_back(c4c, tmp_path):
    shown = c4c("show", "groove", env={"PYTHONIOENCODING": "ascii"}).stdout
    pack = tmp_path / "pack.txt"
    pack.write_text(c4c("show", "groove", "--json").stdout, encoding="utf-8")
    assert shown.startswith("when it starts\n  abssin wave on left shin + right shin · every")
    assert c4c("show", pack).stdout == shown


def test_works_on_prints_json(c4c):
    table = json.loads(c4c("works-on", "groove", "--json").stdout)
    assert list(table) == ["person", "dog", "monster"]
    assert table["monster"] == ["whole body", "arms"]


def test_check_reports_reading_and_playing_mistakes_together(c4c, tmp_path):
    path = listing(tmp_path, "  for 2 s:\n    dx follows (1/(1 - t))\n  set left shim 3")
    lines = c4c("check", path, status=2).stderr.splitlines()
    assert len(lines) == 2
    assert lines[0].startswith(f"{path}:3:")
    assert "at t = 1 s" in lines[0]
    assert lines[1].startswith(f"{path}:4:7: ")
    assert "did you mean `left shin`?" in lines[1]
    problems = json.loads(c4c("check", path, "--json", status=2).stdout)
    assert [problem["line"] for problem in problems] == [3, 4]


def test_check_is_silent_about_a_sound_file(c4c, tmp_path):
    done = c4c("check", listing(tmp_path, "  wait 1 s"))
    assert done.stdout + done.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["sample", "grove"], "did you mean `groove`"),
        (["sample", "groove", "--set", "on=1"], "no setting `on`"),
        (["sample", "groove", "--fps", "0"], "frame rate"),
        (["sample", "groove", "--seconds", "nan"], "above 0"),
        (["sample", "groove", "--seconds", "1e12"], "past the limit"),
        (["sample", "sit_down", "--set", "h=0"], "`h`"),
        (["check", "missing.txt"], "missing.txt"),
        (["bake", "groove", "-o", "out.obj"], ".blend, .glb, .fbx"),
        (["bake", "groove", "--body", "dgo", "-o", "out.blend"], "dog"),
        (["bake", "groove", "--colour", "fur=red", "-o", "out.blend"], "no colour slot"),
        (["bake", "groove", "--layer", "flinch=wings", "-o", "out.blend"], "no part `wings`"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(c4c, arguments, words):
    done = c4c(*arguments, status=2)
    assert words in done.stderr
    assert "Traceback" not in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    "blocks",
    [
        "  repeat 100000:\n    repeat 100000:\n      set dx 1\n      wait 0.0000001 s",
        "  forever:\n    set dx 1\n    wait 0.00000001 s\nwhen it starts\n  wait 100 s",
        "  wait 1e300 s",
    ],
)
def test_a_move_past_a_limit_is_refused_before_any_work(c4c, tmp_path, blocks):
    def cpu_seconds():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    output = tmp_path / "kept.blend"
    output.write_text("earlier work")
    before = cpu_seconds()
    done = c4c("bake", listing(tmp_path, blocks), "-o", output, status=2)
    assert cpu_seconds() - before < 2
    assert "limit" in done.stderr
    assert len(done.stderr) < 400
    assert output.read_text() == "earlier work"


def test_an_hour_at_60_fps_fits(c4c):
    lines = c4c("sample", "groove", "--seconds", 3600, "--fps", 60).stdout.splitlines()
    assert len(lines) == 216_002
    assert lines[-1].partition(",")[2] == lines[1].partition(",")[2]


def test_the_light_commands_never_load_blender():
    script = (
        "import sys; from c4c_blender.cli.main import main\n"
        "for words in 'list', 'show rap', 'check rap', 'sample rap', 'works-on rap':\n"
        "    assert main(words.split()) == 0\n"
        "sys.exit('bpy' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, timeout=60)
    assert done.returncode == 0, done.stderr


def test_a_cartoon_in_place_of_a_move_is_named_as_one(c4c, tmp_path):
    (tmp_path / "c.txt").write_text("Ada: Hello")
    assert "is a cartoon, not a move" in c4c("sample", tmp_path / "c.txt", status=2).stderr


def test_check_locates_each_mistake_once(c4c, tmp_path):
    (tmp_path / "m.txt").write_text("settings: h = 0\nwhen it starts\n  wait 1 s")
    found = json.loads(c4c("check", "m.txt", "absent", "--json", cwd=tmp_path, status=2).stdout)
    assert [(each["file"], each["line"]) for each in found] == [("m.txt", 1), ("absent", None)]
