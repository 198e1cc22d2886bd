"""A limit on a file's size stands for a full disk: both fail a write part of the way through."""

import errno
import os
import resource
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from c4c_blender.cli.main import main
from c4c_blender.engine.files.room import WriteError, needing_room
from c4c_blender.engine.speech.voices import utterances
from c4c_blender.output.blend import save_blend
from c4c_blender.output.files import NotReplacedError, replacing
from c4c_blender.output.raster import painter
from c4c_blender.output.side_files import write_side_file
from c4c_blender.scene.cast.building import build_character

SOUND = Path(__file__).parents[1] / "fixtures" / "speech" / "mittens.wav"
TINY = "--body monster --fps 2 --size 48x48"


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # it would cache half
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        sys.dont_write_bytecode = writes_none
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def here(blender, tmp_path, monkeypatch):
    """The working folder, which holds the temporary one."""
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # for the encoder
    monkeypatch.setattr(painter, "_spares", [])  # one that starts here must also end here
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("command", "size"),
    [
        ("bake nod --body monster -o a.blend", 5000),
        ("bake nod --body monster -o a.glb", 5000),
        ("bake nod --body monster -o a.fbx", 5000),
        (f"render nod {TINY} -o a.mp4", 300),
        (f"render nod {TINY} -o a.mp4", 12_000),  # room for a frame, but not for the encoder
        (f"render nod {TINY} -o a.gif", 10),
        (f"render nod {TINY} -o a.png", 300),
        (f"render nod {TINY} -o frames/", 300),
        (f"render nod {TINY} --sprites -o a.png", 300),
        ("cast dog -o a.json", 10),
    ],
)
def test_one_line_says_so_and_nothing_changes(here, capsys, command, size):
    if not command.endswith("/"):
        (here / command.split()[-1]).write_text("old")
    before = contents(here)
    with files_limited_to(size):
        status = main(command.split())
    said = capsys.readouterr().err
    assert status == 1 and "Traceback" not in said
    assert said.splitlines()[-1].startswith("c4c: there is no room to write ")
    assert "ulimit -f" in said and contents(here) == before


def test_the_sound_mixer_is_not_left_to_crash(blender, here, capsys):
    if not blender.app.build_options.audaspace:
        pytest.skip("this build of Blender has no sound")
    (here / "s.txt").write_bytes(b"Cast: Bo (monster)\nBo: (m.wav) Mittens.")
    (here / "m.wav").write_bytes(SOUND.read_bytes())
    with files_limited_to(400_000):
        assert main(["render", "s.txt", "--size", "16x16", "--fps", "1", "-o", "a.mp4"]) == 1
    assert f"no room to write {here / 'a.mp4'}" in capsys.readouterr().err


@pytest.mark.every_version
def test_a_blend_that_lacks_only_its_end_is_not_taken_for_whole(here):
    build_character("monster", {})
    save_blend("a.blend")
    size, before = (here / "a.blend").stat().st_size, contents(here)
    with files_limited_to(size - 100), pytest.raises(WriteError, match=r"b\.blend"):
        save_blend("b.blend")
    assert contents(here) == before


@pytest.mark.parametrize(
    "write", [write_side_file, lambda file, text: utterances._keep(file, text.encode())]
)
def test_a_side_file_and_a_spoken_line_leave_no_piece(here, write):
    with files_limited_to(10), pytest.raises(WriteError, match=r"no room to write .*a\.txt"):
        write(here / "a.txt", "words " * 10)
    assert not contents(here)


def test_a_full_disk_is_told_with_what_is_free(here):
    words = r"a\.glb .*; its folder has [\d,]+ MB free and the temporary folder .*temp has"
    with pytest.raises(WriteError, match=words), needing_room(here / "new" / "a.glb"):
        raise RuntimeError(f"Error: {os.strerror(errno.ENOSPC)}")
    with pytest.raises(RuntimeError, match="something else"), needing_room():
        raise RuntimeError("something else")


def test_a_finished_file_whose_place_is_taken_gets_another_name(here):
    (here / "a-2.txt").write_text("mine")
    with pytest.raises(NotReplacedError, match=r"new file is a-3\.txt"), replacing("a.txt") as new:
        new.write_text("done")
        (here / "a.txt").mkdir()
    assert contents(here) == {here / "a-2.txt": b"mine", here / "a-3.txt": b"done"}


@pytest.fixture
def held_open(monkeypatch):
    """Windows does not replace a file that is open. Here that is any that says "old"."""

    def as_on_windows(file, target, replace=Path.replace):
        if target.exists() and target.read_bytes() == b"old":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(file, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)


@pytest.mark.parametrize(
    ("command", "beside"),
    [
        ("bake nod --body monster -o a.blend", []),
        ("bake nod --body monster -o a.fbx", ["a.clips.json"]),
        (f"render nod {TINY} -o a.mp4", []),
        (f"render nod {TINY} --sprites -o a.png", ["a.json"]),
    ],
)
def test_an_output_that_cannot_replace_an_open_one_is_kept(here, held_open, command, beside):
    (old := here / command.split()[-1]).write_text("old")
    assert main(command.split()) == 1
    kept = old.with_stem("a-2")
    assert {file.name for file in contents(here)} == {old.name, kept.name, *beside}
    assert old.read_text() == "old" and kept.stat().st_size > 500


def test_a_video_that_cannot_replace_an_open_one_is_kept_with_its_words(here, held_open, capsys):
    (here / "s.txt").write_text("Cast: Bo (monster)\nBo: Hm.")
    (here / "a.gif").write_text("old")
    assert main(["render", "s.txt", "--size", "16x16", "--fps", "1", "-o", "a.gif"]) == 1
    assert "(Access is denied), so the new file is a-2.gif" in capsys.readouterr().err
    assert (here / "a.gif").read_text() == "old" and "Hm." in (here / "a-2.srt").read_text()
    assert (here / "a-2.gif").read_bytes().startswith(b"GIF89a")
