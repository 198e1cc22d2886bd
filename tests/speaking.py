"""Fixtures and measures for the tests of voices."""

import os
import wave

import numpy as np
import pytest

from c4c_blender.engine.cartoon.planning.casting import plan_with_stand_ins
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.speech.voices.shelf import Shelf
from c4c_blender.engine.timeline.recipes import LineRecipe

MAN, WOMAN, OTHER_WOMAN = "en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high"


def downloaded(*keys):
    """They are downloaded once, as for a user."""
    try:
        return [Shelf().fetch(key).file for key in keys]
    except InputError as error:
        pytest.fail(str(error)) if os.environ.get("CI") else pytest.skip(str(error))


def folder_of(folder, *keys):
    folder.mkdir(parents=True, exist_ok=True)
    for model in downloaded(*keys):
        for file in (model, model.with_suffix(".onnx.json")):
            (folder / file.name).symlink_to(file)
    return folder


def planned_aloud(script, shelf, folder=None):
    return plan_with_stand_ins(read_cartoon(script, "test", folder), shelf)


def lines_of(plan):
    """Each actor's, by its key."""
    recipes = plan.recipes.items()
    return {key: [it for _, it in own if isinstance(it, LineRecipe)] for key, own in recipes}


def samples_in(path):
    with wave.open(str(path)) as file:
        return np.frombuffer(file.readframes(-1), "<i2") / 32768, file.getframerate()


def pitch_of(path):
    """The median in hertz, by a difference function, and so not by the library that set it."""
    samples, rate = samples_in(path)
    size, lags = rate // 25, np.arange(1, rate // 55)
    found = []
    for start in range(0, len(samples) - size - lags[-1], rate // 50):
        window = samples[start : start + size]
        later = np.lib.stride_tricks.sliding_window_view(samples[start + 1 :], size)[: len(lags)]
        apart = np.square(later - window).sum(axis=1)
        apart = apart * lags / (np.cumsum(apart) + 1e-12)
        dips = np.flatnonzero((apart[:-1] < 0.2) & (apart[:-1] <= apart[1:]))
        if len(dips) and window.std() > 0.03 and lags[dips[0]] > rate / 700:
            found.append(rate / lags[dips[0]])
    return float(np.median(found))


def semitones(higher, lower):
    return 12 * np.log2(higher / lower)


def decibels(path):
    samples, rate = samples_in(path)
    step = rate // 20
    power = np.square(samples[: len(samples) // step * step]).reshape(-1, step).mean(axis=1)
    return 10 * np.log10(power[power > power.max() / 100].mean())
