"""Cartoons as they were read, in a few words."""

from dataclasses import fields

import pytest

from c4c_blender.engine.cartoon import model
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.problems import InputError


def summary(block):
    """A block in a few words, less its defaults and its voice. `#` marks a thing, `*` a seat."""
    if isinstance(block, model.SceneTogether):
        return " | ".join(map(told, block.branches))
    words = [type(block).__name__.lower().removeprefix("scene").removesuffix("toward")]
    for field in fields(block):
        name, value = field.name, getattr(block, field.name)
        if name in ("where", "wish", "any_seat") or value == field.default:
            continue
        if isinstance(value, model.Spot):
            words += summary(value).split()[1:]
        elif name in ("move", "gait"):
            words.append(value.slug + "*" * int(value.program.values.get("on", 0)))
        elif name == "during":
            words.append(f"({'; '.join(told(body) for _, body in value)})")
        elif name == "but":
            words.append(f"but={'+'.join(value)}")
        elif value is True or name in ("times", "seconds", "speed"):
            words.append(name if value is True else f"{name}={value:g}")
        else:
            words.append("+".join(value) if isinstance(value, tuple) else str(value))
    return " ".join(words).replace(model.THING, "#")


def told(body):
    return "; ".join(map(summary, body))


def story(cartoon):
    return " / ".join(told(scene.body) for scene in cartoon.scenes)


def doubts(cartoon):
    return [(each.code, each.where.line) for each in cartoon.warnings]


def refusal(text, folder=None):
    with pytest.raises(InputError) as raised:
        read_cartoon(text, "s.txt", folder)
    return raised.value.problems
