import os
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    status = yield
    # bpy can crash or hang while Python shuts down.
    if "bpy" in sys.modules and not hasattr(config, "workerinput"):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(status))
    return status


@pytest.fixture
def blender():
    """Real Blender, with an empty file open."""
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's pages and rigs, which is not part of the project."""
    if not SHARED.is_dir():
        pytest.skip("the reference pages and rigs are not beside this checkout")
    return SHARED
