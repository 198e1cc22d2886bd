"""The zip that users install, and the files that they share, each in a clean Blender."""

import os
import sys
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from c4c_blender.version import version

pytestmark = pytest.mark.every_version


@pytest.fixture(scope="module")
def package(run, windows_checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "tools/build_extension.py", folder, cwd=windows_checkout)
    return folder / f"c4c_blender-{version()}.zip"


@pytest.fixture(scope="module")
def installed(in_clean_blender, package):
    return in_clean_blender("install", package)


def test_the_zip_holds_the_whole_add_on_and_nothing_else(package, checkout):
    with zipfile.ZipFile(package) as archive:
        names = set(archive.namelist())
    assert {"blender_manifest.toml", "LICENSE", "__init__.py", "engine/problems.py"} <= names
    packs = {each.relative_to(checkout).as_posix() for each in checkout.glob("packs/**/*.json")}
    assert packs <= names
    assert not [name for name in names if "__pycache__" in name or name.startswith("tests")]


def test_blenders_own_tool_finds_it_valid(validate, package):
    assert "Success" in validate(package)


def test_it_asks_for_each_permission_that_its_code_needs_and_no_other(package):
    with zipfile.ZipFile(package) as archive:
        asked = tomllib.loads(archive.read("blender_manifest.toml").decode())["permissions"]
        code = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".py"))
    signs = {"files": b".write_bytes(", "network": b"requests.get(", "clipboard": b".clipboard"}
    assert set(asked) == {permission for permission, sign in signs.items() if sign in code}


def test_make_builds_it_with_no_package_installed(run, windows_checkout, package, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path, cwd=tmp_path)
    python = f"PYTHON={tmp_path}/bin/python"
    done = run("make", "build", python, cwd=windows_checkout, MAKEFLAGS="")
    assert done.stderr.startswith("Left out 7 of 7 zips with speech")
    assert len(done.stderr.splitlines()) == 1
    assert list(windows_checkout.glob("dist/**/*.zip")) == [
        windows_checkout / "dist" / package.name
    ]
    assert (windows_checkout / "dist" / package.name).read_bytes() == package.read_bytes()
    assert not list(windows_checkout.glob(".venv*"))


def test_it_runs_on_the_wheel_that_it_bundles(installed, checkout):
    project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    version, path = installed[0]["hjson"]
    assert f"hjson=={version}" in project["dependencies"]
    assert ".local" in Path(path).parts  # where Blender unpacks an extension's wheels


def test_it_installs_offline_with_no_policy_warning(installed):
    report, _ = installed
    assert "bl_ext.user_default.c4c_blender" in report["enabled"]
    assert (report["online"], report["warnings"], report["left"]) == (False, {}, [])


def test_with_no_speech_libraries_it_says_how_to_get_them_and_still_moves_lips(installed):
    speech = installed[0]["speech"]
    assert "install the add-on's zip with speech" in speech["refusal"]
    assert speech["methods"] == ["loudness"]


def test_its_operators_bake_and_export(installed):
    report, folder = installed
    assert report["hips"][-1][2] < 0.6 * report["hips"][0][2]
    assert b'"name":"sit_down"' in (folder / "clips.glb").read_bytes()


def test_its_command_renders_with_only_what_blender_ships(installed):
    report, folder = installed
    assert report["statuses"] == [0, 0, 2, 2]  # a GIF needs Pillow, and is refused
    assert np.array(Image.open(folder / "sheet.png")).std() > 5
    assert b"ftyp" in (folder / "clip.mp4").read_bytes()[:12]


def test_a_baked_file_plays_and_renders_with_the_add_on_absent(c4c, in_clean_blender, tmp_path):
    """CI names the Python of Blender 4.2 here, so the file is also older than its player."""
    baker = os.environ.get("C4C_OLDER_PYTHON", sys.executable)
    c4c("bake", "sit_down", "-o", tmp_path / "a.blend", python=baker)
    played, here = in_clean_blender("play", tmp_path / "a.blend")
    assert played["hips"][-1][2] < 0.6 * played["hips"][0][2]
    first, last = (np.array(Image.open(here / f"{frame}.png"), int) for frame in (1, 22))
    assert (np.abs(first - last).max(axis=2) > 30).mean() > 0.01
    if baker != sys.executable:
        original, there = in_clean_blender("play", tmp_path / "a.blend", baker)
        assert original["version"] < played["version"]
        assert np.array(played["hips"]) == pytest.approx(np.array(original["hips"]), abs=1e-6)
        assert np.abs(last - np.array(Image.open(there / "22.png"), int)).mean() < 1
