"""Whatever the input, the only outcomes are a program or a located error."""

import json
import re
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from c4c_blender.engine.language.formula import evaluate, names_in
from c4c_blender.engine.language.packs import pack_text
from c4c_blender.engine.language.reading import examine, read_move
from c4c_blender.engine.language.text.formula_parsing import parse_formula
from c4c_blender.engine.language.text.printing import to_text
from c4c_blender.engine.language.tweaks import parse_settings, tweak, with_settings
from c4c_blender.engine.playback.schedule import measure
from c4c_blender.engine.problems import InputError, Where

FIXTURES = Path(__file__).parents[1] / "fixtures" / "moves"
PACK = (FIXTURES / "shiver-v1.json").read_text(encoding="utf-8")
PAGE = (FIXTURES / "shiver-page.txt").read_text(encoding="utf-8")
MOVE = read_move(PACK)
EXTRAS = ["\t", "\n", "\n  ", "#", "```", "(", ")", "1e308", "1e-320", "-", "0", "\\", "null", "ß"]
fuzz = settings(derandomize=True, max_examples=300)


def tokens(text):
    return re.findall(r"\w+|\n *|.", text)


@st.composite
def damaged(draw, *texts):
    """One of the texts, with a few stretches removed or replaced."""
    parts = tokens(draw(st.sampled_from(texts)))
    spare = st.sampled_from(parts) | st.sampled_from(EXTRAS) | st.text(max_size=2)
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(parts)))
        parts[at : at + draw(st.integers(0, 3))] = draw(st.lists(spare, max_size=2))
    return "".join(parts)


def places(data):
    for key in range(len(data)) if isinstance(data, list) else data:
        yield data, key
        if isinstance(data[key], list | dict):
            yield from places(data[key])


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(tokens(PACK)),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@st.composite
def reshaped_pack(draw):
    data = json.loads(PACK)
    parent, key = draw(st.sampled_from(list(places(data))))
    if draw(st.booleans()):
        parent[key] = draw(ANY_JSON)
    else:
        del parent[key]
    return json.dumps(data)


def check_outcome(data):
    reading = examine(data)
    for problem in reading.problems:
        assert problem.where.path or (problem.where.line > 0 and problem.where.column > 0)
        assert problem.says and problem.fix and str(problem).isprintable()
    if not any(problem.severity == "error" for problem in reading.problems):
        move = reading.move
        assert read_move(to_text(move).encode()) == read_move(pack_text(move).encode()) == move
    if reading.move:
        try:
            assert measure(reading.move.program).seconds >= 0
        except InputError as error:  # a time too short for the clock
            assert error.problems[0].where != Where()


@fuzz
@given(damaged(PAGE, to_text(MOVE)))
def test_damaged_text(text):
    check_outcome(text)


@fuzz
@given(damaged(PACK) | reshaped_pack())
def test_damaged_json(text):
    check_outcome(text)


@fuzz
@given(st.sampled_from([b"", b"\xff\xfe", b"{", b"when it starts\n "]), st.binary() | st.text())
def test_any_bytes(start, rest):
    check_outcome(start + (rest if isinstance(rest, bytes) else rest.encode()))


@fuzz
@given(damaged("-h/2*(min(local/0.3, 1) <= 2 and not t) % pow(2, .5e1)") | st.text())
def test_formulas(text):
    try:
        formula = parse_formula(text, Where(1, 1))
    except InputError as error:
        assert error.problems[0].where.column >= 1
    else:
        assert evaluate(formula, dict.fromkeys(names_in(formula), 1.0)).shape == ()
        assert parse_formula(formula.source).tree == formula.tree


@fuzz
@given(damaged("ramp · to.part:arm:1 -25 → (h/2)", "params.rubs 2 → many", "cold=1, rubs=none"))
def test_tweaks_and_settings(text):
    for edit in (lambda: tweak(MOVE, text), lambda: with_settings(MOVE, parse_settings(text))):
        try:
            edited = edit()
        except InputError as error:
            assert all(problem.fix for problem in error.problems)
        else:
            assert read_move(to_text(edited)) == edited
