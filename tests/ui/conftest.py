import pytest

import c4c_blender


@pytest.fixture(scope="module")
def add_on():
    c4c_blender.register()
    yield
    c4c_blender.unregister()


@pytest.fixture(autouse=True)
def ops(add_on, blender):
    """The add-on's operators, with an empty file open."""
    return blender.ops.c4c
