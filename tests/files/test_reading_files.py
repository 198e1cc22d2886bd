"""What every format shares: from bytes to text, from text to JSON, and from JSON to fields."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from c4c_blender.engine.body.matching.map_file import from_json
from c4c_blender.engine.body.skeleton import BoneMap
from c4c_blender.engine.cartoon.reading.files import read_cartoon
from c4c_blender.engine.files.decoding import decode
from c4c_blender.engine.files.fields import Fields
from c4c_blender.engine.files.json_text import load_json
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.places import read_place

LETTERS = st.text(st.characters(categories=("L", "M", "N", "P", "S")), max_size=20)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
)


@given(LETTERS, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_any_short_unicode_text_is_read_as_written(words, encoding):
    assert decode(f"Mia: {words}\n".encode(encoding)) == f"Mia: {words}\n"


@pytest.mark.parametrize("words", ["бbь", "ǡĤķȜŽǸƟŨ", "Привет", "你好世界", "👨‍🎨 ✅", "¿Qué?"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_short_texts_that_mislead_a_guess(words, encoding):
    warnings = []
    assert decode(f"A: {words}".encode(encoding), warn=warnings.append) == f"A: {words}"
    assert not warnings


def place_warnings(data, folder):
    (folder / "mine.json").write_bytes(data)
    assert read_place(folder / "mine.json").warnings
    return read_cartoon("Place: mine.json\nMia: Hi", folder=folder).warnings


def bone_map_warnings(data, _):
    warnings = []
    from_json(data, lambda: BoneMap(2, {}), warn=warnings.append)
    return warnings


@pytest.mark.parametrize(
    ("text", "warnings_of"),
    [
        ("name: Привет\nwhen it starts\n  wait 1 s", lambda data, _: read_move(data).warnings),
        ("Mia: Привет", lambda data, _: read_cartoon(data).warnings),
        (
            '{"cast": ["a"], "scripts": [{"body": [{"op": "say", "who": "a", "text": "Привет"}]}]}',
            lambda data, _: read_cartoon(data).warnings,
        ),
        ('{"v": 1, "kind": "place", "description": "Привет"}', place_warnings),
        ('{"parts": {"head": "Привет"}}', bone_map_warnings),
    ],
    ids=["move", "script", "cartoon", "place", "bone map"],
)
def test_a_file_that_is_not_unicode_gets_a_warning(text, warnings_of, tmp_path):
    (found,) = warnings_of(text.encode("cp1251"), tmp_path)
    assert "`Ïðèâåò`" in found.says and found.fix == "save it as UTF-8"
    assert (found.where.line, found.where.column) == (1, text.index("П") + 1)


def test_another_encoding_is_refused_with_the_fix():
    with pytest.raises(InputError, match="save it as UTF-8"):
        decode("Mia: こんにちは、世界".encode("shift_jis"))


@given(JSON, st.booleans())
def test_standard_json_is_read_exactly(value, escaped):
    text = json.dumps({"a": value}, ensure_ascii=escaped)
    assert json.dumps(load_json(text), ensure_ascii=escaped) == text


def test_json_as_people_type_it():
    text = """# one\n{"a": [1, 2.0,], // two\n /* three */ b: 'it # is', "c": "//",}"""
    assert load_json(text) == {"a": [1, 2.0], "b": "it # is", "c": "//"}
    assert load_json('{\xa0"a\xa0−"\u200b:\xa0[−1, –2.5]}') == {"a\xa0−": [-1, -2.5]}


def test_fields_are_read_as_they_are():
    text = " two\n lines " * 500
    fields = Fields({"text": text, "n": 2.0, "rows": [[1, 2], [3, 4]], "kind": "b", "no": None})
    assert (fields.text("text"), fields.whole("count", "n"), fields.text("no")) == (text, 2, None)
    assert (fields.one_of("kind", "ab"), fields.one_of("no", "ab", "a")) == ("b", "a")
    assert fields.version(3, "thing") == 1
    assert [each.where.path for each in fields.unknown()] == ["rows"]
    assert fields.numbers("rows", (-1, 2)).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("value", "read", "message"),
    [
        ([], lambda f: f.text("a"), "top: `[]` cannot be used here; give an object"),
        ({"txet": "a"}, lambda f: f.needed_text("text"), "rename `txet` to `text`"),
        ({"a": True}, lambda f: f.number("a", low=0, high=1), "top.a: `true` cannot be used"),
        ({"a": 10**400}, lambda f: f.number("a"), "give a number"),
        ({"a": [[1, 2], [3]]}, lambda f: f.numbers("a", (-1, 2)), "give some lists of 2 numbers"),
        ({"a": [{"b": 1}]}, lambda f: f.children("a")[0].text("b"), "top.a[0].b: `1` cannot"),
        ({"v": 3}, lambda f: f.version(2, "place"), "top.v: this place has version 3"),
        ({"v": 1.5}, lambda f: f.version(2, "place"), "give a whole number"),
    ],
)
def test_a_faulty_field_has_its_path_and_a_fix(value, read, message):
    with pytest.raises(InputError) as error:
        read(Fields(value, "top"))
    assert message in str(error.value)
