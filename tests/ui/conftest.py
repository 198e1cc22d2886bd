import pytest

import c4c_blender


@pytest.fixture(autouse=True)
def ops(blender):
    """The add-on's operators, registered for one test."""
    c4c_blender.register()
    yield blender.ops.c4c
    c4c_blender.unregister()
