import subprocess
import sys
from pathlib import Path

import pytest

from c4c_blender.engine.problems import InputError
from c4c_blender.output.files import check_writable, replacing
from c4c_blender.output.targets import render_target


def test_a_file_appears_only_when_complete(tmp_path):
    target = tmp_path / "new" / "a #1 {b}.txt"
    with replacing(target) as draft:
        draft.write_text("done")
        assert not target.exists()
    assert [file.read_text() for file in target.parent.iterdir()] == ["done"]


def test_an_interruption_keeps_the_old_file(tmp_path):
    target = tmp_path / "a.txt"
    target.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(target) as draft:
        draft.write_text("half")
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
