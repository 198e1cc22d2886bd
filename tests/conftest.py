import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

# Set before bpy and numpy load: a developer's own preferences and add-ons stay out of the tests.
PROFILE = tempfile.TemporaryDirectory(prefix="c4c-profile-", ignore_cleanup_errors=True)
os.environ["BLENDER_USER_RESOURCES"] = PROFILE.name
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Workers share the cores with renders, so the time of one example means nothing.
settings.register_profile(
    "untimed", settings.default, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("untimed")


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main():
    """Leave without Python's shutdown, in which bpy can crash or hang. Workers do so too."""
    status = yield
    PROFILE.cleanup()
    if "bpy" in sys.modules:
        from c4c_blender.output.leaving import leave

        leave(int(status or 0))
    return status


def repair_after_load(*_):
    """In 4.2, Rigify's read of `context.layer_collection` ties the context to that scene.

    After the next file is opened, the glTF add-on then writes to freed memory. A read ties it anew.
    """
    if "rigify" in sys.modules:
        _ = sys.modules["bpy"].context.layer_collection


@pytest.fixture(scope="session")
def one_painter():
    """Starting one takes longer than most tests' renders."""
    from c4c_blender.output.raster.painter import keeping_painter

    with keeping_painter():
        yield


@pytest.fixture
def blender(one_painter):
    """Real Blender, with an empty file open."""
    import bpy

    if repair_after_load not in bpy.app.handlers.load_post:
        bpy.app.handlers.load_post.append(bpy.app.handlers.persistent(repair_after_load))
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's pages and rigs, which is not part of the project."""
    if not SHARED.is_dir():
        reason = "the reference pages and rigs are not beside this checkout"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    return SHARED


@pytest.fixture(scope="session")
def c4c(tmp_path_factory):
    """Runs the command in a process of its own, and fails the test on any other exit status."""
    elsewhere = tmp_path_factory.mktemp("cwd")

    def run(*arguments, status=0, cwd=elsewhere, env=None, timeout=300, python=sys.executable):
        done = subprocess.run(
            [python, "-m", "c4c_blender", *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=timeout,
        )
        assert done.returncode == status, done.stderr
        return done

    return run
