import importlib.util
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def run():
    """Runs a program that cannot find the checkout, and fails the test if the program fails."""

    def run(*command, cwd, **variables):
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run(
            list(map(str, command)),
            cwd=cwd,
            env={**inherited, **{name: str(value) for name, value in variables.items()}},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def checkout():
    return ROOT


@pytest.fixture(scope="session")
def windows_checkout(tmp_path_factory):
    """The sources with each link as a plain file, which is how git writes them on Windows."""
    folder = tmp_path_factory.mktemp("checkout")
    litter = shutil.ignore_patterns("__pycache__")
    for name in ("c4c_blender", "engine", "packs", "tools", "wheels"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=litter)
    for name in ("pyproject.toml", "blender_manifest.toml", "LICENSE", "Makefile", "README.md"):
        shutil.copy(ROOT / name, folder)
    for link in (folder / "c4c_blender" / name for name in ("engine", "packs")):
        target = link.readlink()
        link.unlink()
        link.write_text(str(target))
    return folder


@pytest.fixture(scope="session")
def in_clean_blender(run, tmp_path_factory):
    def start(job, source, python=sys.executable, **variables):
        folder, profile = tmp_path_factory.mktemp(job), tmp_path_factory.mktemp("profile")
        script, report = Path(__file__).with_name("in_clean_blender.py"), folder / "report.json"
        variables |= {"BLENDER_USER_RESOURCES": profile, "XDG_CACHE_HOME": profile / "cache"}
        run(python, script, job, source, report, cwd=folder, **variables)
        return json.loads(report.read_text()), folder

    return start


@pytest.fixture(scope="session")
def validate(run):
    """Gives what `blender --command extension validate` says of a zip."""
    blender = Path(importlib.util.find_spec("bpy").origin).parent
    tool = next(blender.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    tags = next(blender.glob("*/scripts/modules/_bpy_internal/extensions/tags.py"))
    command = sys.executable, tool, "validate", f"--valid-tags={tags}"
    return lambda package: run(*command, package, cwd=package.parent).stdout
