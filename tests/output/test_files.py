import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from c4c_blender.engine.files.inputs import note_input, one_job
from c4c_blender.engine.problems import InputError
from c4c_blender.output.blend import save_blend
from c4c_blender.output.files import check_writable, is_writable, replacing
from c4c_blender.output.side_files import write_side_file
from c4c_blender.output.targets import render_target
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.rigs.files import add_rig_file


def test_a_file_appears_only_when_complete(tmp_path):
    target = tmp_path / "new" / "a #1 {b}.txt"
    with replacing(target) as partial:
        partial.write_text("done")
        assert not target.exists()
    assert [file.read_text() for file in target.parent.iterdir()] == ["done"]


def test_an_interruption_keeps_the_old_file(tmp_path):
    target = tmp_path / "a.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as partial:
        partial.write_text("half")
        Path(f"{partial}@").write_text("as Blender leaves it")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("name", "says"),
    [("folder", "it is a folder"), ("file/a.mp4", "not a folder"), ("x" * 300, "too long")],
)
def test_impossible_paths_are_refused(tmp_path, name, says):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=says):
        check_writable(tmp_path / name)


def test_the_path_decides_the_kind_of_render(tmp_path):
    paths = (tmp_path / "a.MP4", tmp_path / "a.png", f"{tmp_path}/a.png/", tmp_path)
    assert [render_target(path).kind for path in paths] == [".mp4", ".png", "folder", "folder"]
    with pytest.raises(InputError, match=r"\.mp4, \.gif, \.png"):
        render_target(tmp_path / "a.avi")


def test_quiet_drops_the_log_and_keeps_messages():
    script = (
        "import os, sys\n"
        "from c4c_blender.output.quiet import quiet\n"
        "with quiet(), quiet():\n"
        "    os.write(1, b'log'); os.write(2, b'log'); print('log')\n"
        "    print('message', file=sys.stderr)\n"
        "print('after')\n"
    )
    root = Path(__file__).parents[2]
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=root, capture_output=True, text=True, timeout=60
    )
    assert (done.stdout, done.stderr) == ("after\n", "message\n")


def _respell(file, how):
    other = file.with_name("other.png")
    if how == "dots":
        (file.parent / "sub").mkdir()
        return file.parent / "sub" / ".." / file.name
    other.symlink_to(file) if how == "symlink" else other.hardlink_to(file)
    return other


@pytest.mark.parametrize("how", ["dots", "symlink", "hard link"])
def test_an_input_is_refused_by_any_name(tmp_path, how):
    file = tmp_path / "in.png"
    file.write_text("mine")
    other = _respell(file, how)
    with one_job():
        note_input(other)
        for name in (file, other):
            with pytest.raises(InputError, match="would overwrite this input"):
                check_writable(name)
    assert check_writable(file) == file


def test_a_file_that_is_read_during_the_writing_is_kept(tmp_path):
    file = tmp_path / "in.txt"
    file.write_text("mine")
    with one_job(), pytest.raises(InputError, match="this input"), replacing(file) as partial:
        partial.write_text("ours")
        note_input(file)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]


def _picture(path):
    Image.new("RGB", (4, 4), "red").save(path)
    return path


@pytest.mark.every_version
@pytest.mark.parametrize(
    ("source", "loaded", "written"),
    [
        ("FILE", "skin.png", "skin.png"),
        ("SEQUENCE", "v2 [a] 0001.png", "v2 [a] 0002.png"),
        ("TILED", "skin.1001.png", "skin.1002.png"),
    ],
)
def test_a_picture_that_blender_reads_is_refused(blender, tmp_path, source, loaded, written):
    _picture(tmp_path / written)
    blender.data.images.load(str(_picture(tmp_path / loaded))).source = source
    with pytest.raises(InputError, match="this input"):
        check_writable(tmp_path / written)
    assert is_writable(_picture(tmp_path / "shot.png"))


@pytest.fixture
def dog(blender, tmp_path):
    """A rig file, whose material reads skin.png beside it."""
    armature = build_character("dog", {})
    material = blender.data.materials.new("Skin")
    if material.node_tree is None:
        material.use_nodes = True
    tree = material.node_tree
    texture = tree.nodes.new("ShaderNodeTexImage")
    texture.image = blender.data.images.load(str(_picture(tmp_path / "skin.png")))
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    tree.links.new(texture.outputs[0], shader.inputs[0])
    next(each for each in armature.children if each.type == "MESH").data.materials[0] = material
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "dog.blend"))
    blender.ops.file.make_paths_relative()
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "dog.blend"), copy=True)
    (tmp_path / "dog.blend1").unlink()
    return tmp_path / "dog.blend"


def _contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "bake rex.txt -o dog.blend",
        "render rex.txt -o rex.mp4 --size 32x32 --frames 1 --blend dog.blend",
        "render rex.txt -o skin.png --size 32x32 --frames 1",
        "render nod --rig dog.blend -o skin.png --size 32x32 --frames 1",
    ],
)
def test_the_command_never_replaces_a_rig_or_its_texture(c4c, dog, tmp_path, command):
    (tmp_path / "rex.txt").write_text("Cast: Rex (dog.blend)\nRex nods.\n")
    before = _contents(tmp_path)
    assert "would overwrite this input" in c4c(*command.split(), cwd=tmp_path, status=2).stderr
    assert _contents(tmp_path) == before


@pytest.mark.parametrize("name", ["dog.gltf", "dog.fbx"])
def test_a_models_side_files_are_refused(blender, dog, tmp_path, name):
    if name.endswith(".fbx"):
        blender.ops.export_scene.fbx(filepath=str(tmp_path / name))
    else:
        blender.ops.export_scene.gltf(filepath=str(tmp_path / name), export_format="GLTF_SEPARATE")
    blender.ops.wm.read_homefile(use_empty=True)
    with one_job():
        add_rig_file(tmp_path / name)
        assert [file for file in tmp_path.iterdir() if is_writable(file)] == [dog]


@pytest.mark.every_version
def test_the_open_file_is_replaced_only_on_request_and_never_as_an_input(blender, dog, tmp_path):
    old = dog.read_bytes()
    blender.context.scene.frame_end = 7
    with pytest.raises(InputError, match="this input"):
        save_blend(dog)
    with one_job(), pytest.raises(InputError, match="this input"):
        note_input(dog)
        save_blend(dog, over_open_file=True)
    save_blend(dog, over_open_file=True)
    assert (tmp_path / "dog.blend1").read_bytes() == old != dog.read_bytes()


@pytest.mark.every_version
def test_saving_keeps_the_old_file_and_relative_paths(blender, dog, tmp_path):
    out = tmp_path / "out" / "a.blend"
    save_blend(out)
    first = _contents(out.parent)
    assert list(first) == ["a.blend"]
    out.with_suffix(".blend1").write_text("older")
    blender.data.objects.new("New", None).use_fake_user = True
    save_blend(out)
    second = _contents(out.parent)
    assert second.keys() == {"a.blend", "a.blend1"}
    assert second["a.blend1"] == first["a.blend"] != second["a.blend"]
    with one_job():
        note_input(out.with_suffix(".blend1"))
        save_blend(out)
    assert out.with_suffix(".blend1").read_bytes() == first["a.blend"]
    assert out.with_suffix(".blend2").read_bytes() == second["a.blend"]
    blender.ops.wm.open_mainfile(filepath=str(out))
    assert Path(blender.data.images["skin.png"].filepath[2:]) == Path("../skin.png")


def test_a_failed_save_leaves_the_file_and_its_backup(blender, tmp_path):
    def read_it(*_):
        note_input(tmp_path / "a.blend")

    (tmp_path / "a.blend").write_text("old")
    (tmp_path / "a.blend1").write_text("older")
    blender.app.handlers.save_post.append(read_it)
    with one_job(), pytest.raises(InputError):
        save_blend(tmp_path / "a.blend")
    blender.app.handlers.save_post.remove(read_it)
    assert _contents(tmp_path) == {"a.blend": b"old", "a.blend1": b"older"}


def test_a_side_file_is_replaced_until_someone_edits_it(tmp_path):
    file = tmp_path / "s.srt"
    assert write_side_file(file, "one") == write_side_file(file, "two") == []
    assert _contents(tmp_path) == {"s.srt": b"two"}
    times = file.stat()
    file.write_text("Two")
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))
    for text in ("three", "four"):
        (problem,) = write_side_file(file, text)
        assert "s.srt" in str(problem) and "s-2.srt" in str(problem)
        assert _contents(tmp_path) == {"s.srt": b"Two", "s-2.srt": text.encode()}
    (tmp_path / "s-2.srt").write_text("Four")
    write_side_file(file, "five")
    assert _contents(tmp_path) == {"s.srt": b"Two", "s-2.srt": b"Four", "s-3.srt": b"five"}


def test_a_side_file_of_ours_is_kept_while_it_is_an_input(tmp_path):
    write_side_file(tmp_path / "s.srt", "one")
    with one_job():
        note_input(tmp_path / "s.srt")
        write_side_file(tmp_path / "s.srt", "two")
    assert _contents(tmp_path) == {"s.srt": b"one", "s-2.srt": b"two"}


def test_the_command_updates_its_own_subtitles_and_keeps_the_users(c4c, tmp_path):
    def render(word):
        (tmp_path / "s.txt").write_text(f"Ann: {word}.\n")
        return c4c("render", "s.txt", "-o", "s.mp4", "--size", "32x32", "--fps", 2, cwd=tmp_path)

    render("Hello")
    assert ".srt" not in render("Goodbye").stderr
    assert "Goodbye" in (tmp_path / "s.srt").read_text()
    (tmp_path / "s.srt").write_text("mine")
    assert "s-2.srt" in render("Again").stderr
    assert (tmp_path / "s.srt").read_text() == "mine"
    assert "Again" in (tmp_path / "s-2.srt").read_text()


def test_the_command_keeps_a_users_json_beside_a_sprite_sheet(c4c, tmp_path):
    (tmp_path / "a.json").write_text("mine")
    c4c("render", "nod", "--sprites", "--size", "16x16", "--fps", 2, "-o", tmp_path / "a.png")
    assert (tmp_path / "a.json").read_text() == "mine"
    assert json.loads((tmp_path / "a-2.json").read_text())["meta"]["image"] == "a.png"
