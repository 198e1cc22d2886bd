"""The zips that have the speech libraries in them."""

import os
import subprocess
import sys
import tomllib
import zipfile
from configparser import ConfigParser
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename
from speaking import MAN, folder_of

BLENDERS = "4.2-to-5.0" if sys.version_info < (3, 13) else "5.1-and-later"
SYSTEMS = {"linux-x64": "linux", "windows-x64": "win_amd64", "macos": "macosx"}


@pytest.fixture(scope="module")
def package(run, checkout, tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("these tests install the zip for Linux")
    folder = tmp_path_factory.mktemp("speech")
    done = run(sys.executable, "tools/speech_zips.py", folder, "linux", BLENDERS, cwd=checkout)
    if not done.stdout:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(done.stderr)
    return Path(done.stdout.strip())


@pytest.mark.every_version
def test_it_is_valid_and_is_only_for_its_own_system(package, validate):
    assert "Success" in validate(package)
    with zipfile.ZipFile(package) as archive:
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
        wheels = {f"./{name}" for name in archive.namelist() if name.endswith(".whl")}
    assert (manifest["platforms"], set(manifest["wheels"])) == (["linux-x64"], wheels)
    versions = manifest["blender_version_min"], manifest.get("blender_version_max")
    assert versions == (("4.2.0", "5.1.0") if sys.version_info < (3, 13) else ("5.1.0", None))


@pytest.mark.every_version
def test_it_speaks_and_aligns_with_its_own_wheels(package, in_clean_blender, run, tmp_path):
    first = tmp_path / "first"
    if version("bpy").startswith("4.2."):  # the module takes any numpy, but Blender ships this one
        pip = sys.executable, "-m", "pip", "install", "--no-compile", "--target", first
        run(*pip, "numpy==1.24.3", cwd=tmp_path)
    voices = folder_of(tmp_path / "voices", MAN)
    report, _ = in_clean_blender("speak", package, C4C_VOICES=voices, PYTHONPATH=first)
    assert report["warnings"] == {}
    assert all(".local" in Path(file).parts for file in report["files"])
    spoken, aligned = (line["diction"] for line in report["lines"])
    assert (spoken["method"], aligned["method"]) == ("spoken", "aligned")
    starts = ([word["start"] for word in each["words"]] for each in (spoken, aligned))
    assert np.median(np.abs(np.subtract(*starts))) < 0.15


def test_each_system_has_the_libraries_that_pip_would_install(checkout):
    project = tomllib.loads((checkout / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {it.name: it.specifier for it in map(Requirement, project["dependencies"])}
    pins = ConfigParser()
    pins.read(checkout / "tools/speech_wheels.txt")
    assert len(pins.sections()) == 7
    for section in pins.sections():
        wheels = [parse_wheel_filename(name) for name in pins[section]]
        versions = {canonicalize_name(name): number for name, number, _, _ in wheels}
        for name in ("piper-tts", "pocketsphinx", "praat-parselmouth"):
            assert versions[name] in wanted[name]
        assert "numpy" not in versions
        system = next(tag for name, tag in SYSTEMS.items() if section.startswith(name))
        assert all(system in tag.platform for *_, tags in wheels for tag in tags)


def build_from(index, checkout, folder):
    """With nothing cached, and with only this folder for pip to look in."""
    variables = {"C4C_WHEEL_CACHE": folder / "cache", "PIP_NO_INDEX": 1, "PIP_FIND_LINKS": index}
    return subprocess.run(
        [sys.executable, "tools/speech_zips.py", folder / "dist"],
        cwd=checkout,
        env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_with_no_network_it_says_so_in_a_line(checkout, tmp_path):
    done = build_from(tmp_path, checkout, tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "", 1)
    assert "need pip and a network" in done.stderr


def test_a_wheel_that_is_not_the_pinned_one_ends_the_build(checkout, tmp_path):
    pins = ConfigParser()
    pins.read(checkout / "tools/speech_wheels.txt")
    for name in pins[pins.sections()[0]]:
        (tmp_path / name).write_bytes(b"another wheel")
    done = build_from(tmp_path, checkout, tmp_path)
    assert (done.returncode, list(tmp_path.glob("dist/*"))) == (1, [])
    assert "not the one in speech_wheels.txt" in done.stderr
