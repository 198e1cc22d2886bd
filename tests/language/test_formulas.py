import math

import pytest
from hypothesis import given, settings
from programs import formula_texts

from c4c_blender.engine.language.formula import evaluate
from c4c_blender.engine.language.text.formula_parsing import parse_formula
from c4c_blender.engine.problems import InputError, Where

NAMES = {"t": 0.7, "local": 0.2, "loud": 0.4, "on": 2.0, "beat": 0.25, "pi": math.pi}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2*3", 7),
        ("8 - 3 - 2", 3),
        ("8/4/2", 1),
        ("12 + -12*0.5", 6),
        ("2*-3 - -1", -5),
        ("-7 % 3", 2),
        ("1 + 2 < 4", 1),
        ("not 1 == 2", 1),
        ("1 or 0 and 0", 1),
        ("not 0 and 0", 0),
        ("1 < 2 and 3 ≥ 3 and 1 ≠ 2", 1),
        ("COS(π) − .5e1", -6),
        ("min(3,1,2) + max(0,5) + clamp(7, 0,5)", 11),
        ("smoothstep(0.25) + floor(-0.5)", 0.15625 - 1),
    ],
)
def test_values(text, value):
    assert evaluate(parse_formula(text), NAMES) == value


@settings(derandomize=True, max_examples=150)
@given(formula_texts())
def test_arithmetic_agrees_with_python(text):
    def clamp(value, low, high):
        return min(max(value, low), high)

    def smoothstep(u):
        return clamp(u, 0, 1) ** 2 * (3 - 2 * clamp(u, 0, 1))

    names = {"sin": math.sin, "cos": math.cos, "sqrt": math.sqrt, **NAMES}
    expected = eval(text, {**names, "clamp": clamp, "smoothstep": smoothstep})  # noqa: S307
    assert evaluate(parse_formula(text), NAMES) == pytest.approx(expected, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("", 1, "empty"),
        ("1 +", 4, "missing at the end"),
        ("2 * (t", 5, "never closed"),
        ("t)", 2, "closes nothing"),
        ("2t", 2, "operator is missing"),
        ("t^2", 2, "pow(x, 2)"),
        ("t**2", 2, "pow(x, 2)"),
        ("on = 1", 4, "`==`"),
        ("0 < t < 1", 7, "a < b and b < c"),
        ("1 + sine(t)", 5, "did you mean `sin`?"),
        ("smoothstep(0, 1, t)", 1, "takes 1 argument, not 3"),
        ("t*0,5", 4, "decimal comma"),
        ("sin(0,5)", 6, "decimal comma"),
        ("min(t/0,3, 1)", 8, "decimal comma"),
        ("min(t,0,08)", 8, "decimal comma"),
        ("1e999", 1, "not finite"),
        ("open('x', 'w')", 1, "no function `open`"),
        ("t.real", 2, "cannot be used"),
        ("[t][0]", 1, "cannot be used"),
    ],
)
def test_mistakes(text, column, words):
    with pytest.raises(InputError) as caught:
        parse_formula(text, Where(1, 1))
    assert caught.value.problems[0].where == Where(1, column)
    assert words in str(caught.value)
