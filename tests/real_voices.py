"""Real voices for the tests. Each is downloaded once, unless it is in the folder C4C_VOICES."""

import os
from functools import cache

import pytest

from c4c_blender.engine.problems import InputError
from c4c_blender.engine.speech.voices.shelf import Shelf

JOHN, LINDA = "en_US-john-medium", "en_US-ljspeech-medium"


@cache
def model_of(key):
    try:
        return Shelf().fetch(key).file
    except InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


def link_voices(folder, *keys):
    folder.mkdir(parents=True, exist_ok=True)
    for model in map(model_of, keys):
        for file in (model, model.with_name(f"{model.name}.json")):
            (folder / file.name).symlink_to(file)
    return folder
