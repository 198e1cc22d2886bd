"""The wheel, and the set-up that the Makefile does."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from c4c_blender.version import version


def files_in_wheel(run, source, folder, *options):
    run(sys.executable, "-m", "build", "--no-isolation", "-o", folder, *options, cwd=source)
    with zipfile.ZipFile(folder / f"c4c_blender-{version()}-py3-none-any.whl") as wheel:
        return set(wheel.namelist())


def test_the_wheel_is_the_same_with_links_without_them_and_from_the_sdist(
    run, checkout, windows_checkout, tmp_path
):
    linked = files_in_wheel(run, checkout, tmp_path / "linked", "--wheel")
    assert {"c4c_blender/engine/problems.py", "c4c_blender/packs/moves/groove.json"} <= linked
    assert {name.split("/")[0] for name in linked} == {
        "c4c_blender",
        f"c4c_blender-{version()}.dist-info",
    }
    assert files_in_wheel(run, windows_checkout, tmp_path / "plain", "--wheel") == linked
    assert files_in_wheel(run, checkout, tmp_path / "sdist") == linked


def test_the_installed_command_works_outside_the_checkout(run, windows_checkout, tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv, cwd=tmp_path)
    # It borrows this environment's bpy, and pip, in place of another download.
    (packages,) = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = (venv / "bin/python", "-m", "pip", "install", "--no-index", "--no-build-isolation")
    run(*pip, "--no-deps", "--ignore-installed", windows_checkout, cwd=tmp_path)

    def c4c(*arguments):
        return run(venv / "bin/c4c", *arguments, cwd=tmp_path, PATH="")

    assert c4c("--version").stdout == f"c4c {version()}\n"
    assert "groove" in {move["slug"] for move in json.loads(c4c("list", "--json").stdout)}
    done = c4c("bake", "groove", "--body", "dog", "-o", "dog.glb")
    assert (done.stdout, done.stderr) == ("", "")
    assert b'"name":"groove_loop"' in (tmp_path / "dog.glb").read_bytes()


def set_up(folder, *options):
    command = ["make", "venv", "BLENDER=", "PYTHON=", *options]
    inherited = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    return subprocess.run(
        command, cwd=folder, env=inherited, capture_output=True, text=True, timeout=60
    )


def stand_in(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(("blender", "needs"), [("", "3.11 or 3.13."), ("5", "Python 3.13.")])
def test_make_names_the_python_that_is_needed(checkout, tmp_path, blender, needs):
    python = stand_in(tmp_path / "python", "echo 3.12")
    done = set_up(checkout, f"VENV={tmp_path}/venv", f"PYTHON={python}", f"BLENDER={blender}")
    assert done.returncode != 0
    assert needs in done.stderr
    assert not (tmp_path / "venv").exists()


def test_make_names_the_missing_system_library(checkout, tmp_path):
    script = 'case $2 in "import bpy"*) echo "ImportError: libXi.so.6" >&2; exit 1;; esac'
    stand_in(tmp_path / "bin/python", script)
    done = set_up(checkout, f"VENV={tmp_path}")
    assert done.returncode != 0
    assert "libXi.so.6" in done.stderr
    assert "apt-get install libx11-6" in done.stderr


def test_make_explains_a_checkout_without_links(windows_checkout):
    assert "core.symlinks=true" in set_up(windows_checkout).stderr
