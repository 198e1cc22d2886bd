"""Hypothesis strategies for valid programs.

`programs()` plays without error: its formulas stay finite, and its times are multiples of 0.05 s,
so blocks often meet at one instant. `moves()` also has extreme numbers and any text, for testing
the formats.
"""

from __future__ import annotations

from dataclasses import replace

from hypothesis import strategies as st

from c4c_blender.engine.language import program as blocks
from c4c_blender.engine.language.channels import CHANNELS, LOOKS, VIEWS
from c4c_blender.engine.language.curves import EASES, WAVES
from c4c_blender.engine.language.formula import LIVE_NAMES
from c4c_blender.engine.language.program import Move, Program, Setting
from c4c_blender.engine.language.text.formula_parsing import parse_formula
from c4c_blender.engine.language.text.header import FIELDS

FEW_CHANNELS = ("dx", "sy", "part:head", "part:arm:-1")  # few, so that writes collide
ANY_NUMBER = st.floats(-1e200, 1e200) | st.integers(-1000, 1000).map(float)
SMALL_NUMBER = st.integers(-200, 200).map(lambda quarters: quarters / 4)

_SMOOTH = (
    "{} + {}",
    "{} - {}",
    "({})*({})",
    "({})/(2 + abs({}))",
    "-({})",
    "sin({})",
    "cos({})",
    "min({}, {})",
    "max({}, {}, 0.5)",
    "pow({}, 2)",
    "sqrt(1 + abs({}))",
    "clamp({}, -1, 3)",
    "smoothstep({})",
)
_STEPPED = ("floor({})", "({}) % 3", "(({}) < ({}))", "(({}) >= 1 or not ({}) and on != 2)")
_CONDITIONS = ("on == 0", "on == 1", "on > 0 and legs == 2", "not on", "beat < 0.3 or on == 2")


def formula_texts(stepped: bool = False) -> st.SearchStrategy[str]:
    """Without `stepped` they are continuous, so two interpreters agree despite rounding."""
    leaves = st.sampled_from((*LIVE_NAMES, "on", "beat", "pi", "1", "0.5", "3", "12"))
    forms = st.sampled_from(_SMOOTH + _STEPPED * stepped)
    return st.recursive(
        leaves, lambda inner: st.builds(str.format, forms, inner, inner), max_leaves=4
    )


def _formulas(*texts: str) -> st.SearchStrategy:
    return st.sampled_from([parse_formula(text) for text in texts])


_POSITIVE_TIMES = st.integers(1, 16).map(lambda n: n / 20) | _formulas("beat", "2*beat")
_TIMES = st.one_of(_POSITIVE_TIMES, _POSITIVE_TIMES, st.just(0.0))


def _bodies(depth: int, channels, values) -> st.SearchStrategy:
    targets = st.dictionaries(channels, values, min_size=1, max_size=3)
    targets = targets.map(lambda each: tuple(each.items()))
    eases = st.sampled_from((None, *EASES))
    waved = st.lists(channels, min_size=1, max_size=2, unique=True).map(tuple)
    amps = SMALL_NUMBER | _formulas("on + 1", "-8*beat")
    phases = st.sampled_from((None, 0.0, 0.25, -0.1))
    strengths = st.sampled_from((None, 0.0, 0.5, 1.0)) | _formulas("beat", "t - 0.5")
    simple = st.one_of(
        st.builds(blocks.Set, targets),
        st.builds(blocks.Ramp, targets, _TIMES, eases),
        st.builds(blocks.Wait, _TIMES),
        st.builds(blocks.Wave, st.sampled_from(tuple(WAVES)), waved, _POSITIVE_TIMES, amps, phases),
        st.builds(blocks.Follow, channels, values),
        st.builds(blocks.View, st.sampled_from(VIEWS)),
        st.builds(blocks.Look, st.sampled_from(LOOKS), strengths),
    )
    bodies = st.lists(simple, max_size=3).map(tuple)
    for _ in range(depth):
        pause = st.builds(blocks.Wait, _POSITIVE_TIMES)
        timed = st.builds(
            lambda body, wait, at: (*body[:at], wait, *body[at:]), bodies, pause, st.integers(0, 3)
        )
        nested = st.one_of(
            st.builds(blocks.Together, st.lists(bodies, min_size=1, max_size=3).map(tuple)),
            st.builds(blocks.Forever, timed),
            st.builds(blocks.Repeat, st.integers(0, 3).map(float) | _formulas("on + 1"), bodies),
            st.builds(blocks.If, _formulas(*_CONDITIONS), bodies, bodies),
            st.builds(blocks.For, _TIMES, bodies),
        )
        bodies = st.lists(simple | nested, max_size=4).map(tuple)
    return bodies


def programs(
    depth: int = 2, channels=FEW_CHANNELS, numbers=SMALL_NUMBER, stepped: bool = False
) -> st.SearchStrategy[Program]:
    values = st.one_of(numbers, numbers, formula_texts(stepped).map(parse_formula))
    settings = st.tuples(
        st.builds(Setting, st.just("on"), st.sampled_from((0.0, 1.0, 2.0))),
        st.builds(Setting, st.just("beat"), st.sampled_from((0.1, 0.25, 0.4))),
    )
    scripts = st.lists(_bodies(depth, st.sampled_from(channels), values), min_size=1, max_size=2)
    return st.builds(Program, settings, scripts.map(tuple))


@st.composite
def _described_settings(draw: st.DrawFn) -> Setting:
    low, value, high = sorted(draw(st.lists(ANY_NUMBER, min_size=3, max_size=3)))
    choices = (("low", low), ("as it is", value), ("très-haut", high))
    return Setting(
        draw(st.sampled_from(("size", "größe", "_x2", "range", "name", "over", "sin"))),
        value,
        draw(st.text()),
        draw(st.sampled_from((None, low))),
        draw(st.sampled_from((None, high))),
        draw(st.sampled_from(((), choices))),
    )


_ANY_PROGRAM = programs(channels=tuple(CHANNELS), numbers=ANY_NUMBER, stepped=True)


@st.composite
def moves(draw: st.DrawFn) -> Move:
    program = draw(_ANY_PROGRAM)
    program = replace(program, settings=(*program.settings, draw(_described_settings())))
    texts = {key: draw(st.text(max_size=12)) for key in FIELDS}
    return Move(program, **{**texts, "name": draw(st.text(min_size=1)), "slug": "any_move"})
