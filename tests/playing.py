"""Short ways to write and play a move in a test."""

import textwrap
from fractions import Fraction

import numpy as np

from c4c_blender.engine.language.library import find_move
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.clock import to_ticks
from c4c_blender.engine.playback.mix import Cue, perform
from c4c_blender.engine.playback.sample import sample
from c4c_blender.engine.playback.schedule import schedule


def move_of(blocks, settings=""):
    header = f"settings: {settings}\n" if settings else ""
    body = textwrap.indent(textwrap.dedent(blocks).strip("\n"), "  ")
    return read_move(f"{header}when it starts\n{body}\n", "test.txt")


def named(slug, **settings):
    return with_settings(find_move(slug), settings)


def samples_at(move, *seconds):
    ticks = np.array([to_ticks(each) for each in seconds])
    return sample(schedule(move.program, int(ticks[-1])), ticks)


def motion_of(move, fps=24, legs=2, **cue):
    return perform([Cue(move, **cue)], Fraction(fps), legs)
